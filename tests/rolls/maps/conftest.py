import pytest

from tests.cast import make_character
from tests.rolls.maps.field import mapped, stand


@pytest.fixture
def sniper(cast):
    return make_character(cast.campaign, "Sniper", {}, hidden=True)


@pytest.fixture
def road(cast, sniper):
    """In a line: Conceição at 5 m, the sniper at 12, the sentry at 14 and Tião at 30."""
    scene = mapped(cast)
    for who, x in ((cast.driver, 5), (sniper, 12), (cast.sentry, 14), (cast.scout, 30)):
        stand(cast.gm, scene, who, x)
    return scene
