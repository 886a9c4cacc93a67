import pytest

from tests.rolls.combat.skirmish import borrow, make_mhanan_cast


@pytest.fixture
def mhanan(db):
    return make_mhanan_cast()


@pytest.fixture
def borrower(cast):
    """A Vingador Negro campaign with all three rules switched on."""
    borrow(cast)
    return cast
