import pytest

from campaigns.games.files import STARTERS, shipped_game, write_game
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Campaign, Role
from characters.gear import items
from characters.points.missions import close_mission, start_mission
from characters.sheets.item_designs import ItemDesign
from rolls.checks.terms import Terms
from rolls.combat import acting, damage, offers, props, sight, turns
from rolls.combat.acting import Aim, Ruling
from rolls.display.drawing import draw
from rolls.log.clocks import clock_at
from rolls.obstacles import requests, rulings
from rolls.obstacles.board import board_of
from rolls.obstacles.obstacles import advance_round
from tests.cast import make_character, make_seat, signed_in
from tests.rolls.combat.skirmish import (
    attack,
    battle,
    fight,
    heal,
    hurt,
    last_story,
    seen,
    table_of,
    url,
    whose_turn,
)
from tests.rolls.play import HIGH, LOW, dice, log_of
from tests.rolls.story.telling import drawn
from tests.seeing import attacks_of, open_hits

RIFLE = ItemDesign(name="Rifle", skill="mecanica", damage="2d6", range=100, capacity=2)
GRENADE = ItemDesign(name="Grenade", skill="atletismo", damage="4d6", expendable=True)


def arm(cast, character, design):
    return items.add_item(by=cast.gm, character_id=character.id, design=design)


def shoot(by, attacker, *targets, item=None, throw=(HIGH, LOW), **ruling):
    aim = Aim(target_ids=[each.id for each in targets], item_id=item and item.id)
    with dice(*throw):
        return acting.attack_with(by=by, character_id=attacker.id, aim=aim, ruling=Ruling(**ruling))


def awaited(member):
    return [(each.awaits, [target.name for target in each.targets]) for each in attacks_of(member)]


def shots_left(item):
    item.refresh_from_db()
    return item.ammunition


@pytest.fixture
def rifle(cast):
    """Conceição holds it, and it is her turn."""
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    return arm(cast, cast.driver, RIFLE)


def test_a_player_shoots_and_rolls_damage_and_the_gm_applies_it_through_armour(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=False)
    arm(cast, cast.sentry, ItemDesign(name="Helmet", armour=2))
    shot = shoot(cast.ana, cast.driver, cast.sentry).attack
    assert (shots_left(rifle), awaited(cast.ana)) == (1, [("damage", ["Sentinela"])])
    with dice((3, 4)):
        damage.deal_damage(by=cast.ana, attack_id=shot.id)
    assert (seen(cast.gm, cast.sentry).hit_points, awaited(cast.bia)) == (12, [])
    with pytest.raises(Conflict, match="already rolled"):
        damage.deal_damage(by=cast.ana, attack_id=shot.id)
    assert "Apply 7" in table_of(cast.gm)
    signed_in(cast.gm).post(url(cast, "combat:deal_damage", shot.id))
    assert (seen(cast.gm, cast.sentry).hit_points, awaited(cast.gm)) == (7, [])
    assert last_story(cast.gm).verdict == "Sentinela takes 5"
    assert last_story(cast.ana).verdict == "Sentinela takes 7", "its armour is concealed"


def test_damage_applies_itself_if_the_gm_lets_it_and_armour_never_heals(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=0, applies_damage=True)
    arm(cast, cast.scout, ItemDesign(name="Plate", armour=20))
    shot = shoot(cast.ana, cast.driver, cast.sentry, cast.scout).attack
    with dice((3, 4)):
        damage.deal_damage(by=cast.ana, attack_id=shot.id)
    assert [seen(cast.gm, each).hit_points for each in (cast.sentry, cast.scout)] == [5, 10]


def test_with_no_standing_difficulty_the_attack_waits_and_is_then_the_players_roll(cast, rifle):
    with pytest.raises(Forbidden):
        shoot(cast.ana, cast.driver, cast.sentry, difficulty=0, throw=())
    waiting = shoot(cast.ana, cast.driver, cast.sentry, throw=())
    assert (waiting.entries, awaited(cast.gm)) == ([], [("difficulty", ["Sentinela"])])
    assert url(cast, "combat:allow_attack", waiting.attack.id) in table_of(cast.gm)
    assert "Set the difficulty of the attack by Conceição" in signed_in(cast.gm).get("/").text
    ids = {"by": cast.gm, "attack_id": waiting.attack.id, "ruling": Ruling(difficulty=3)}
    with dice(HIGH, LOW):
        acting.allow_attack(standing=True, **ids)
    assert (last_story(cast.bia).marks, battle(cast.gm).fight.difficulty) == ((), 3)
    assert "Roll the damage for Conceição" in signed_in(cast.ana).get("/").text
    with pytest.raises(Conflict, match="no longer waits"):
        acting.allow_attack(**ids)


