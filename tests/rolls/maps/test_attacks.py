"""Attacks that take their distance, or their targets, from the map."""

import re
from dataclasses import replace

import pytest

from campaigns.lib.refusals import Invalid
from characters.sheets.item_designs import ItemDesign
from rolls.combat import acting, damage, props, turns
from rolls.combat.acting import Aim, Ruling
from rolls.combat.bearings import Circle
from rolls.obstacles import rulings
from rolls.story.post_turns import PlannedAttack, Turn
from tests.cast import Api, make_character, signed_in
from tests.rolls.combat.skirmish import attack, fight, seen, table_of, url
from tests.rolls.combat.test_acting import GRENADE, RIFLE, arm, awaited, shoot
from tests.rolls.maps.field import cover, light, stand
from tests.rolls.play import BEST, HIGH, LOW, WORST, dice, log_of
from tests.rolls.story.telling import drawn, say

KNIFE = ItemDesign(name="Knife", skill="atletismo", damage="1d6")
FOUR_ONES = (1, 1, 1, 1)


@pytest.fixture(autouse=True)
def her_turn(cast, road):
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    acting.set_terms(by=cast.gm, difficulty=0, applies_damage=False)


def refusal(*arguments, **options):
    with pytest.raises(Invalid) as refused:
        shoot(*arguments, throw=(), **options)
    return str(refused.value)


def lost(cast, *characters):
    return [(each := seen(cast.gm, who)).maximum - each.hit_points for who in characters]


def throw(cast, x, radius, faces=(BEST, LOW)):
    with dice(*faces):
        aim = Aim(target_ids=(), circle=Circle(x, 10, radius))
        return acting.attack_with(by=cast.ana, character_id=cast.driver.id, aim=aim)


def dialog(cast, **query):
    return signed_in(cast.ana).get(url(cast, "combat:act", cast.driver.id), query).text


def test_the_pistol_falls_short_by_the_map_whatever_is_typed(cast, road):
    arm(cast, cast.driver, replace(RIFLE, range=8))
    body = {"character": cast.driver.id, "targets": [cast.sentry.id], "distance": 1}
    answer = Api(cast.ana).post("attacks", body)
    assert "reaches 8 m, and the target is at 9 m" in answer.json()["errors"][0]["message"]
    turn = Turn(attacks=[PlannedAttack(cast.driver.id, Aim(target_ids=[cast.sentry.id]))])
    with pytest.raises(Invalid, match="at 9 m"):
        say(cast.ana, character=cast.driver, turn=turn)
    stand(cast.ana, road, cast.driver, 6)
    assert shoot(cast.ana, cast.driver, cast.sentry).attack.distance == 8


def test_a_refusal_is_the_same_wherever_the_unseen_sentry_stands(cast, road):
    arm(cast, cast.driver, replace(RIFLE, range=20))
    light(cast, road, "fog")
    told = set()
    for x in (15, 39):
        stand(cast.gm, road, cast.sentry, x)
        told |= {refusal(cast.ana, cast.driver, cast.sentry)}
        assert not re.search(r"<small>\d+ m</small>", dialog(cast))
    light(cast, road, "normal")
    cover(cast, road, 6, 0, 40, 30)
    assert told | {refusal(cast.ana, cast.driver, cast.sentry)} == {"That target is out of sight."}


def test_a_blow_in_the_dark_waits_for_the_gm_whether_he_is_near_or_far(cast, road):
    rifle, knife = arm(cast, cast.driver, RIFLE), arm(cast, cast.driver, KNIFE)
    light(cast, road, "darkness")
    assert "In darkness" in refusal(cast.ana, cast.driver, cast.sentry, item=rifle)
    for x in (6, 39):
        stand(cast.gm, road, cast.sentry, x)
        made = shoot(cast.ana, cast.driver, cast.sentry, item=knife, throw=()).attack
        assert made.waits
        acting.withdraw_attack(by=cast.ana, attack_id=made.id)


