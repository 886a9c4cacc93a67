import pytest

from campaigns.lib.refusals import Invalid
from rolls.combat import powers
from rolls.maps.editing import set_map
from tests.rolls.maps.field import cover, stand
from tests.rolls.play import dice
from tests.rolls.powers.coven import play_coroa
from tests.rolls.story.telling import scene_for


def test_a_witch_cannot_burn_a_guard_under_a_cover_until_it_is_lifted(cast):
    play_coroa(cast)
    tower = scene_for(cast)
    set_map(by=cast.gm, scene_id=tower.id, picture_id=None, covered=True)
    stand(cast.gm, tower, cast.driver, 5)
    stand(cast.gm, tower, cast.sentry, 20)
    use = powers.Use(target_ids=[cast.sentry.id])
    with pytest.raises(Invalid, match="out of sight"):
        powers.use_power(by=cast.ana, character_id=cast.driver.id, key="brasa", use=use)
    cover(cast, tower, covered=False)
    with dice([18], [2, 2]):
        assert powers.use_power(by=cast.ana, character_id=cast.driver.id, key="brasa", use=use)
