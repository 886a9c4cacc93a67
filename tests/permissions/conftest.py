import pytest
from django.test import override_settings
from django.utils import translation

from tests.permissions.visits import Site, undone


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    """Built once for a module, in a transaction that is never committed."""
    unhurried = override_settings(ROLLS_PER_MINUTE=100_000)
    with django_db_blocker.unblock(), undone(), unhurried, translation.override("en"):
        yield Site()
