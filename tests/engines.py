"""A pytest plugin: which tests belong to which database engine, and real servers for any test."""

import os

import pytest

from tests.installation import Installation
from tests.postgres import MISSING, Cluster, programs


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test is a failure")


def pytest_collection_modifyitems(config, items):
    """Deselected, not skipped: a skip always means that something is missing from the machine."""
    others = {"sqlite", "once"} if os.environ.get("DATABASE_URL") else {"postgres"}
    left_out = [item for item in items if others & {mark.name for mark in item.iter_markers()}]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, and --no-skips makes that a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    if not os.environ.get("DATABASE_URL"):
        terminalreporter.write_line(
            "This was SQLite. For PostgreSQL: .venv/bin/python -m tests.postgres scripts/test"
        )


@pytest.fixture(scope="session")
def postgres_cluster():
    """A private PostgreSQL. A test may `stop()` it, and `new_database()` starts it again."""
    if not programs():
        pytest.skip(MISSING)
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def install(request, tmp_path_factory):
    """Makes empty installations, `install()` or `install("postgres")`, and ends their servers."""
    made = []

    def make(engine="sqlite", **variables):
        if engine == "postgres":
            variables["DATABASE_URL"] = request.getfixturevalue("postgres_cluster").new_database()
        made.append(Installation(tmp_path_factory.mktemp("installation"), **variables))
        return made[-1]

    yield make
    for installation in made:
        installation.close()


@pytest.fixture(params=["sqlite", "postgres"], ids=lambda engine: f"on-{engine}")
def installation(request, install):
    """An empty installation on each engine in turn. Mark the test `once`."""
    return install(request.param)