def test_only_one_attack_a_turn_goes_by_without_the_gm(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=True)
    assert shoot(cast.ana, cast.driver, cast.sentry).entries
    assert not shoot(cast.ana, cast.driver, cast.sentry, throw=()).entries
    assert not shoot(cast.bia, cast.scout, cast.sentry, throw=()).entries
    with pytest.raises(Invalid, match="Reload it first"):
        shoot(cast.ana, cast.driver, cast.sentry, throw=())
    turns.end_fight(by=cast.gm)
    assert (shots_left(rifle), awaited(cast.gm)) == (1, [("damage", ["Sentinela"])])


def test_a_voided_roll_gives_back_the_shot_and_the_attack(cast, rifle):
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=False)
    rulings.void(by=cast.gm, entry_id=shoot(cast.ana, cast.driver, cast.sentry).entries[0].id)
    assert (shots_left(rifle), awaited(cast.gm)) == (2, [])
    assert shoot(cast.ana, cast.driver, cast.sentry).entries


def test_a_grenade_hurts_men_and_objects_with_one_roll_and_is_nobodys_habit(borrower):
    cast = borrower
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=20, ip=3))
    _rifle, grenade = (arm(cast, cast.sentry, design) for design in (RIFLE, GRENADE))
    thrown = shoot(cast.gm, cast.sentry, cast.scout, cast.driver, door, item=grenade).attack
    told = last_story(cast.ana)
    assert (told.title, told.tone) == ("Grenade: attack on Conceição, Tião, Door", "bad")
    damage.deal_damage(by=cast.gm, attack_id=thrown.id, dice=[[3, 3, 3, 3]])
    door.refresh_from_db()
    assert (seen(cast.gm, cast.driver).hit_points, door.dno_left) == (4, 11)
    offer = offers.offer_for(cast.gm, battle(cast.gm), cast.sentry)
    assert [(each.item.name, each.is_usual) for each in offer.weapons] == [("Rifle", True)]
    assert [(each.target.name, each.state, each.is_usual) for each in offer.targets] == [
        ("Conceição", "", True),
        ("Tião", "Dying", False),
        ("Door", "", False),
    ]
    assert shoot(cast.gm, cast.sentry, cast.driver).attack.skill == "mecanica"


def test_undo_brings_the_damage_back_for_that_target_alone(cast):
    grenade = arm(cast, cast.sentry, GRENADE)
    thrown = shoot(cast.gm, cast.sentry, cast.scout, cast.driver, item=grenade).attack
    roll, first, second = damage.deal_damage(by=cast.gm, attack_id=thrown.id, dice=[[1, 1, 1, 1]])
    rulings.void(by=cast.gm, entry_id=first.id)
    assert awaited(cast.gm) == [("apply", ["Conceição"])]
    with pytest.raises(Conflict, match="Undo that first"):
        rulings.void(by=cast.gm, entry_id=roll.id)
    for entry in (second, roll):
        rulings.void(by=cast.gm, entry_id=entry.id)
    assert awaited(cast.gm) == [("damage", ["Conceição", "Tião"])]


def test_every_open_hit_is_listed_however_many_and_however_old(cast):
    for _each in range(6):
        attack(cast, cast.sentry, cast.driver, dice=[HIGH, LOW])
        advance_round(by=cast.gm)
    assert len(open_hits(cast.gm)) == len(awaited(cast.gm)) == 6