def test_the_gm_lets_the_sentry_shoot_out_of_the_fog_and_nobody_learns_from_how_far(cast, road):
    light(cast, road, "fog")
    assert "the target is at 16 m" in refusal(cast.gm, cast.sentry, cast.scout)
    with pytest.raises(Invalid, match="at 16 m"):
        attack(cast, cast.sentry, cast.scout, dice=[HIGH, LOW])
    shoot(cast.gm, cast.sentry, cast.scout, overruled=True)
    assert not any("16 m" in drawn(cast.bia, each) for each in log_of(cast.bia))


def test_the_dialog_gives_distances_asks_for_none_and_puts_the_tapped_face_first(cast, sniper):
    html = dialog(cast, target=[cast.scout.id, sniper.id])
    first, _others = html.split("Other targets")
    assert "<small>25 m</small>" in first
    assert str(cast.sentry.id) not in first
    assert 'name="distance"' not in html
    assert "Sniper" not in html


def test_a_grenade_takes_the_sentry_the_door_and_the_sniper_whom_only_the_gm_knows_of(
    cast, road, sniper
):
    arm(cast, cast.driver, RIFLE)
    grenade = arm(cast, cast.driver, GRENADE)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=20))
    stand(cast.gm, road, door, 13)
    circle = {"x": 13, "y": 10, "radius": 3}
    html = dialog(cast, **circle)
    assert re.search(rf'value="{grenade.id}"[^>]*checked', html)
    assert ("Sentinela" in html, "Sniper" in html, "Tião" in html) == (True, False, False)
    with dice(BEST, LOW):
        signed_in(cast.ana).post(
            url(cast, "combat:act", cast.driver.id), circle | {"item": grenade.id}
        )
    assert awaited(cast.ana) == [("damage", ["Sentinela", "Door"])]
    assert awaited(cast.gm) == [("damage", ["Sentinela", "Door", "Sniper"])]
    attack_id = cast.campaign.attacks.get().id
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.ana, attack_id=attack_id)
    *_others, wound = (
        each
        for each in damage.deal_damage(by=cast.gm, attack_id=attack_id)
        if each.visibility == "secret"
    )
    door.refresh_from_db()
    assert (lost(cast, cast.sentry, sniper, cast.scout), door.lost) == ([4, 4, 0], 4)
    rulings.void(by=cast.gm, entry_id=wound.id)
    assert (lost(cast, cast.sentry, sniper), awaited(cast.gm)) == ([4, 0], [])
    assert "Sniper" not in table_of(cast.ana)


@pytest.mark.parametrize("unseen_by", ["fog", "cover"])
def test_a_grenade_does_not_tell_her_who_else_stood_out_of_sight(cast, road, unseen_by):
    arm(cast, cast.driver, GRENADE)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=20))
    for each in (cast.sentry, door, cast.scout):
        stand(cast.gm, road, each, 16)
    light(cast, road, "fog") if unseen_by == "fog" else cover(cast, road, 15, 0, 40, 30)
    made = throw(cast, 14, 3)
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.gm, attack_id=made.attack.id)

    door.refresh_from_db()
    assert (lost(cast, cast.sentry, cast.scout), door.lost) == ([4, 4], 4)
    told = " ".join(drawn(cast.ana, each) for each in log_of(cast.ana))
    assert ("Sentinela takes" in told, "Door:" in told, "Tião takes" in told) == (
        False,
        False,
        True,
    )


@pytest.mark.parametrize(("x", "picked"), [(6, "Knife"), (14, RIFLE.name), (39, "Knife")])
def test_she_holds_her_usual_weapon_unless_only_another_reaches_him(cast, road, x, picked):
    items = [arm(cast, cast.driver, each) for each in (KNIFE, replace(RIFLE, range=20), GRENADE)]
    shoot(cast.ana, cast.driver, cast.sentry, item=items[0])
    stand(cast.gm, road, cast.sentry, x)
    turn = signed_in(cast.ana).get(url(cast, "story:turn", cast.driver.id)).text
    for html in (dialog(cast, target=cast.sentry.id), turn):
        checked = [each for each in items if re.search(rf'value="{each.id}"[^>]*checked', html)]
        assert [each.name for each in checked] == [picked]


