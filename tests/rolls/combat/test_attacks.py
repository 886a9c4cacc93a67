import pytest

from campaigns.lib.refusals import Conflict, Invalid
from characters.models import Character
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.combat import sight
from rolls.combat.attacks import Shot, usual_skill
from rolls.combat.models import surroundings_of
from rolls.obstacles import requests, rulings
from tests.cast import Api, make_character
from tests.rolls.combat.skirmish import attack, borrow, hurt, last_story, table_of
from tests.rolls.play import HIGH, LOW, dice, log_of
from tests.seeing import open_hits


def hits(cast):
    return [(hit.attacker.name, hit.targets[0].name) for hit in open_hits(cast.gm)]


def test_a_player_is_asked_to_attack_and_the_hit_offers_damage_once(cast):
    asked = attack(cast, cast.driver, cast.sentry)
    assert "Attack on Sentinela" in table_of(cast.ana)
    with dice(HIGH, LOW):
        requests.answer(by=cast.ana, request_id=asked.request.id)
    story = last_story(cast.bia)
    assert (story.title, story.lines) == ("Attack on Sentinela", ("A hit.",))
    assert hits(cast) == [("Conceição", "Sentinela")]
    hurt(cast, cast.sentry, 5, hit_id=asked.request.obstacle_id)
    assert hits(cast) == []
    with pytest.raises(Conflict, match="already dealt with"):
        hurt(cast, cast.sentry, 5, hit_id=asked.request.obstacle_id)


def test_a_miss_offers_damage_only_if_the_gm_overrules_it(cast):
    entry = attack(cast, cast.sentry, cast.driver, dice=[LOW, HIGH]).entries[0]
    assert (hits(cast), last_story(cast.ana).verdict) == ([], "The attack misses")
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="success")
    assert hits(cast) == [("Sentinela", "Conceição")]
    rulings.void(by=cast.gm, entry_id=entry.id)
    assert hits(cast) == []


def test_in_a_contest_the_attacked_player_rolls_the_defence(cast):
    brawl = Terms(test="contest", skill="atletismo", reactor_id=cast.driver.id)
    asked = attack(cast, cast.sentry, cast.driver, terms=brawl)
    with dice(LOW, HIGH):
        requests.answer(by=cast.ana, request_id=asked.request.id)
    assert hits(cast) == [("Sentinela", "Conceição")]


def test_the_table_remembers_each_attackers_skill_for_that_attacker_alone(cast):
    for attacker, skill in ((cast.driver, "pilotagem"), (cast.sentry, "mecanica")):
        attack(cast, attacker, cast.scout, terms=Terms(test="goal", skill=skill, difficulty=1))
    everyone = [Character.objects.get(id=each.id) for each in (cast.driver, cast.scout)]
    scene = surroundings_of(cast.campaign)
    assert [usual_skill(cast.campaign, scene, each) for each in everyone] == [
        "pilotagem",
        "atletismo",
    ]


def test_a_hidden_target_stays_nameless(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    asked = attack(cast, cast.driver, sniper)
    assert "Attack on Someone" in table_of(cast.ana)
    requests.answer(by=cast.ana, request_id=asked.request.id)
    attack(cast, cast.sentry, sniper)
    assert len(log_of(cast.ana)) == 1
    told = table_of(cast.ana) + Api(cast.ana).get("rolls").text
    assert "Sniper" not in told
    assert str(sniper.id) not in told
    assert last_story(cast.gm).title == "Attack on Sniper"


def test_each_player_reads_what_the_fog_means_for_them(mhanan):
    mhanan.scout.movement = 6
    mhanan.scout.save()
    sight.set_condition(by=mhanan.gm, condition="fog")
    assert "Fog: you see and shoot up to 9 m." in table_of(mhanan.ana)
    assert "Fog: you see and shoot up to 6 m." in table_of(mhanan.bia)
    sight.set_blind(by=mhanan.gm, character_id=mhanan.scout.id, blind=True)
    assert "Blindness: you see nothing" in table_of(mhanan.bia)
    assert "Fog" in table_of(mhanan.spectator)


@pytest.mark.parametrize(
    ("condition", "blind", "shot", "reason"),
    [
        ("fog", False, Shot(distance=10), "Fog: Conceição sees and shoots up to 9 m, .* at 10"),
        ("darkness", False, Shot(distance=1), "In darkness"),
        ("normal", True, Shot(distance=1), "Conceição is blind"),
        ("normal", False, Shot(distance=31, weapon_range=30), "The weapon reaches 30"),
    ],
)
def test_a_shot_is_refused_with_its_reason_unless_the_gm_overrules(
    mhanan, condition, blind, shot, reason
):
    sight.set_condition(by=mhanan.gm, condition=condition)
    sight.set_blind(by=mhanan.gm, character_id=mhanan.driver.id, blind=blind)
    with pytest.raises(Invalid, match=reason):
        attack(mhanan, mhanan.driver, mhanan.sentry, shot=shot)
    assert attack(mhanan, mhanan.driver, mhanan.sentry).request, "hand to hand is always allowed"
    allowed = Shot(distance=shot.distance, weapon_range=shot.weapon_range, overruled=True)
    assert attack(mhanan, mhanan.driver, mhanan.sentry, shot=allowed).request
    assert last_story(mhanan.bia).title == "The GM's ruling"


def test_a_shot_within_sight_needs_no_ruling(mhanan):
    sight.set_condition(by=mhanan.gm, condition="fog")
    attack(mhanan, mhanan.driver, mhanan.sentry, shot=Shot(distance=9), dice=[(6, 6)])
    assert [each.kind for each in log_of(mhanan.bia)] == ["fight_event", "check"]


def test_visibility_counts_only_while_it_is_borrowed(borrower):
    sight.set_condition(by=borrower.gm, condition="fog")
    assert "up to 9 m." in table_of(borrower.ana)
    borrow(borrower, visibility=False)
    assert "you see and shoot" not in table_of(borrower.ana)
    for refused in (
        lambda: sight.set_condition(by=borrower.gm, condition="darkness"),
        lambda: sight.set_blind(by=borrower.gm, character_id=borrower.driver.id, blind=True),
        lambda: attack(borrower, borrower.driver, borrower.sentry, shot=Shot(distance=3)),
    ):
        with pytest.raises(Invalid, match="does not use “Visibility”"):
            refused()


def test_a_resisted_check_that_ties_twice_shows_every_throw(mhanan):
    spell = Terms(test="resisted", skill="int", reactor_id=mhanan.scout.id)
    with dice((4, 4), (2, 3), (6, 6), (4, 5), (6, 5), (1, 1)):
        roll(by=mhanan.ana, character_id=mhanan.driver.id, terms=spell)
    entry = Api(mhanan.spectator).get("rolls").json()["items"][0]
    assert entry["tied_throws"] == [[[4, 4], [2, 3]], [[6, 6], [4, 5]]]
    assert (entry["outcome"], entry["sides"][0]["dice"]) == ("agent", [6, 5])
    assert last_story(mhanan.bia).lines == (
        "Tied, and thrown again: 4+4 + 1 = 9 × 2+3 + 4 = 9",
        "Tied, and thrown again: 6+6 + 1 = 13 × 4+5 + 4 = 13",
    )
