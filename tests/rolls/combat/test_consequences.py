"""A ruling reaches all that followed from the roll, and nothing that waits is dropped unsaid."""

import pytest

from campaigns.lib.refusals import Conflict, Invalid
from characters.gear import items
from characters.models import Status
from characters.sheets import npcs
from rolls.combat import acting, damage, dying, props, turns
from rolls.combat.acting import Aim, Ruling
from rolls.log.clocks import clock_at
from rolls.log.places import in_scene
from rolls.obstacles import rulings
from rolls.obstacles.board import board_of
from rolls.story import scenes
from tests.cast import signed_in
from tests.rolls.combat.skirmish import attack, fight, hurt, seen, table_of, url, whose_turn
from tests.rolls.combat.test_acting import GRENADE, RIFLE, arm, awaited, shoot, shots_left
from tests.rolls.play import HIGH, LOW, MIDDLE, dice, log_of, marsh, on_the_table, try_it


def hit_points(cast, character):
    return seen(cast.gm, character).hit_points


def deal(cast, shot, amount):
    return damage.deal_damage(by=cast.gm, attack_id=shot.attack.id, amount=str(amount))


def voided(member):
    return [each.kind for each in log_of(member) if each.void]


def dialog(cast, entry):
    return signed_in(cast.gm).get(url(cast, "table:rule", entry.id)).text


def door_of(cast, name="Door"):
    return props.make_prop(by=cast.gm, design=props.Design(name=name, dno=20))


def dno_left(prop):
    prop.refresh_from_db()
    return prop.dno_left


def test_voiding_a_hit_takes_back_its_damage_and_no_other_wound(cast):
    rifle = arm(cast, cast.driver, RIFLE)
    shot = shoot(cast.gm, cast.driver, cast.sentry)
    deal(cast, shot, 7)
    hurt(cast, cast.sentry, 2)
    assert "Sentinela takes 7" in dialog(cast, shot.entries[0])
    assert "Sentinela takes 2" not in dialog(cast, shot.entries[0])
    rulings.void(by=cast.gm, entry_id=shot.entries[0].id)
    assert (hit_points(cast, cast.sentry), shots_left(rifle), awaited(cast.gm)) == (10, 2, [])
    assert voided(cast.bia) == ["goal", "damage_roll", "damage"]


def test_a_hit_overruled_to_a_miss_and_back_does_its_damage_once(borrower):
    cast, door = borrower, door_of(borrower)
    shot = shoot(cast.gm, cast.driver, cast.sentry, door, item=arm(cast, cast.driver, GRENADE))
    deal(cast, shot, 7)
    roll = {"by": cast.gm, "entry_id": shot.entries[0].id}
    rulings.overrule(outcome="critical_success", **roll)
    assert (hit_points(cast, cast.sentry), dno_left(door), awaited(cast.gm)) == (5, 13, [])
    rulings.overrule(outcome="failure", **roll)
    assert (hit_points(cast, cast.sentry), dno_left(door), awaited(cast.gm)) == (12, 20, [])
    rulings.overrule(outcome="success", **roll)
    assert awaited(cast.gm) == [("damage", ["Sentinela", "Door"])]


def test_a_marginal_hit_that_the_gm_takes_back_leaves_no_wound(cast):
    asked = attack(cast, cast.driver, cast.sentry, dice=[MIDDLE, MIDDLE])
    roll = {"by": cast.gm, "entry_id": asked.entries[0].id}
    rulings.decide_marginal(granted=True, **roll)
    hit_id = cast.campaign.obstacles.get().id
    hurt(cast, cast.sentry, 4, hit_id=hit_id)
    rulings.decide_marginal(granted=False, **roll)
    assert hit_points(cast, cast.sentry) == 12
    with pytest.raises(Conflict, match="no hit"):
        hurt(cast, cast.sentry, 4, hit_id=hit_id)  # from a dialog that was left open


def test_of_two_who_defended_only_the_one_ruled_on_is_spared(cast):
    other = npcs.create_npcs(by=cast.gm, name="Vigia", levels={}, count=1, hidden=False)[0]
    shot = shoot(cast.gm, cast.sentry, other, cast.scout, opposed=True, defence="atletismo")
    with dice(LOW, HIGH):
        signed_in(cast.bia).post(url(cast, "table:answer", board_of(cast.bia).calls[0].request_id))
    deal(cast, shot, 5)
    rulings.overrule(by=cast.gm, entry_id=shot.entries[0].id, outcome="reactor")
    assert (hit_points(cast, other), hit_points(cast, cast.scout)) == (12, 5)
    assert voided(cast.gm) == ["damage"]


