"""What is offered, and what is owed, after something else has happened in a fight."""

import pytest

from campaigns.lib.refusals import Invalid
from campaigns.live.tickets import Recipient
from campaigns.models import Campaign
from characters.points.missions import close_mission, start_mission
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.combat import acting, dying, props
from rolls.combat.acting import Ruling
from rolls.display.feed import read_after
from rolls.log.places import in_scene
from rolls.obstacles import obstacles, requests, rulings
from rolls.obstacles.models import Request
from rolls.story import pieces, scenes
from tests.cast import make_character, signed_in
from tests.rolls.combat.skirmish import borrow, fight, hurt, table_of, url
from tests.rolls.combat.test_acting import RIFLE, arm, shoot, shots_left
from tests.rolls.play import HIGH, LOW, dice, marsh
from tests.rolls.story.telling import scene_for


@pytest.fixture
def rifle(cast):
    borrow(cast)
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    return arm(cast, cast.driver, RIFLE)


def page(member, name, *ids):
    return signed_in(member).get(url(member, name, *ids)).text


def asked_to_shoot(cast):
    Campaign.objects.update(players_enter_dice=True)
    shot = shoot(cast.ana, cast.driver, cast.sentry, throw=()).attack
    acting.allow_attack(by=cast.gm, attack_id=shot.id, ruling=Ruling(difficulty=2))
    return Request.objects.get()


def test_withdrawing_the_request_for_an_attack_gives_its_shot_back(cast, rifle):
    request = asked_to_shoot(cast)
    assert shots_left(rifle) == 1
    for _tap in range(2):
        requests.withdraw(by=cast.gm, request_id=request.id)
        assert shots_left(rifle) == 2


@pytest.mark.parametrize("ending", ["the scene closes", "she leaves it"])
def test_a_shot_declared_before_the_party_split_comes_back_if_it_is_never_rolled(
    cast, rifle, ending
):
    Campaign.objects.update(players_enter_dice=True)
    shot = shoot(cast.ana, cast.driver, cast.sentry, throw=()).attack
    ford = scenes.split(by=cast.gm, name="The ford", character_ids=[cast.driver.id, cast.scout.id])
    with in_scene(cast.gm, ford.id):
        acting.allow_attack(by=cast.gm, attack_id=shot.id, ruling=Ruling(difficulty=2))
    assert shots_left(rifle) == 1
    if ending == "the scene closes":
        scenes.close_scene(by=cast.gm, scene_id=ford.id, end_fight=True)
    else:
        scenes.set_cast(by=cast.gm, scene_id=ford.id, character_ids=[cast.scout.id])
    assert shots_left(rifle) == 2


def test_the_gm_rolls_the_waiting_attack_of_someone_who_has_since_gone_down(cast, rifle):
    shot = shoot(cast.ana, cast.driver, cast.sentry, throw=()).attack
    hurt(cast, cast.driver, 30)
    with dice(HIGH, LOW):
        allowed = acting.allow_attack(by=cast.gm, attack_id=shot.id, ruling=Ruling(difficulty=2))
    assert [entry.by_id for entry in allowed.entries] == [cast.gm.id]


def test_someone_whom_the_dice_have_killed_is_not_offered_a_cure(cast, rifle):
    hurt(cast, cast.driver, 40)
    assert 'name="heal"' in page(cast.gm, "combat:fighter", cast.driver.id)
    dying.roll_dying(by=cast.ana, character_id=cast.driver.id)
    assert 'name="heal"' not in page(cast.gm, "combat:fighter", cast.driver.id)


def test_only_the_gm_is_offered_the_gear_of_someone_who_is_down(cast, rifle):
    def is_offered_to(member):
        link = url(cast, "characters:item", cast.driver.id, rifle.id)
        return link in page(member, "characters:sheet", cast.driver.id)

    assert is_offered_to(cast.ana)
    hurt(cast, cast.driver, 30)
    assert (is_offered_to(cast.ana), is_offered_to(cast.gm)) == (False, True)


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_strike_on_an_object_that_is_gone_or_mended_offers_no_edit(cast, rifle, is_removed):
    design = props.Design(name="Door", dno=9)
    door = props.make_prop(by=cast.gm, design=design, hidden=False)
    props.strike_prop(by=cast.gm, prop_id=door.id, strike=props.Strike(amount="3"))
    assert "?replaces=" in table_of(cast.gm)
    if is_removed:
        props.remove_prop(by=cast.gm, prop_id=door.id)
    else:
        props.edit_prop(by=cast.gm, prop_id=door.id, design=design, repaired=True)
    assert "?replaces=" not in table_of(cast.gm)


@pytest.mark.parametrize("visibility", ["private", "secret"])
def test_an_attack_whose_spent_shot_would_show_cannot_be_kept_from_the_table(
    cast, rifle, visibility
):
    with pytest.raises(Invalid, match="split the party"):
        shoot(cast.gm, cast.driver, cast.sentry, throw=(), visibility=visibility)
    assert shots_left(rifle) == 2


def test_the_gm_opens_an_obstacle_of_a_scene_that_is_only_prepared(cast):
    bog = obstacles.prepare(by=cast.gm, name="The marsh", terms=marsh())
    pieces.add_piece(by=cast.gm, scene_id=scene_for(cast, prepared=True).id, obstacle_id=bog.id)
    assert "Close the obstacle" in page(cast.gm, "table:obstacle", bog.id)


def test_a_wound_that_is_revealed_after_its_mission_offers_no_undo(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    wound = hurt(cast, make_character(cast.campaign, "Sniper", {}, hidden=True), 3)
    close_mission(by=cast.gm, mission_id=mission.id)
    reveal, gm = (
        rulings.reveal(by=cast.gm, entry_id=wound.id),
        Recipient(cast.gm.viewer, "html", "en", "UTC"),
    )
    pushed = read_after(cast.campaign.id, reveal.position - 1, [gm]).frames[gm].decode()
    assert (f"entry-{wound.id}" in pushed, "Undo" in pushed) == (True, False)


def test_a_player_who_is_apart_cannot_roll_against_an_npc_at_the_table(cast):
    scene_for(cast, cast.driver)
    terms = Terms(test="contest", skill="camuflagem", reactor_id=cast.sentry.id)
    with pytest.raises(Invalid, match="somewhere else"):
        roll(by=cast.ana, character_id=cast.driver.id, terms=terms)
