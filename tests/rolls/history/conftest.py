import pytest

from tests.rolls.history.saga import play_saga


@pytest.fixture
def saga(cast):
    return play_saga(cast)
