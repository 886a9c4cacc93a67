"""A game's rules as its page tells them, with the campaign's house rules in their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import groupby

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.game import Paragraph
from campaigns.games.names import OF_AN_OUTCOME, SPELLINGS
from campaigns.games.playing import Rule
from campaigns.games.sums import dice_in
from campaigns.group.founding import numbers_of
from campaigns.models import Campaign
from characters.sheets.vitality import formula_in_words, hit_points_in_words
from rolls.checks.wording import name_of_test
from rolls.rules.odds import chance_table

MOST_ROWS = 21
LEADS = range(-5, 6)


@dataclass(frozen=True)
class Passage:
    text: str
    standing: str = "rule"
    case: str = ""  # If set, the passage is a row of a table.


@dataclass(frozen=True)
class Chapter:
    title: str
    passages: list[Passage] = field(default_factory=list)
    shows: str | None = None

    def blocks(self) -> list[tuple[str, list[Passage]]]:
        """Groups the passages into tables, and runs of paragraphs with the same standing."""
        runs = groupby(self.passages, lambda each: "table" if each.case else each.standing)
        return [(kind, list(run)) for kind, run in runs]


def plays_with(campaign: Campaign) -> dict[str, str]:
    """Says which of dying, visibility and scenery are in force, each as `own` or `borrowed`."""
    borrowed = (r for r in ("dying", "visibility", "scenery") if getattr(campaign, f"borrows_{r}"))
    return {**dict.fromkeys(borrowed, "borrowed"), **dict.fromkeys(campaign.game.own_rules, "own")}


def chapters(campaign: Campaign) -> list[Chapter]:
    """Returns the rules' chapters. A game with no text is described from its tests and sheet."""
    in_force = plays_with(campaign)
    written = [
        Chapter(
            section.title.in_language(get_language()),
            [
                _passage(campaign, each)
                for each in section.paragraphs
                if each.unless not in in_force
            ],
            section.shows,
        )
        for section in campaign.game.rules
    ]
    texts = (each.text.en for section in campaign.game.rules for each in section.paragraphs)
    tells_the_sheet = not campaign.rules.sheet.uses_points or any("{points}" in t for t in texts)
    sheet = [] if written and tells_the_sheet else [Chapter(_("Sheets"), list(_sheet(campaign)))]
    if written:
        return written + sheet
    tests = [
        Chapter(name_of_test(rule), list(_test(rule))) for rule in campaign.rules.tests.values()
    ]
    return [*tests, Chapter(_("Odds"), shows="odds"), Chapter(_("Skills"), shows="skills"), *sheet]


def _passage(campaign: Campaign, paragraph: Paragraph) -> Passage:
    language, own = get_language(), numbers_of(campaign.game)
    filled = partial(paragraph.text.filled, language, dice=dice_in(campaign.game.tests[0]))
    text = filled(points=campaign.budget, cap=campaign.cap, award=campaign.award)
    is_changed = text != filled(points=own["budget"], **own)
    case = paragraph.case.in_language(language) if paragraph.case else ""
    return Passage(text, "house" if is_changed else paragraph.standing, case)


def _test(rule: Rule) -> Iterator[Passage]:
    test = rule.test
    message = _("You roll %(own)s against %(other)s. The first line that fits decides.")
    yield Passage(message % {"own": _spelt(test.own), "other": _spelt(test.other)})
    if test.difficulties:
        yield Passage(
            _("The difficulty goes from %(low)d to %(high)d.")
            % {"low": test.difficulties[0], "high": test.difficulties[1]}
        )
    thens = {
        "past": _("You get past."),
        "trying": _("You may try again next round."),
        "closed": _("That is the end of it."),
        "locked": _("No more tries in these circumstances."),
        "again": _("Both sides throw again."),
    }
    for line in test.outcomes:
        name = test.outcome_names[line.key].in_language(get_language())
        yield Passage(f"{name}. {thens[line.then]}", case=_spelt(line.when) or _("Otherwise"))


def _spelt(formula: str) -> str:
    words = {
        "level": _("level"),
        "difficulty": _("difficulty"),
        "passive": _("passive"),
        "own.total": _("your total"),
        "own.natural": _("your dice"),
        "own.highest": _("your highest die"),
        "own.lowest": _("your lowest die"),
        "own.level": _("level"),
        "other.total": _("their total"),
        "other.natural": _("their dice"),
        "other.highest": _("their highest die"),
        "other.lowest": _("their lowest die"),
        "other.level": _("their level"),
        "and": _("and"),
        "or": _("or"),
        "not": _("not"),
    } | {">=": "≥", "<=": "≤", "==": "=", "!=": "≠", "*": "×"}
    keys = {each: key for key, pair in SPELLINGS.items() for each in pair} | OF_AN_OUTCOME
    words |= {written: words[key] for written, key in keys.items() if key in words}
    return re.sub(r"[\w.]+|[<>=!]=|\*", lambda found: words.get(found[0], found[0]), formula)


def _sheet(campaign: Campaign) -> Iterator[Passage]:
    sheet, own = campaign.rules.sheet, numbers_of(campaign.game)
    levels = sheet.levels_up_to(campaign.cap)

    def told(message: str, name: str = "", **facts: object) -> Passage:
        is_changed = sheet.uses_points and name and getattr(campaign, name) != own[name]
        return Passage(message % facts, "house" if is_changed else "rule")

    message = _("Levels go from %(low)d to %(high)d, and start at %(start)d.")
    yield told(message, "cap", low=levels[0], high=levels[-1], start=sheet.start)
    if sheet.uses_points:
        costs = ", ".join(str(sheet.price(n) - sheet.price(n - 1)) for n in levels[1:])
        message = _("You have %(points)d points. Each level in turn costs: %(costs)s.")
        yield told(message, "budget", points=campaign.budget, costs=costs if sheet.costs else 1)
        message = _("Points for each survivor when a mission ends: %(award)d.")
        yield told(message, "award", award=campaign.award)
    yield told(_("Hit points: %(formula)s."), formula=hit_points_in_words(campaign))
    initiative = campaign.game.sheet.initiative
    formula = _spelt(formula_in_words(campaign, campaign.rules.initiative_source))
    text = _("Initiative: %(formula)s.") % {"formula": formula}
    yield Passage(text, "rule" if initiative else "house")


Row = tuple[int, list[Fraction | None]]


def _spread(levels: range) -> tuple[int, ...]:
    """Picks few enough levels for a table, from end to end: of 1 to 99, 1, 5, 10… 99."""
    ways = ({levels[0], *levels[-levels.start % n :: n], levels[-1]} for n in (1, 2, 5, 10, 20))
    return tuple(sorted(next(way for way in ways if len(way) <= MOST_ROWS)))


def odds_tables(campaign: Campaign) -> list[tuple[Rule, str, list[int], list[Row]]]:
    """Returns each test's table of odds: its name, its columns and a row for each level."""
    sheet = campaign.rules.sheet
    levels = sheet.levels_up_to(campaign.cap)
    middle = levels[len(levels) // 2]
    shown = _spread(levels)
    tables = []
    for rule in campaign.rules.tests.values():
        if rule.is_opposed:
            columns = [lead for lead in LEADS if middle + lead in sheet.levels_up_to(campaign.cap)]
            table = chance_table(rule, tuple(middle + lead for lead in columns), (middle,))
            rows = [(middle, [chance for (chance,) in table.values()])]
        else:
            columns = list(rule.usual_difficulties)
            table = chance_table(rule, shown, tuple(columns))
            rows = [(level, list(chances)) for level, chances in table.items()]
        tables.append((rule, name_of_test(rule), columns, rows))
    return tables
