import pytest

from campaigns.group.front_page import write_front_page
from campaigns.lib.refusals import Conflict, Forbidden
from campaigns.models import Campaign
from characters.sheets import npcs
from rolls.archive.importing import import_campaign
from rolls.combat import acting, turns
from rolls.log.places import in_scene
from rolls.models import Entry
from rolls.notify.waiting import waits_for
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import battle, fight, heal, hurt, seen, table_of, url
from tests.rolls.combat.test_acting import RIFLE, arm, shots_left
from tests.rolls.history.saga import as_file, exported
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST, dice
from tests.rolls.story.telling import recruit, scene_for

HIT, MISS = (HIGH, LOW), (LOW, HIGH)


def up(member):
    return {each.character.id for each in battle(member).acting}


def ids(*characters):
    return {each.id for each in characters}


def awaited(cast):
    seats = (cast.gm, cast.ana, cast.bia)
    return {s.name for s in seats for item in waits_for(s) if item.kind in ("turn", "move")}


def shot_at(target):
    return {"targets": [str(target.id)]}


@pytest.fixture
def rifle(cast):
    """Both players beat the sentry, and Conceição holds it."""
    fight(cast, (cast.driver, BEST), (cast.scout, HIGH), (cast.sentry, LOW), by_sides=True)
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=True)
    return arm(cast, cast.driver, RIFLE)


def test_the_quick_act_first_then_the_enemy_and_then_all_the_players(cast):
    throws = {cast.driver: BEST, cast.sentry: MIDDLE, cast.scout: WORST}
    faces = {str(who.id): throw for who, throw in throws.items()}
    body = {"characters": list(faces), "dice": faces, "by_sides": True}
    assert Api(cast.gm).post("fight", body).json()["acting"] == [str(cast.driver.id)]
    assert Api(cast.bia).post("fight/next", {}).status_code == 403
    assert Api(cast.ana).post("fight/next", {}).json()["acting"] == [str(cast.sentry.id)]
    after = Api(cast.gm).post("fight/next", {}).json()
    assert (after["round"], up(cast.bia)) == (2, ids(cast.driver, cast.scout))


def test_two_players_who_read_the_same_screen_act_in_any_order_and_only_once(cast, rifle):
    mark, since = battle(cast.ana).mark, battle(cast.gm).turn_began_at
    assert awaited(cast) == {"ana", "bia"}
    turns.next_turn(by=cast.ana, seen=mark)
    assert (awaited(cast), battle(cast.gm).turn_began_at) == ({"bia"}, since)
    with pytest.raises(Forbidden):
        turns.next_turn(by=cast.ana, seen=mark)
    turns.next_turn(by=cast.bia, seen=mark)
    assert awaited(cast) == {"gm"}
    assert "Play the enemy's turn" in [item.text for item in waits_for(cast.gm)]
    turns.previous_turn(by=cast.gm)
    assert awaited(cast) == {"bia"}


def test_the_gm_skips_one_late_player_and_a_second_tap_skips_nobody_else(cast, rifle):
    body = {"character": str(cast.scout.id)}
    assert Api(cast.ana).post("fight/next", body).status_code == 403
    assert Api(cast.gm).post("fight/next", body).json()["acting"] == [str(cast.driver.id)]
    assert Api(cast.gm).post("fight/next", body).status_code == 409


def test_nobody_waits_for_a_player_who_falls(cast, rifle):
    hurt(cast, cast.driver, 40)
    assert up(cast.gm) == ids(cast.scout)
    turns.next_turn(by=cast.bia)
    assert up(cast.gm) == ids(cast.sentry)


def test_whoever_joins_or_rises_on_the_enemys_turn_acts_with_the_others(cast, rifle):
    hurt(cast, cast.driver, 40)
    turns.next_turn(by=cast.bia)
    _seat, latecomer = recruit(cast, "caio")
    fight(cast, (latecomer, BEST))
    heal(cast, cast.driver, 40)
    assert up(cast.gm) == ids(cast.sentry)
    turns.next_turn(by=cast.gm)
    assert (battle(cast.gm).round, up(cast.gm)) == (2, ids(cast.driver, cast.scout, latecomer))


def test_a_hidden_sniper_slows_nobody_and_acts_with_the_enemy(cast):
    sniper = npcs.create_npc(by=cast.gm, name="Sniper", levels={}, hidden=True)
    fight(cast, (sniper, BEST), (cast.scout, MIDDLE), (cast.sentry, WORST), by_sides=True)
    assert up(cast.gm) == ids(cast.scout)
    turns.next_turn(by=cast.bia)
    assert (up(cast.gm), up(cast.bia)) == (ids(sniper, cast.sentry), ids(cast.sentry))


