import pytest
from django.apps import apps

from campaigns.lib.refusals import Conflict, Invalid
from characters.points.missions import close_mission, start_mission
from characters.sheets.state import roster_of
from rolls.combat import acting, dying, props, sight, wounds
from rolls.combat.models import Blast
from rolls.obstacles.models import Attack
from rolls.obstacles.rulings import reveal, void
from tests.cast import Api, make_character
from tests.rolls.combat.skirmish import (
    attack,
    battle,
    fight,
    heal,
    hurt,
    last_story,
    seen,
    table_of,
)
from tests.rolls.play import HIGH, LOW, dice, log_of


def test_damage_by_dice_goes_below_zero_and_healing_stops_at_the_maximum(cast):
    with dice((6, 5)):
        hurt(cast, cast.driver, "2d6+9")
    assert last_story(cast.bia).lines == (
        "Had 16 hit points, and now has −4.",
        "Conceição goes down.",
    )
    assert "<b>−4</b>/16" in table_of(cast.ana)
    heal(cast, cast.driver, 99)
    assert seen(cast.ana, cast.driver).hit_points == 16


def test_dice_that_come_to_less_than_nothing_do_not_heal(cast):
    hurt(cast, cast.driver, 5)
    with dice((1,)):
        hurt(cast, cast.driver, "1d6-3")
    assert seen(cast.ana, cast.driver).hit_points == 11


@pytest.mark.parametrize("amount", ["", "-3", "10000", "lots", "9999999d6", "1\x00", "\ud800"])
def test_a_bad_amount_is_refused_and_changes_nothing(cast, amount):
    with pytest.raises(Invalid):
        hurt(cast, cast.driver, amount)
    assert (seen(cast.gm, cast.driver).hit_points, log_of(cast.gm)) == (16, [])


def test_an_undo_is_a_new_entry_and_works_once(cast):
    wound = hurt(cast, cast.driver, 7)
    void(by=cast.gm, entry_id=wound.id)
    assert seen(cast.ana, cast.driver).hit_points == 16
    assert [(each.kind, each.void) for each in log_of(cast.ana)] == [
        ("damage", True),
        ("void", False),
    ]
    with pytest.raises(Conflict):
        void(by=cast.gm, entry_id=wound.id)


def test_undoing_an_old_wound_replays_what_came_after(cast):
    first = hurt(cast, cast.driver, 10)
    cure = heal(cast, cast.driver, 6)
    hurt(cast, cast.driver, 3)
    void(by=cast.gm, entry_id=first.id)
    assert seen(cast.ana, cast.driver).hit_points == 13
    void(by=cast.gm, entry_id=cure.id)
    assert seen(cast.ana, cast.driver).hit_points == 13


def test_players_see_an_npcs_hit_points_only_once_the_gm_shows_them(cast):
    wounds.set_figures(by=cast.gm, npc_id=cast.sentry.id, maximum=737, movement=6)
    hurt(cast, cast.sentry, 4)
    told = Api(cast.ana).get("rolls").json()["items"][0]
    assert (told["amount"], "hit_points" in told) == (4, False)
    assert "/737" not in table_of(cast.ana)
    assert last_story(cast.gm).lines == ("Had 737 hit points, and now has 733.",)
    wounds.show_hit_points(by=cast.gm, npc_id=cast.sentry.id, shown=True)
    assert "<b>733</b>/737" in table_of(cast.ana)
    assert roster_of(cast.campaign.id)[cast.sentry.id].movement == 6


def test_hit_points_are_a_house_rule_in_vingador_negro(cast):
    hurt(cast, cast.driver, 1)
    assert last_story(cast.ana).marks == ()


def test_hit_points_are_mhanans_own_rule(mhanan):
    hurt(mhanan, mhanan.driver, 1)
    assert last_story(mhanan.ana).marks == ()


def test_when_a_mission_closes_the_fight_and_the_scene_end_and_the_squad_recovers(borrower):
    cast, mission = borrower, start_mission(by=borrower.gm, name="The bridge")
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    sight.set_condition(by=cast.gm, condition="fog")
    for name, hidden in (("Gate", False), ("Next week's safe", True)):
        props.make_prop(by=cast.gm, design=props.Design(name=name, dno=5), hidden=hidden)
    wound = hurt(cast, cast.driver, 7)
    hurt(cast, cast.sentry, 7)
    close_mission(by=cast.gm, mission_id=mission.id)
    after = battle(cast.gm)
    assert (after.order, after.condition) == ((), "normal")
    assert [prop.name for prop in after.props] == ["Next week's safe"]
    assert [after.wounds[each.id].hit_points for each in (cast.driver, cast.sentry)] == [16, 5]
    with pytest.raises(Conflict, match="nothing left to undo"):
        void(by=cast.gm, entry_id=wound.id)


def test_a_revealed_wound_keeps_a_hidden_npcs_name_and_hit_points(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    reveal(by=cast.gm, entry_id=hurt(cast, sniper, 4).id)
    story = last_story(cast.ana)
    assert (story.title, story.verdict, story.lines) == ("Revealed: Damage", "Someone takes 4", ())


def test_a_campaign_is_erased_with_its_fight(borrower):
    cast = borrower
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    attack(cast, cast.sentry, cast.driver, dice=[HIGH, LOW])
    hurt(cast, cast.driver, 16)
    dying.roll_dying(by=cast.ana, character_id=cast.driver.id)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=5))
    props.strike_prop(by=cast.gm, prop_id=door.id, strike=props.Strike(amount="2"))
    acting.attack_with(
        by=cast.gm, character_id=cast.sentry.id, aim=acting.Aim(target_ids=[door.id])
    )
    Blast.objects.create(attack=Attack.objects.first())
    models = list(apps.get_app_config("combat").get_models())
    assert all(model.objects.exists() for model in models)
    cast.campaign.delete()
    assert not any(model.objects.exists() for model in models)


def test_damage_by_a_plain_number_names_its_victim_in_the_api(cast):
    hurt(cast, cast.driver, 3)
    (side,) = Api(cast.bia).get("rolls").json()["items"][0]["sides"]
    assert (side["character"], side["dice"], side["total"]) == (str(cast.driver.id), [], 3)
