"""How much a piece of work asks of the database, counted and never timed."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

STEPS_A_CALL = 10


def queries_in(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return len(made)


def steps_in(work):
    """The instructions that SQLite runs, which grow with each row that it looks at."""
    calls = []
    connection.ensure_connection()
    connection.connection.set_progress_handler(lambda: calls.append(1), STEPS_A_CALL)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(calls) * STEPS_A_CALL