def test_one_post_carries_the_text_the_attack_its_damage_and_the_end_of_the_turn(cast, rifle):
    draft = {"text": "Fire!", "character": str(cast.driver.id), "ends_turn": True}
    with dice(*HIT, (3, 4)):
        post = Api(cast.ana).post("posts", draft | {"attack": shot_at(cast.sentry)}).json()
    assert [each["test"] for each in post["rolls"]] == ["goal", "damage_roll", "damage"]
    assert (seen(cast.gm, cast.sentry).hit_points, shots_left(rifle)) == (5, 1)
    assert up(cast.gm) == ids(cast.scout)


@pytest.mark.parametrize("whisper", [{"to": []}, {"text": "/w gm Fire!"}])
def test_a_whisper_carries_no_attack(cast, rifle, whisper):
    draft = {"text": "Fire!", "character": str(cast.driver.id), "attack": shot_at(cast.sentry)}
    answer = Api(cast.ana).post("posts", draft | whisper)
    assert (answer.status_code, shots_left(rifle)) == (422, 2)
    assert "cannot carry an attack" in answer.text


def test_a_post_that_cannot_end_the_turn_is_not_sent_and_spends_nothing(cast, rifle):
    turns.next_turn(by=cast.ana)
    entries = Entry.objects.count()
    draft = {"text": "Again!", "character": str(cast.driver.id), "ends_turn": True}
    answer = Api(cast.ana).post("posts", draft | {"attack": shot_at(cast.sentry)})
    assert (answer.status_code, shots_left(rifle), Entry.objects.count()) == (403, 2, entries)


def test_the_gm_tells_the_enemys_whole_turn_in_one_post(cast, rifle):
    arm(cast, cast.sentry, RIFLE)
    turns.next_turn(by=cast.gm)
    attacks = [shot_at(cast.scout) | {"character": str(cast.sentry.id)}]
    with dice(BEST, WORST, (1, 2)):
        Api(cast.gm).post("posts", {"text": "They fire.", "attacks": attacks, "ends_turn": True})
    scout = seen(cast.gm, cast.scout)
    assert (scout.maximum - scout.hit_points, awaited(cast)) == (3, {"ana", "bia"})


def test_a_post_with_an_attack_goes_where_its_attacker_is(cast):
    mill = scene_for(cast, cast.driver)
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    with in_scene(cast.gm, mill.id):
        acting.set_terms(by=cast.gm, difficulty=2, applies_damage=True)
    draft = {"text": "Now!", "character": str(cast.driver.id), "attack": shot_at(cast.sentry)}
    with dice(*MISS):
        post = Api(cast.ana).post("posts", draft | {"ends_turn": True}).json()
    assert (post["scene"], len(post["rolls"])) == (str(mill.id), 1)


def test_the_gm_plays_for_a_late_player_without_a_word(cast, rifle):
    assert "Play for them" in table_of(cast.gm)
    form = {"item": rifle.id, "targets": cast.sentry.id, "seen": battle(cast.gm).mark}
    with dice(*HIT, (1, 1)):
        signed_in(cast.gm).post(url(cast, "story:turn", cast.driver.id), form)
    assert (seen(cast.gm, cast.sentry).hit_points, up(cast.gm)) == (10, ids(cast.scout))


def test_reloading_in_the_dialog_does_not_end_the_turn(cast, rifle):
    type(rifle).objects.filter(id=rifle.id).update(ammunition=0)
    signed_in(cast.ana).post(url(cast, "story:turn", cast.driver.id), {"reload": rifle.id})
    assert (shots_left(rifle), up(cast.gm)) == (2, ids(cast.driver, cast.scout))


def test_a_screen_from_last_round_ends_no_turn(cast, rifle):
    mark = battle(cast.ana).mark
    for _side in range(2):
        turns.next_turn(by=cast.gm)
    with pytest.raises(Conflict):
        turns.next_turn(by=cast.ana, seen=mark)


def test_a_fight_changes_to_sides_in_mid_round(cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, MIDDLE), (cast.scout, WORST))
    signed_in(cast.gm).post(url(cast, "combat:terms"), {"by_sides": "on"})
    assert up(cast.gm) == ids(cast.driver, cast.scout)


def test_sides_are_suggested_only_to_a_group_that_plays_by_post(cast):
    def is_suggested():
        return 'name="by_sides" checked' in signed_in(cast.gm).get(address).text

    address = url(cast, "combat:initiative")
    assert not is_suggested()
    write_front_page(by=cast.gm, premise="", pace="daily", picture_ids=[])
    assert is_suggested()


def test_an_imported_fight_goes_on_by_sides_from_mid_turn(cast, rifle):
    turns.next_turn(by=cast.ana)
    document = exported(cast.gm)
    Campaign.objects.filter(id=cast.campaign.id).delete()
    gm = import_campaign(user=cast.gm.user, file=as_file(document))
    assert (battle(gm).by_sides, up(gm)) == (True, ids(cast.scout))
