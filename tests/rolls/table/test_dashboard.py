import pytest

from campaigns import game_sessions
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Role
from characters.points.deaths import record_death
from characters.points.missions import start_mission
from characters.rules.coverage import covers
from characters.sheets import npcs
from characters.sheets.state import roster_of
from rolls.checks.free import roll_free
from rolls.checks.terms import Terms, checked
from rolls.obstacles.board import board_of
from rolls.table.panels.squad import skill_rows
from tests.cast import make_cast, make_seat, signed_in
from tests.rolls.combat.skirmish import table_of, url
from tests.rolls.play import MIDDLE, ask, marsh, sneaking_past


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([2, 7, 0, 4], ["", "specialist", "", "backup"]),
        ([5, 5, 3], ["specialist", "specialist", ""]),
        ([0, 1], ["", "specialist"]),
        ([0, -1], ["", ""]),
    ],
)
def test_the_grid_marks_each_skills_specialist_and_backup(levels, expected):
    assert covers(levels) == expected


def test_the_grid_marks_the_skills_that_nobody_covers(cast):
    roster = roster_of(cast.campaign.id)
    groups, unknown = skill_rows(roster, roster.squad)
    shown = [row for _, rows in groups for row in rows]
    assert all(any(level for level, _ in row.cells) for row in shown)
    assert not any(level for row in unknown for level, _ in row.cells)
    assert {row.key for row in (*shown, *unknown) if row.is_uncovered} == {
        "investigacao",
        "criptografia",
        "persuasao",
        "intimidacao",
        "raciocinio",
        "carisma",
    }


def test_an_npc_is_a_common_man_but_for_one_number_and_defends_with_the_better_skill(cast):
    officer = npcs.create_npc(by=cast.gm, name="Officer", levels={"raciocinio": 4})
    terms = checked(cast.gm, Terms(test="contest", skill="persuasao", reactor_id=officer.id))
    assert (officer.level("frieza"), terms.reactor_skill) == (1, "raciocinio")


def test_a_copy_of_an_npc_has_its_levels_and_the_next_number(cast):
    second = npcs.duplicate_npc(by=cast.gm, npc_id=cast.sentry.id)
    third = npcs.duplicate_npc(by=cast.gm, npc_id=second.id)
    assert (second.name, third.name, third.level("atencao")) == ("Sentinela 2", "Sentinela 3", 3)


def test_players_know_of_an_npc_only_while_it_is_revealed(cast):
    npcs.set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=True)
    assert [len(board_of(seat).npcs) for seat in (cast.ana, cast.gm)] == [0, 1]
    npcs.set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=False)
    assert [npc.id for npc in board_of(cast.ana).npcs] == [cast.sentry.id]


def test_rolls_belong_to_the_open_game_session(cast):
    with pytest.raises(Invalid, match="Start a mission first"):
        game_sessions.open_session(by=cast.gm)
    start_mission(by=cast.gm, name="The bridge")
    session = game_sessions.open_session(by=cast.gm)
    assert roll_free(by=cast.ana, expression="1d6").session_id == session.id
    game_sessions.close_session(by=cast.gm)
    assert roll_free(by=cast.ana, expression="1d6").session_id is None
    assert game_sessions.open_session(by=cast.gm).number == 2


def test_a_second_gm_does_not_overwrite_the_firsts_notes(cast):
    start_mission(by=cast.gm, name="The bridge")
    session = game_sessions.open_session(by=cast.gm)
    saving = {"session_id": session.id, "version": game_sessions.notes_version(session)}
    game_sessions.write_notes(by=cast.gm, notes="The mayor lies.", **saving)
    with pytest.raises(Conflict, match="Someone else saved"):
        game_sessions.write_notes(
            by=make_seat(cast.campaign, "deputy", Role.GM), notes="x", **saving
        )


def test_the_gm_views_the_table_as_a_player_and_no_player_as_another(cast):
    roll_free(by=cast.gm, expression="1d6 ambush", visibility="secret")
    roll_free(by=cast.ana, expression="1d6 pickpocket", visibility="private")
    table = f"/c/{cast.campaign.id}/"
    as_ana, as_bia = (
        signed_in(cast.gm).get(table, {"as": s.id}).text for s in (cast.ana, cast.bia)
    )
    assert ("pickpocket" in as_ana, "pickpocket" in as_bia, "ambush" in as_ana) == (
        True,
        False,
        False,
    )
    for path in (table, table + "stream/"):
        assert signed_in(cast.bia).get(path, {"as": cast.ana.id}).status_code == 403


def test_the_rules_page_marks_house_rules_and_holds_the_campaigns_numbers(cast):
    cast.campaign.budget, cast.campaign.borrows_dying = 40, True
    cast.campaign.save()
    text = " ".join(signed_in(cast.ana).get(f"/c/{cast.campaign.id}/rules/").text.split())
    assert "House rule</span> You have 40 points." in text
    assert 'Dying <span class="tag warn">House rule' in text
    assert "Destroying scenery" not in text
    assert "54.6%" in text


def test_mhanans_own_rules_are_not_called_house_rules(db):
    cast = make_cast("mhanan", driver={}, scout={})
    assert "<h2>Dying</h2>" in signed_in(cast.ana).get(f"/c/{cast.campaign.id}/rules/").text


def test_a_tie_that_waits_names_its_roll_and_ends_with_its_character(cast):
    secret_test = marsh(skill="resistencia", visibility="secret")
    ask(cast, secret_test, cast.driver, roll_now=True, dice=[MIDDLE, MIDDLE])
    assert "Tie · Endurance · Secret" in table_of(cast.gm)
    record_death(by=cast.gm, character_id=cast.driver.id)
    assert board_of(cast.gm).ties == ()


def test_the_outcomes_of_a_contest_are_offered_by_name(cast):
    (entry,) = ask(cast, sneaking_past(cast.sentry), cast.scout, roll_now=True).entries
    dialog = signed_in(cast.gm).get(url(cast, "table:rule", entry.id)).text
    assert "<span>Tião wins</span>" in dialog and "<span>Sentinela wins</span>" in dialog
