"""A fight on a map. What Bia cannot see differs: in the fog, under a cover, and in her grenade."""

import pytest
from PIL import Image

from campaigns.pictures import covering
from campaigns.pictures.converting import Converted
from campaigns.pictures.storing import store_picture
from characters.sheets import npcs
from rolls.combat import acting, damage
from rolls.combat.bearings import Circle
from rolls.maps import looks, pointing
from rolls.maps.state import Ground
from rolls.obstacles import rulings
from tests.pictures.samples import BLUE, RED, encoded, stored
from tests.rolls.combat.skirmish import fight, url
from tests.rolls.combat.test_acting import GRENADE, arm
from tests.rolls.maps.field import cover, light, mapped, stand
from tests.rolls.play import BEST, HIGH, LOW, dice
from tests.secrecy.stage import leaks

pytestmark = [pytest.mark.django_db, pytest.mark.once]

ROUTES = "maps|pictures|combat:act$|table:table|api:(read_map|export|list_attacks)"


def _plan(gm, hidden_colour):
    image = Image.new("RGB", (120, 80), RED)
    image.paste(hidden_colour, (90, 0, 120, 80))
    data = encoded(image, "WEBP", lossless=True)
    return store_picture(by=gm, converted=Converted(120, 80, {"full": data, "square": data}))


def under_a_cover(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    road = mapped(cast, picture=_plan(gm, either(RED, BLUE)))
    cover(cast, road, 30, 0, 40, 26.67)
    stand(gm, road, cast.scout, 5)
    stand(gm, road, cast.sentry, either(32, 38))
    stage.crawl(only=ROUTES)
    return road


def on_a_map_with_and_without_the_unseen(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    road = under_a_cover(stage)
    light(cast, road, "fog")
    stand(cast.ana, road, cast.driver, either(20, 25))
    arm(cast, cast.scout, GRENADE)
    fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    acting.set_terms(by=gm, difficulty=0, applies_damage=True)
    looks.note_look(by=cast.bia, scene_id=road.id)
    stage.glance()

    if stage.variant:
        stand(gm, road, npcs.create_npc(by=gm, name="Sniper", levels={}, hidden=True), 11)
        stand(gm, road, cast.sentry, 17)
        ambush = mapped(cast, picture=stored(gm, "Ambush"), name="Ambush", prepared=True)
        stand(gm, ambush, cast.scout, 3)
    stage.glance()
    stage._visit(f"{url(cast, 'combat:act', cast.scout.id)}?x=11&y=10&radius=2")

    with dice(BEST, LOW):
        aim = acting.Aim(target_ids=(), circle=Circle(11, 10, 2))
        thrown = acting.attack_with(by=cast.bia, character_id=cast.scout.id, aim=aim)
    stage.glance()
    with dice((6, 6, 6, 6)):
        damage.deal_damage(by=cast.bia, attack_id=thrown.attack.id)
    stage.glance()
    rulings.void(by=gm, entry_id=thrown.entries[0].id)
    stand(gm, road, cast.sentry, 8)
    stage.beat()

    mill = mapped(cast, cast.driver, name="The mill")
    if stage.variant:
        stand(cast.ana, mill, cast.driver, 2)
        pointing.point(by=cast.ana, scene_id=mill.id, x=1, y=1)
    stage.crawl(only=f"{ROUTES}|history:(history|statistics)|api:list_(rolls|entries)")


def test_an_uninvolved_player_cannot_tell_what_she_does_not_see_on_a_map():
    assert leaks(on_a_map_with_and_without_the_unseen) == []


def places_of_leaks():
    return " ".join(where for where, _lines in leaks(under_a_cover))


def test_it_catches_a_position_under_a_cover(monkeypatch):
    monkeypatch.setattr(Ground, "hides", lambda ground, point: False)
    found = places_of_leaks()
    assert all(each in found for each in ("stream", "/map", "/export"))


def test_it_catches_a_covered_parts_pixels(monkeypatch):
    def unpainted(picture_id, covers):
        return {"full": covering.file_of(picture_id, "full", ())}

    monkeypatch.setattr(covering, "_painted", unpainted)
    found = places_of_leaks()
    assert all(each in found for each in ("/map/picture/", "/pictures/", "/export"))
