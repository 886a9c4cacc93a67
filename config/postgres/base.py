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
    """Applies two settings. It fails on a dead connection, as any statement would."""
    connection.autocommit = True
    # Compiling the gate's queries takes far longer than running them. So does planning those of
    # `sql.select_planned`, which PostgreSQL would otherwise choose to do again each time.
    connection.execute("SET jit = off; SET plan_cache_mode = force_generic_plan")
    return connection
