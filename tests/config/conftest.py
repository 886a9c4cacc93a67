import shutil

import pytest

from config.serving.reach import publish
from tests.config.play import Play

UNTHROTTLED = {"QUARTEL_ROLLS_PER_MINUTE": "1000000"}
COLLECT = "from config.serving.assets import collect_static_files; collect_static_files()"


@pytest.fixture(scope="session")
def first_demos():
    return {}


@pytest.fixture
def with_demo(request, install, first_demos):
    """An installation with a demo campaign, and its `Play`. All but the first are copies."""

    def make(engine="sqlite"):
        if engine not in first_demos:
            first = install(engine)
            first_demos[engine] = first, first.demo("--rolls", 5)
            first.run("shell", "-c", COLLECT)
        first, demo = first_demos[engine]
        home = install(**UNTHROTTLED)
        shutil.copytree(first.data, home.data)
        if url := first.variables.get("DATABASE_URL"):
            cluster = request.getfixturevalue("postgres_cluster")
            home.variables["DATABASE_URL"] = cluster.new_database(template=url.split("/")[-1])
        return home, Play(demo)

    return make


@pytest.fixture
def shared_as(settings, monkeypatch, tmp_path):
    """Gives a function that makes this process believe in a `Reach`."""

    def share(state):
        settings.DATA_DIR, settings.PUBLIC_URL = tmp_path, state.address
        monkeypatch.setenv("QUARTEL_TUNNEL", "")  # so that it is put back afterwards
        if state.tunnel:
            publish(state)

    return share