def test_voiding_the_shot_that_killed_brings_the_dead_back_unhurt(borrower):
    cast = borrower
    shot = shoot(cast.gm, cast.sentry, cast.scout)
    deal(cast, shot, 30)
    with dice((1, 1)):
        dying.roll_dying(by=cast.bia, character_id=cast.scout.id)
    dying.confirm_death(by=cast.gm, character_id=cast.scout.id)
    assert "Tião has fallen" in dialog(cast, shot.entries[0])
    rulings.void(by=cast.gm, entry_id=shot.entries[0].id)
    cast.scout.refresh_from_db()
    assert (cast.scout.status, hit_points(cast, cast.scout)) == (Status.APPROVED, 10)
    assert voided(cast.bia) == ["goal", "damage", "dying", "death"]


def test_one_who_would_have_died_anyway_stays_dead_and_the_dialog_says_so(borrower):
    cast = borrower
    shot = shoot(cast.gm, cast.sentry, cast.scout)
    deal(cast, shot, 1)
    hurt(cast, cast.scout, 30)
    dying.confirm_death(by=cast.gm, character_id=cast.scout.id)
    assert "Tião stays dead" in dialog(cast, shot.entries[0])
    rulings.void(by=cast.gm, entry_id=shot.entries[0].id)
    cast.scout.refresh_from_db()
    assert (cast.scout.status, voided(cast.bia)) == (Status.DEAD, ["goal"])


def test_an_attacks_damage_to_a_door_is_corrected_and_lands_once(borrower):
    cast, door = borrower, door_of(borrower)
    shot = shoot(cast.gm, cast.driver, door)
    strike = props.Strike(amount="7", final=3)
    struck = deal(cast, shot, 7)[-1]
    props.strike_prop(by=cast.gm, prop_id=door.id, strike=strike, replaces_id=struck.id)
    assert (dno_left(door), awaited(cast.gm)) == (17, [])
    rulings.void(by=cast.gm, entry_id=shot.entries[0].id)
    assert dno_left(door) == 20


def test_a_scene_stays_open_until_its_damage_is_applied_or_waived(cast):
    scene = scenes.make_scene(by=cast.gm, name="The bridge")
    arm(cast, cast.driver, RIFLE)
    with in_scene(cast.gm, scene.id):
        shot = shoot(cast.gm, cast.driver, cast.sentry)
    with dice((3, 4)):
        damage.deal_damage(by=cast.ana, attack_id=shot.attack.id)
    with pytest.raises(Conflict, match="Conceição hit Sentinela"):
        scenes.close_scene(by=cast.gm, scene_id=scene.id)
    damage.waive_damage(by=cast.gm, attack_id=shot.attack.id)
    assert scenes.close_scene(by=cast.gm, scene_id=scene.id).status == "closed"


def test_closing_a_scene_gives_back_a_shot_that_was_never_rolled(cast):
    scene, rifle = scenes.make_scene(by=cast.gm, name="The bridge"), arm(cast, cast.driver, RIFLE)
    with in_scene(cast.ana, scene.id):
        shoot(cast.ana, cast.driver, cast.sentry, throw=())
    scenes.close_scene(by=cast.gm, scene_id=scene.id)
    assert (shots_left(rifle), awaited(cast.gm)) == (2, [])


def turns_to_the_rounds_end(cast):
    cast.campaign.refresh_from_db()
    names, now = [], clock_at(cast.campaign.id).round
    while clock_at(cast.campaign.id).round == now:
        names.append(whose_turn(cast.gm))
        turns.next_turn(by=cast.gm)
        cast.campaign.refresh_from_db()
    return names


@pytest.mark.parametrize("goes_back", [False, True])
def test_one_who_acted_left_and_came_back_waits_for_the_next_round(cast, goes_back):
    fight(cast, (cast.driver, HIGH), (cast.scout, MIDDLE), (cast.sentry, LOW))
    turns.next_turn(by=cast.gm)
    turns.leave_fight(by=cast.gm, character_id=cast.driver.id)
    if goes_back:
        turns.next_turn(by=cast.gm)
    fight(cast, (cast.driver, HIGH))
    if goes_back:
        turns.previous_turn(by=cast.gm)
    assert turns_to_the_rounds_end(cast) == ["Tião", "Sentinela"]
    assert turns_to_the_rounds_end(cast) == ["Conceição", "Tião", "Sentinela"]


