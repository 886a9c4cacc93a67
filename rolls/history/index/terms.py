"""What an entry can be found by. Terms come from a `Seen`, so they hold nothing that it hides."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

from django.conf import settings
from django.utils import translation

from campaigns.lib.text import fold
from rolls.checks.kinds.game_test import GameTest
from rolls.checks.kinds.roll import Roll, SideFacts, Who
from rolls.combat.kinds.death import Death
from rolls.combat.kinds.effect import Effect
from rolls.combat.kinds.fight import FightEvent, Initiative
from rolls.combat.kinds.harm import Damage
from rolls.display.storytelling import summary_of
from rolls.history.luck import MILLION, tries_in
from rolls.log.gate import REVEAL
from rolls.log.kind import Seen
from rolls.log.summary import Summary
from rolls.obstacles.kinds.post import ShownAsPost

WORD_LIMIT = 40
# Every time zone's midnight falls on a quarter of an hour.
QUARTER_SECONDS = 15 * 60
QUARTERS_A_DAY = 96

KNOWN, AT_AN_OBSTACLE, UPSET = "known", "obstacle", "upset:"
# What recaps and chronicles are made of: posts in character, and rolls that stand.
SAID, NARRATED, TOLD, FIGHTING = "said", "narrated", "told", "fighting"
NUMBERED = "numbered"  # written in a scene, for the whole table
VOID, MARGINAL, NATURALS = "void", "marginal", {18: "natural_18", 3: "natural_3"}

_WORD = re.compile(r"[^\W_]+|\S")


def words_in(text: str) -> list[str]:
    """Returns a text's words without accents or case. Each symbol is a word of its own."""
    return [word[:WORD_LIMIT] for word in _WORD.findall(fold(text))]


def pattern_for(word: str) -> re.Pattern[str]:
    """Finds a symbol, or the start of a word, in a folded text that is not in the index."""
    # With the letters first, the search skips straight to the places that have them.
    return re.compile(rf"{word}(?<![^\W_]{word})" if word.isalnum() else re.escape(word))


def term(kind: str, *values: object) -> str:
    return f"{kind}:{' '.join(map(str, values))}"


def quarter_of(moment: datetime) -> int:
    return int(moment.timestamp() // QUARTER_SECONDS)


def time_term(unit: str, number: int) -> str:
    return f"{unit}:{number:09d}"


def places_of(seen: Seen) -> list[str]:
    """Returns the terms of where and when an entry happened, which all its readers share."""
    quarter = quarter_of(seen.at)
    return [
        term("mission", seen.mission_id),
        term("session", seen.session_id),
        term("round", seen.round),
        time_term("quarter", quarter),
        time_term("day", quarter // QUARTERS_A_DAY),
    ]


def terms_of(seen: Seen, told: Summary | None = None) -> set[str]:
    """Returns the terms that find an entry, or none for a reveal. `told` serves every language."""
    if seen.kind == REVEAL:
        return set()
    content = seen.content
    found = {KNOWN, *_word_terms(seen.reveal.note if seen.reveal else "")}
    found.update(_in_the_story(seen))
    for card in [told] if told else _in_every_language(seen):
        found.update(*map(_word_terms, (card.title, card.verdict, *card.marks)))
    for facts in content.walk():
        for text in facts.searched_texts():
            found.update(_word_terms(text))
        if isinstance(facts, Who):
            found.update(_who_and_what(facts))
        if isinstance(facts, SideFacts) and facts.critical_mark and not seen.void:
            found.update(_whose_natural(NATURALS[facts.critical_mark], facts))
    found.update(term("outcome", outcome) for outcome in _outcomes(seen) if outcome)
    if isinstance(content, GameTest) and content.obstacle_id and not seen.void:
        found.add(AT_AN_OBSTACLE)
    if chance := upset_in(seen):
        found.add(f"{UPSET}{chance:0{len(str(MILLION))}d}")
    return found


def upset_in(seen: Seen) -> int | None:
    """Returns the chance of a success that a player's character had, if the GM let it stand."""
    test = seen.content
    if seen.void or not isinstance(test, GameTest) or test.as_ruled(seen).outcome != test.outcome:
        return None
    return next((each.chance for each in tries_in(seen) if each.won and not each.side.npc), None)


def _in_every_language(seen: Seen) -> Iterator[Summary]:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            told = summary_of(seen)
        yield told


def _in_the_story(seen: Seen) -> Iterator[str]:
    content = seen.content
    if content.scene:
        yield term("scene", content.scene)
        if seen.number:
            yield NUMBERED
    if isinstance(content, ShownAsPost):
        if speaker := content.speaker_id():
            yield term("character", speaker)
        if content.spoken_as() != "out_of_character" and not content.is_withdrawn(seen):
            yield SAID
            if content.spoken_as() == "narration" and content.addressees() is None:
                yield NARRATED
    elif isinstance(content, Roll) and not seen.void:
        yield TOLD
        is_attack = isinstance(content, GameTest) and content.target
        is_end = isinstance(content, FightEvent) and content.event == "ended"
        is_wound = isinstance(content, Effect) and any(s.is_a_wound for s in content.shifts)
        if is_attack or is_end or is_wound or isinstance(content, Initiative | Damage | Death):
            yield FIGHTING


def _whose_natural(natural: str, side: SideFacts) -> list[str]:
    character, skill = side.character or "", side.skill or ""
    return [term(natural, *pair) for pair in ((character, skill), (character, ""), ("", skill))]


def _outcomes(seen: Seen) -> Iterator[str | None]:
    roll = seen.content
    if seen.void:
        yield VOID
    if isinstance(roll, GameTest):
        roll = roll.as_ruled(seen)
        yield MARGINAL if roll.marginal else None
    if isinstance(roll, Roll):
        yield roll.outcome
        yield from (
            NATURALS[s.critical_mark] for s in roll.sides if s.critical_mark and not seen.void
        )


def _who_and_what(who: Who) -> list[str]:
    character, skill = who.character, who.skill if isinstance(who, SideFacts) else None
    found = [term("character", character)] if character else []
    if skill:
        found.append(term("skill", skill))
    return [*found, term("use", character, skill)] if character and skill else found


@lru_cache(maxsize=1024)
def _word_terms(text: str) -> tuple[str, ...]:
    return tuple(term("word", word) for word in words_in(text))
