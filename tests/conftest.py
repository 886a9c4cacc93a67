import sys
from traceback import walk_stack

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation
from hypothesis import settings

from campaigns.slices import forget_everything
from tests.cast import make_cast
from tests.live_server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def state_follows_direct_writes():
    """A test may write rows by itself, with no lock and so no new version. The product may not."""

    def forget_after(execute, statement, *rest):
        is_a_write = statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        if is_a_write and _is_made_by_a_test():
            forget_everything()
        return execute(statement, *rest)

    with connection.execute_wrapper(forget_after):
        yield


def _is_made_by_a_test():
    modules = (frame.f_globals["__name__"] for frame, _line in walk_stack(sys._getframe(2)))
    plumbing = ("django.", "contextlib", "campaigns.versions", "campaigns.lib.records")
    return next(each for each in modules if not each.startswith(plumbing)).startswith("tests.")


@pytest.fixture(autouse=True)
def counts_leave_out_planning(monkeypatch):
    """PostgreSQL plans a query once for each connection, so that depends on the earlier tests."""
    captured = CaptureQueriesContext.captured_queries.fget

    def without_planning(context):
        return [query for query in captured(context) if not query["sql"].startswith("PREPARE ")]

    monkeypatch.setattr(CaptureQueriesContext, "captured_queries", property(without_planning))


@pytest.fixture
def cast(db):
    return make_cast()


@pytest.fixture
def server(transactional_db):
    """The address of a live server. Name it before `cast`, so that it sees the cast."""
    with serving() as url:
        yield url