def test_one_who_left_before_her_turn_still_has_it(cast):
    fight(cast, (cast.driver, HIGH), (cast.scout, MIDDLE), (cast.sentry, LOW))
    turns.leave_fight(by=cast.gm, character_id=cast.scout.id)
    fight(cast, (cast.scout, MIDDLE))
    assert turns_to_the_rounds_end(cast) == ["Conceição", "Tião", "Sentinela"]


@pytest.mark.parametrize("someone_lurks", [False, True])
def test_a_new_fight_in_the_same_round_starts_with_nobody_having_attacked(cast, someone_lurks):
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    shoot(cast.gm, cast.driver, cast.sentry)
    if someone_lurks:
        turns.next_turn(by=cast.gm)
        turns.leave_fight(by=cast.gm, character_id=cast.driver.id)
        sniper = npcs.create_npcs(by=cast.gm, name="Sniper", levels={}, count=1, hidden=True)[0]
        fight(cast, (sniper, (1, 1, 1)))
        turns.leave_fight(by=cast.gm, character_id=cast.sentry.id)
    else:
        turns.end_fight(by=cast.gm)
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=False)
    assert "Attack again" not in table_of(cast.ana)
    assert shoot(cast.ana, cast.driver, cast.sentry).entries


def test_bare_hands_roll_briga_and_a_weapon_with_no_skill_rolls_tiro(cast):
    cast.campaign.own_skills = [
        {"key": name.lower(), "name": name, "group": "combat"} for name in ("Tiro", "Briga")
    ]
    cast.campaign.save()
    arm(cast, cast.driver, items.ItemDesign(name="Pistol", damage="2d6"))

    def skill(**aim):
        aim = Aim(target_ids=[cast.sentry.id], **aim)
        return acting.attack_with(by=cast.gm, character_id=cast.driver.id, aim=aim).attack.skill

    assert (skill(), skill(unarmed=True)) == ("tiro", "briga")


@pytest.mark.parametrize(("marginal", "waits"), [(None, 1), (False, 0), (True, 0)])
def test_a_roll_overruled_to_a_tie_waits_for_the_gm_as_a_rolled_tie_does(cast, marginal, waits):
    roll = try_it(cast.ana, on_the_table(cast, marsh(marginal=marginal)), cast.driver, LOW, HIGH)
    rulings.overrule(by=cast.gm, entry_id=roll.id, outcome="tie")
    assert len(board_of(cast.gm).ties) == waits
    rulings.overrule(by=cast.gm, entry_id=roll.id, outcome="success")
    assert board_of(cast.gm).ties == ()


@pytest.mark.parametrize("change", ["reload", "use", "drop", "give"])
def test_only_the_gm_handles_the_gear_of_someone_who_is_down(cast, change):
    rifle = arm(cast, cast.driver, RIFLE)
    shoot(cast.gm, cast.driver, cast.sentry)
    hurt(cast, cast.driver, 36)
    what = {"change": change, "quantity": 1, "to_id": cast.scout.id}
    with pytest.raises(Invalid, match="Conceição is down"):
        items.apply(cast.ana, cast.driver.id, rifle.id, **what)
    assert (shots_left(rifle), rifle.quantity) == (1, 1)
    items.apply(cast.gm, cast.driver.id, rifle.id, **what)


def test_removing_a_door_calls_off_the_attack_that_waited_on_it(borrower):
    cast, door = borrower, door_of(borrower)
    rifle = arm(cast, cast.driver, RIFLE)
    shoot(cast.ana, cast.driver, door, throw=())
    shoot(cast.ana, cast.driver, door, cast.sentry, throw=())
    props.remove_prop(by=cast.gm, prop_id=door.id)
    assert (awaited(cast.gm), shots_left(rifle)) == ([("difficulty", ["Sentinela"])], 1)


def test_an_attack_on_someone_who_has_since_died_is_not_rolled(cast):
    waiting = shoot(cast.ana, cast.driver, cast.sentry, throw=()).attack
    npcs.retire_npc(by=cast.gm, npc_id=cast.sentry.id)
    with pytest.raises(Conflict, match="no target left"):
        acting.allow_attack(by=cast.gm, attack_id=waiting.id, ruling=Ruling(difficulty=2))
