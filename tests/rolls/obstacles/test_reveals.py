"""A revealed roll is the roll, and a ruling leaves the table as the dice would have."""

import pytest

from campaigns.live.tickets import Recipient
from characters.points.missions import close_mission, start_mission
from rolls.display import feed
from rolls.display.drawing import draw
from rolls.display.storytelling import summary_of
from rolls.history.recap import Recap
from rolls.history.statistics import Statistics
from rolls.obstacles import obstacles, rulings
from rolls.obstacles.attempts import progress_at
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import table_of, url
from tests.rolls.history.saga import found, ids, rolled, visit
from tests.rolls.play import BEST, LOW, WORST, ask, dice, log_of, marsh, on_the_table, try_it


def secret_18(cast, name=""):
    with dice(BEST, LOW):
        return ask(cast, marsh(visibility="secret"), cast.driver, name=name).entries[0]


@pytest.mark.parametrize("order", ["reveal void", "void reveal"])
def test_a_revealed_18_that_is_voided_is_void_wherever_a_player_meets_it(cast, order):
    mission = start_mission(by=cast.gm, name="Ponte")
    entry = secret_18(cast)
    made = {r: rulings.apply(by=cast.gm, entry_id=entry.id, ruling=r) for r in order.split()}
    for each in (entry, made["reveal"]):
        assert Api(cast.bia).get(f"rolls/{each.id}").json()["void"]
        assert " void" in visit(cast, cast.bia, "entry", each.id).text
        assert "Voided" in visit(cast, cast.bia, "copy_entry", each.id).text
    assert Recap(cast.bia, mission, None).criticals == []


def test_a_ruling_on_a_revealed_roll_names_it_and_reaches_its_card(cast):
    entry = secret_18(cast)
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="failure")
    reveal, ruling = map(summary_of, log_of(cast.bia))
    assert (reveal.verdict, ruling.title) == ("Failure", "Ruling on #1 (Conceição)")


@pytest.mark.parametrize("visibility", ["secret", "blind", "private"])
def test_a_revealed_roll_has_one_card_and_one_row(cast, visibility):
    entry = rolled(cast.gm, cast.driver, BEST, LOW, visibility=visibility)
    found(cast.bia, skill="pilotagem")  # It is in the index before it is revealed.
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    for seat in (cast.gm, cast.ana, cast.bia):
        assert table_of(seat).count("<article") == 1
        assert visit(cast, seat, "log").text.count('id="entry-') == 1
        assert len(visit(cast, seat, "csv").getvalue().splitlines()) == 2
        assert found(seat, skill="pilotagem") == ids(entry)
        assert [each.throws for each in Statistics(seat).curves() if each.id != "-"][:1] == [1]
    screen = Recipient(cast.bia.viewer, "html", "en", "UTC")
    frame = feed.read_after(cast.campaign.id, 1, [screen]).frames[screen].decode()
    assert (frame.count("<article"), f"entry-{entry.id}" in frame) == (1, True)


def test_a_roll_revealed_in_the_next_mission_stays_in_its_own(cast):
    first = start_mission(by=cast.gm, name="Ponte")
    entry = secret_18(cast, "The ambush")
    close_mission(by=cast.gm, mission_id=first.id)
    second = start_mission(by=cast.gm, name="Colina")
    assert Api(cast.bia).get(f"rolls/{entry.id}").status_code == 404
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    assert [each.name for each in Recap(cast.bia, first, None).obstacles] == ["The ambush"]
    assert [found(cast.bia, mission=each.id) for each in (first, second)] == [ids(entry), []]


def test_the_gm_sees_a_secret_obstacles_name_before_publishing_it(cast):
    secret_18(cast)
    named = secret_18(cast, "The ambush")
    assert ['value="reveal"' in draw(seen) for seen in log_of(cast.gm)] == [True, False]
    dialog = signed_in(cast.gm).get(url(cast, "table:rule", named.id) + "?reveal")
    assert "Everyone will see this" in dialog.text and "The ambush" in dialog.text
    assert log_of(cast.bia) == []


def test_an_overrule_to_tie_passes_where_a_tie_passes(cast):
    bog = on_the_table(cast, marsh(marginal=True))
    entry = try_it(cast.ana, bog, cast.driver, WORST, LOW)
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="tie")
    assert summary_of(log_of(cast.ana)[0]).verdict == "Marginal success"
    assert progress_at(bog.id, cast.driver.id).standing == "past"


def test_the_squads_lock_goes_with_the_last_catastrophe_behind_it(cast):
    bog, locked = on_the_table(cast, marsh()), []
    entries = [try_it(cast.gm, bog, each, WORST, LOW) for each in (cast.driver, cast.scout)]
    obstacles.extend_lock(by=cast.gm, obstacle_id=bog.id)
    for entry in entries:
        rulings.void(by=cast.gm, entry_id=entry.id)
        bog.refresh_from_db()
        locked.append(bog.locked_for_all)
    assert locked == [True, False]
