"""A pytest plugin: which tests belong to which database engine, and real servers for any test."""

import gc
import os
from collections import Counter
from itertools import chain

import pytest

from tests.installation import Installation
from tests.postgres import MISSING, Cluster, programs

# Handed to the processes first, so that no core idles at the end behind one long file.
SLOW = ("tests/config/", "tests/browser/", "tests/permissions/", "tests/secrecy/", "tests/scale/")
SLOWEST_SHOWN = 15
# These sweep every route, play a whole game or build an installation, so they get more time.
LONG = (
    "tests/browser/test_accessibility.py",
    "tests/browser/test_moving.py",
    "tests/browser/test_week_by_post.py",
    "tests/config/test_install.py",
    "tests/permissions/",
    "tests/scale/test_sweep.py",
    "tests/secrecy/",
)
LONG_SECONDS = 600
_TIME_LIMIT = pytest.StashKey()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a skipped test is a failure")
    parser.addoption("--pure", action="store_true", help="only the tests that use no database")


def _runs_here(item):
    marks = {mark.name for mark in item.iter_markers()}
    uses_database = "django_db" in marks or "django_db_setup" in item.fixturenames
    if item.config.getoption("--pure"):
        starts_servers = "install" in item.fixturenames
        return not (uses_database or starts_servers or marks & {"sqlite", "postgres"})
    if not os.environ.get("DATABASE_URL"):
        return "postgres" not in marks
    if marks & {"sqlite", "once"}:
        return False
    return uses_database or "postgres" in marks


def _turn(item):
    return next((n for n, slow in enumerate(SLOW) if item.nodeid.startswith(slow)), len(SLOW))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Deselected, not skipped: a skip always means that something is missing from the machine."""
    config.hook.pytest_deselected(items=[item for item in items if not _runs_here(item)])
    items[:] = filter(_runs_here, items)
    for item in items:
        if item.nodeid.startswith(LONG):
            item.add_marker(pytest.mark.timeout(LONG_SECONDS))
    if hasattr(config, "workerinput"):
        items.sort(key=_turn)


@pytest.hookimpl(tryfirst=True)
def pytest_timeout_set_timer(item, settings):
    item.stash[_TIME_LIMIT] = settings


@pytest.hookimpl(trylast=True)
def pytest_exception_interact(node, call):
    """pytest-timeout stops its clock at a failure, which would let the teardown hang for ever."""
    if call.when != "teardown" and _TIME_LIMIT in node.stash:
        node.config.hook.pytest_timeout_set_timer(item=node, settings=node.stash[_TIME_LIMIT])


def pytest_collection_finish():
    """What is loaded by now stays for good, so the collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, and --no-skips makes that a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("durations") is not None:
        _show_slowest_files(terminalreporter)
    if not os.environ.get("DATABASE_URL"):
        terminalreporter.write_line(
            "This was SQLite. For PostgreSQL: .venv/bin/python -m tests.postgres scripts/test"
        )


def _show_slowest_files(reporter):
    seconds = Counter()
    for report in chain.from_iterable(reporter.stats.values()):
        if isinstance(report, pytest.TestReport):
            seconds[report.fspath] += report.duration
    reporter.write_sep("=", f"slowest files, of {seconds.total():.0f}s in all")
    for path, total in seconds.most_common(SLOWEST_SHOWN):
        reporter.write_line(f"{total:6.1f}s {path}")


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
