import pytest

from tests.rolls.powers.coven import make_coven


@pytest.fixture
def coven(db):
    return make_coven()
