import pytest
from django.http import Http404

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from rolls.checks.rolling import roll
from rolls.display.payloads import entry_json
from rolls.display.storytelling import summary_of
from rolls.obstacles import rulings
from tests.cast import make_character
from tests.releases.narration import narrate
from tests.rolls.play import HIGH, LOW, WORST, log_of, marsh, on_the_table, sneaking_past, try_it
from tests.seeing import obstacle_cards


def rolled(cast, terms, *throws, note=""):
    return roll(by=cast.gm, character_id=cast.driver.id, terms=terms, dice=throws, note=note)


def test_an_overruled_roll_keeps_its_dice_and_moves_the_obstacle(cast):
    bog = on_the_table(cast, marsh())
    entry = try_it(cast.ana, bog, cast.driver, WORST, LOW)
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="success", note="The ground froze.")
    original, ruling = log_of(cast.bia)
    assert (original.facts["outcome"], summary_of(original).verdict) == ("catastrophe", "Success")
    assert "The dice said: Catastrophe." in summary_of(original).lines[-1]
    assert (summary_of(ruling).title, summary_of(ruling).quote) == (
        "Ruling on #1 (Conceição)",
        "The ground froze.",
    )
    assert obstacle_cards(cast.ana)[0].rows[0].progress.standing == "past"


def test_a_voided_attempt_frees_its_round_and_takes_no_more_rulings(cast):
    bog = on_the_table(cast, marsh())
    entry = try_it(cast.ana, bog, cast.driver, WORST, LOW)
    rulings.void(by=cast.gm, entry_id=entry.id)
    assert log_of(cast.bia)[0].void
    try_it(cast.ana, bog, cast.driver, HIGH, LOW)
    with pytest.raises(Conflict, match="was voided"):
        rulings.void(by=cast.gm, entry_id=entry.id)


def test_revealing_a_secret_roll_shows_its_dice_but_not_the_gms_note(cast):
    entry = rolled(cast, marsh(visibility="secret"), HIGH, LOW, note="She is the traitor.")
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    (reveal,) = log_of(cast.bia)
    assert (reveal.number, summary_of(reveal).verdict, summary_of(reveal).sides[0].total) == (
        1,
        "Success",
        21,
    )
    assert "traitor" not in str(entry_json(reveal))
    assert summary_of(log_of(cast.gm)[-1]).quote == "She is the traitor."
    with pytest.raises(Conflict, match="already see"):
        rulings.reveal(by=cast.gm, entry_id=entry.id)


def test_a_ruling_on_a_blind_roll_stays_untold_until_the_roll_is_revealed(cast):
    entry = rolled(cast, marsh(visibility="blind"), LOW, HIGH)
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="success")
    assert [summary_of(seen).verdict for seen in log_of(cast.ana)] == [
        "Only the GM sees the result"
    ]
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    assert [summary_of(seen).verdict for seen in log_of(cast.ana)] == ["Success", "Success"]


def test_a_hidden_npc_stays_nameless_through_a_ruling_and_a_reveal(cast):
    sniper = make_character(cast.campaign, "Sniper", {"atencao": 5}, hidden=True)
    entry = rolled(cast, sneaking_past(sniper), HIGH, LOW)
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="reactor")
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    everything = str([entry_json(seen) for seen in log_of(cast.ana)])
    assert "Sniper" not in everything
    assert str(sniper.id) not in everything
    assert {summary_of(seen).verdict for seen in log_of(cast.ana)} == {"Someone wins"}
    assert {summary_of(seen).verdict for seen in log_of(cast.gm)} == {"Sniper wins"}


def test_a_private_note_reaches_one_player_and_narration_the_table(cast):
    narrate(by=cast.gm, note="You hear a click.", to_id=cast.ana.id)
    narrate(by=cast.gm, note="It starts to rain.")
    assert [summary_of(seen).quote for seen in log_of(cast.ana)] == [
        "You hear a click.",
        "It starts to rain.",
    ]
    assert [summary_of(seen).quote for seen in log_of(cast.bia)] == ["It starts to rain."]


def test_only_the_gm_rules_and_only_within_the_test(cast):
    public, secret = (rolled(cast, marsh(visibility=v), HIGH, LOW) for v in ("public", "secret"))
    with pytest.raises(Forbidden):
        rulings.void(by=cast.ana, entry_id=public.id)
    with pytest.raises(Http404):
        rulings.void(by=cast.ana, entry_id=secret.id)
    with pytest.raises(Invalid, match="this test's outcomes"):
        rulings.overrule(by=cast.gm, entry_id=public.id, outcome="agent")
    with pytest.raises(Invalid, match="Only a tie"):
        rulings.decide_marginal(by=cast.gm, entry_id=public.id, granted=True)
