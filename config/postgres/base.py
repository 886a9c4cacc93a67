"""Django's PostgreSQL backend, with a pool that outlives a restart of the database."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Takes a live connection from the pool, whose own check is slow when all are dead."""
        connection = super().get_new_connection(conn_params)
        if not (pool := self.pool):  # type: ignore[attr-defined]
            return connection
        try:
            return _set_up(connection)
        except psycopg.Error:
            pool.putconn(connection)
            pool.check()
            return _set_up(super().get_new_connection(conn_params))


def _set_up(connection: Any) -> Any:
    """Fails on a dead connection, as any statement would.

    This one stops PostgreSQL from compiling the gate's queries, which takes far longer than running
    them.
    """
    connection.autocommit = True
    connection.execute("SET jit = off")
    return connection
