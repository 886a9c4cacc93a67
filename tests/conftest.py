import pytest
from django.utils import translation
from hypothesis import settings

from tests.cast import make_cast
from tests.live_server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


@pytest.fixture
def cast(db):
    return make_cast()


@pytest.fixture
def server(transactional_db):
    """The address of a live server. Name it before `cast`, so that it sees the cast."""
    with serving() as url:
        yield url