@pytest.mark.parametrize(
    ("x", "weather", "chosen"),
    [
        (29, "normal", ["Knife", "Tião · 1 m"]),
        (20, "normal", [RIFLE.name, "Tião · 10 m"]),
        (14, "fog", [RIFLE.name, "Conceição · 9 m"]),
        (18, "fog", [RIFLE.name]),
    ],
)
def test_on_the_enemys_turn_the_sentry_is_set_on_the_nearest_he_can_reach(
    cast, road, x, weather, chosen
):
    for each in (KNIFE, RIFLE):
        arm(cast, cast.sentry, each)
    turns.end_fight(by=cast.gm)
    fight(cast, (cast.sentry, BEST), (cast.driver, LOW), (cast.scout, WORST))
    light(cast, road, weather)
    stand(cast.gm, road, cast.sentry, x)
    html = signed_in(cast.gm).get(url(cast, "story:enemys_turn")).text
    assert re.findall(r"<option[^>]* selected[^>]*>\s*(.*?)\s*<", html) == chosen


def test_voiding_the_throw_takes_back_the_snipers_wound_too(cast, sniper):
    arm(cast, cast.driver, GRENADE)
    made = throw(cast, 12, 1)
    assert awaited(cast.ana) == [("damage", ["the circle"])]
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.gm, attack_id=made.attack.id)
    assert (lost(cast, sniper), awaited(cast.ana)) == ([4], [])
    rulings.void(by=cast.gm, entry_id=made.entries[0].id)
    assert lost(cast, sniper) == [0]


def test_ruled_a_miss_and_then_a_hit_again_the_grenade_hurts_the_sniper_once(cast, sniper):
    arm(cast, cast.driver, GRENADE)
    made = throw(cast, 12, 1)
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.gm, attack_id=made.attack.id)
    for outcome in ("failure", "success"):
        rulings.overrule(by=cast.gm, entry_id=made.entries[0].id, outcome=outcome)
        assert lost(cast, sniper) == [0]
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.gm, attack_id=made.attack.id)
    assert lost(cast, sniper) == [4]


def test_a_missed_throw_hurts_nobody(cast):
    arm(cast, cast.driver, GRENADE)
    throw(cast, 12, 3, faces=(WORST, BEST))
    assert awaited(cast.gm) == []


def test_a_grenade_at_her_feet_in_a_crowd_hurts_her_and_all_of_them(cast, road):
    crowd = [make_character(cast.campaign, f"Soldier {n}", {}) for n in range(22)]
    for each in crowd:
        stand(cast.gm, road, each, 6)
    arm(cast, cast.driver, GRENADE)
    made = throw(cast, 6, 2)
    with dice(FOUR_ONES):
        damage.deal_damage(by=cast.gm, attack_id=made.attack.id)
    assert set(lost(cast, cast.driver, *crowd)) == {4}


def test_a_circle_is_within_her_sight_and_on_the_map(cast, road):
    arm(cast, cast.driver, GRENADE)
    light(cast, road, "fog")
    for x, radius, why in ((20, 3, "is at 15 m"), (41, 3, "on the map"), (6, 0, "on the map")):
        with pytest.raises(Invalid, match=why):
            throw(cast, x, radius, faces=())


def test_the_gm_cannot_ask_an_empty_circle_for_its_defence(cast):
    with pytest.raises(Invalid, match="no defence to roll"):
        aim = Aim(target_ids=(), circle=Circle(20, 10, 1))
        acting.attack_with(
            by=cast.gm, character_id=cast.sentry.id, aim=aim, ruling=Ruling(opposed=True)
        )