def test_a_closed_missions_damage_offers_no_undo(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    hurt(cast, cast.driver, 3)
    assert "Undo" in draw(log_of(cast.gm)[-1])
    close_mission(by=cast.gm, mission_id=mission.id)
    assert "Undo" not in draw(log_of(cast.gm)[-1])


def test_a_wound_between_missions_offers_undo_until_the_next_one_mends_it(cast):
    close_mission(by=cast.gm, mission_id=start_mission(by=cast.gm, name="The ford").id)
    wound = hurt(cast, cast.driver, 3)
    mission = start_mission(by=cast.gm, name="The bridge")
    assert "Undo" in drawn(cast.gm, wound)
    close_mission(by=cast.gm, mission_id=mission.id)
    assert "Undo" not in drawn(cast.gm, wound)


@pytest.mark.parametrize("opposed", [False, True])
def test_a_hidden_attackers_roll_is_known_to_the_gm_and_its_target(cast, opposed):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    arm(cast, sniper, RIFLE)
    shoot(cast.gm, sniper, cast.driver, opposed=opposed, throw=() if opposed else (HIGH, LOW))
    for card in board_of(cast.ana).calls:
        assert [each.title for each in board_of(cast.gm).calls] == ["Sniper attacks Conceição"]
        requests.answer(by=cast.ana, request_id=card.request_id)
    assert (last_story(cast.ana).title, log_of(cast.bia)) == ("Attack on Conceição", [])
    assert not {"Sniper", "Rifle"} & set(table_of(cast.ana).replace(":", " ").split())
    shoot(cast.gm, sniper, cast.driver, visibility="public")
    assert last_story(cast.bia).sides[0].name == "Someone"


def test_a_hidden_npc_caught_in_a_blast_leaves_no_trace(cast):
    sniper = make_character(cast.campaign, "A sniper", {}, hidden=True)
    shoot(cast.gm, cast.driver, sniper, cast.sentry, item=arm(cast, cast.driver, GRENADE))
    assert last_story(cast.ana).title == "Grenade: attack on Sentinela"
    assert last_story(cast.gm).title == "Grenade: attack on Sentinela, A sniper"
    assert awaited(cast.ana) == [("damage", ["Sentinela"])]


def test_a_hidden_turn_that_ends_a_round_is_logged_in_that_round(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    fight(cast, (cast.driver, HIGH), (sniper, LOW))
    turns.next_turn(by=cast.ana)
    assert (
        clock_at(cast.campaign.id).round,
        shoot(cast.gm, sniper, cast.driver).entries[0].round,
    ) == (2, 1)


def test_darkness_stops_a_weapon_with_a_range_and_calls_off_the_shots_asked_before(borrower, rifle):
    cast = borrower
    shoot(cast.ana, cast.driver, cast.sentry, throw=())
    fields = {"characters": cast.scout.id, "reactor": cast.sentry.id, "weapon_range": 30}
    fields |= {"test": "goal", "skill": "atletismo", "difficulty": 2}
    assert signed_in(cast.gm).post(url(cast, "combat:attack"), fields).status_code == 302
    sight.set_condition(by=cast.gm, condition="darkness")
    assert (awaited(cast.gm), board_of(cast.bia).calls, shots_left(rifle)) == ([], (), 2)
    assert "In darkness" in signed_in(cast.gm).post(url(cast, "combat:attack"), fields).text
    with pytest.raises(Invalid, match="In darkness"):
        shoot(cast.ana, cast.driver, cast.sentry, throw=())
    assert shoot(cast.gm, cast.driver, cast.sentry, overruled=True).entries


def test_an_outcome_is_told_from_the_squads_side(cast):
    looks = []
    for attacker, target in ((cast.sentry, cast.driver), (cast.driver, cast.sentry)):
        for throw in ([HIGH, LOW], [LOW, HIGH]):
            terms = Terms(test="goal", skill="atletismo", difficulty=2)
            attack(cast, attacker, target, terms=terms, dice=throw)
            looks.append((last_story(cast.ana).verdict, last_story(cast.ana).tone))
    assert looks == [
        ("The attack hits", "bad"),
        ("The attack misses", "good"),
        ("Success", "good"),
        ("Failure", "bad"),
    ]


def test_healing_says_what_was_really_recovered(cast):
    hurt(cast, cast.driver, 15)
    heal(cast, cast.driver, 100)
    assert last_story(cast.ana).verdict == "Conceição recovers 15"


def test_editing_a_strike_keeps_the_final_damage_and_ticks_nothing(mhanan):
    design = props.Design(name="Door", dno=30, vulnerable_to=["physical"], weakness="Fire")
    door = props.make_prop(by=mhanan.gm, design=design)
    made = props.strike_prop(
        by=mhanan.gm, prop_id=door.id, strike=props.Strike(amount="4", final=9)
    )
    page = signed_in(mhanan.gm).get(url(mhanan, "combat:strike", door.id), {"replaces": made.id})
    assert 'name="final" value="9"' in page.text
    assert 'name="exploits_weakness" checked' not in page.text


@pytest.mark.parametrize("game", STARTERS)
def test_an_attack_and_its_damage_work_in_a_game_from_a_file(db, game):
    campaign = Campaign.objects.create(
        name="Homebrew", ruleset="file", game_file=write_game(shipped_game(game))
    )
    gm, ana = make_seat(campaign, "gm", Role.GM), make_seat(campaign, "ana")
    hero, ogre = make_character(campaign, "Hero", {}, ana), make_character(campaign, "Ogre", {})
    items.add_item(by=gm, character_id=hero.id, design=ItemDesign(name="Club", damage="1"))
    turns.roll_initiative(by=gm, character_ids=[hero.id, ogre.id])
    # On its own turn, the hero would roll at once against a defence.
    if whose_turn(gm) == "Hero":
        turns.next_turn(by=gm)
    made = acting.attack_with(by=ana, character_id=hero.id, aim=Aim(target_ids=[ogre.id])).attack
    (entry,) = acting.allow_attack(by=gm, attack_id=made.id, ruling=Ruling()).entries
    assert last_story(ana).title == "Club: attack on Ogre"
    if not awaited(gm):
        win = next(line.key for line in campaign.rules.main.test.outcomes if line.then == "past")
        rulings.overrule(by=gm, entry_id=entry.id, outcome=win)
    damage.deal_damage(by=gm, attack_id=made.id)
    assert seen(gm, ogre).hit_points == seen(gm, ogre).maximum - 1
