import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.utils import timezone, translation

from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.display.drawing import draw
from rolls.display.storytelling import summary_of
from tests.releases.narration import narrate
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST, log_of, marsh, sneaking_past

NOT_SEEN = "No progress, but Tião is not seen. The GM may allow another try."
DRAWN_OFF = "Tião gets past, and Sentinela is drawn off."


def told(cast, character, terms, *throws, to=None):
    roll(by=cast.gm, character_id=character.id, terms=terms, dice=throws)
    return summary_of(log_of(to or cast.bia)[-1])


@pytest.mark.parametrize(
    ("scout", "sentry", "if_unaware", "if_searching"),
    [
        (MIDDLE, MIDDLE, "Tião gets past.", None),
        ((2, 2, 2), (4, 4, 4), NOT_SEEN, "Neither gains the advantage, and the contest is over."),
        (LOW, HIGH, NOT_SEEN, "Sentinela discovers Tião."),
        (BEST, HIGH, DRAWN_OFF, None),
        (WORST, LOW, "Tião gives the position away.", None),
        (HIGH, BEST, "Sentinela detects Tião.", None),
        (LOW, WORST, "Sentinela leaves the post.", None),
    ],
)
def test_the_screen_says_what_it_means_for_the_infiltrator(
    cast, scout, sentry, if_unaware, if_searching
):
    for passive, meaning in ((True, if_unaware), (False, if_searching or if_unaware)):
        terms = sneaking_past(cast.sentry, bonus=2, passive=passive)
        assert told(cast, cast.scout, terms, scout, sentry).lines == (meaning,)


def test_the_sum_is_written_out_for_both_sides(cast):
    story = told(cast, cast.driver, marsh(), (6, 5, 1), MIDDLE)
    assert [side.arithmetic for side in story.sides] == ["12 + 4 = 16", "10 + 3 = 13"]
    assert (story.verdict, story.marks) == ("Success", ("Physical dice", "gm rolled for Conceição"))


def test_a_player_reads_the_same_roll_in_portuguese(cast):
    with translation.override("pt-br"):
        story = told(cast, cast.driver, marsh(), BEST, MIDDLE)
    assert (story.verdict, story.sides[0].skill, story.is_event) == (
        "Acerto crítico",
        "Pilotagem",
        True,
    )


def test_a_winner_by_critical_is_the_winner_in_word_and_colour_on_either_side(cast):
    as_agent = told(cast, cast.driver, sneaking_past(cast.sentry, reactor_bonus=5), BEST, HIGH)
    assert (as_agent.verdict, as_agent.tone, as_agent.sides[0].won) == (
        "Conceição wins",
        "good",
        True,
    )

    threat = Terms(test="contest", skill="atencao", bonus=5, reactor_id=cast.driver.id)
    as_reactor = told(cast, cast.sentry, threat, HIGH, BEST)
    assert (as_reactor.verdict, as_reactor.tone) == ("Conceição wins", "good")
    assert [side.won for side in as_reactor.sides] == [False, True]


def test_what_people_type_stays_text(cast):
    narrate(by=cast.gm, note="<script>alert(1)</script> {{ 1 }}")
    html = draw(log_of(cast.ana)[-1])
    assert "&lt;script&gt;alert(1)&lt;/script&gt; {{ 1 }}" in html


def test_an_entrys_time_is_in_its_viewers_zone_and_language(cast):
    narrate(by=cast.gm, note="Dawn.")
    entry = replace(log_of(cast.ana)[-1], at=datetime(2026, 2, 1, 1, 30, tzinfo=UTC))

    def time_in(zone, language):
        with timezone.override(zone), translation.override(language):
            return re.search(">([^<]+)</time>", draw(entry))[1]

    # Both zones are called CST.
    assert time_in("America/Chicago", "en") == "31 Jan 19:30"
    assert time_in("Asia/Shanghai", "en") == "1 Feb 09:30"
    assert time_in("Asia/Shanghai", "pt-br") == "1 fev 09:30"
