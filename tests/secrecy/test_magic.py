"""An NPC's values, pools and powers, and what a witch does apart. Bia must tell none of it."""

import pytest

from characters.models import Character
from characters.points.missions import start_mission
from characters.sheets import npcs
from rolls.combat import conditions, pools, powers
from tests.rolls.play import dice
from tests.rolls.powers.coven import play_coroa
from tests.rolls.story.telling import scene_for
from tests.secrecy.stage import leaks


def _cast_at(by, user, target, key="brasa"):
    powers.use_power(by=by, character_id=user.id, key=key, use=powers.Use(target_ids=[target.id]))


def with_and_without_hidden_magic(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    play_coroa(cast)
    cast.sentry.skills.filter(key="destreza").update(level=either(1, 3))
    cast.sentry.skills.filter(key="misticismo").update(level=either(1, 4))
    Character.objects.filter(id=cast.sentry.id).update(powers=either([], ["sono de/pedra"]))
    start_mission(by=gm, name="The tower")
    stage.glance()

    with dice([18], [2, 2]):
        _cast_at(cast.ana, cast.driver, cast.sentry)
    with dice([either(15, 19)], either((1, 4), (3, 2))):
        _cast_at(gm, cast.sentry, cast.scout)
    if stage.variant:
        pools.change_pool(by=gm, character_id=cast.sentry.id, pool="mana", change=-2)
        spy = npcs.create_npc(by=gm, name="Sniper", levels={}, hidden=True)
        conditions.set_condition(by=gm, character_id=spy.id, condition="The ambush")
    pools.rest(by=gm, character_ids=[cast.scout.id, cast.sentry.id])
    scene_for(cast, cast.driver, name="The loft")
    stage.glance()

    if stage.variant:
        conditions.set_condition(by=gm, character_id=cast.driver.id, condition="abalado", rounds=2)
        _cast_at(cast.ana, cast.driver, cast.driver, "unguento")
    stage.crawl(only="api:.*(roll|export|character|npc)|characters:sheet$|combat:play|table:table")


@pytest.mark.once
def test_an_uninvolved_player_cannot_tell_what_magic_was_hidden(db):
    assert leaks(with_and_without_hidden_magic) == []
