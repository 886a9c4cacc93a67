"""A game as the form shows it, in one language.

Each row has a `path`, which starts the names of its fields and ends in the row's place in the game
that the form was opened on. That is how `reading` keeps what the form does not show.
"""

from collections.abc import Iterable
from typing import Any

from campaigns.games import names
from campaigns.games.deciding import side_formula
from campaigns.games.game import PLAIN_WORDS, Game, Line, Test
from campaigns.games.skills import Group
from campaigns.games.sums import Ends, ends_of
from campaigns.games.texts import Keyed, Text, Word
from rolls.game_form.conditions import FORMULA, choice_for
from rolls.game_form.parts import BASE, COSTS, KINDS, OF_THE_SHEET, OPTIONS, OWN_COSTS, Kind
from rolls.game_form.slots import Slot
from rolls.game_form.spelling import Formulas, Spelling, built_in

Shown = dict[str, Any]

_USUAL_DICE = (
    *("1d20 + {level}", "2d6 + {level}", "3d6 + {level}", "2d20kh1 + {level}", "4dF + {level}"),
    *("1d100", "({level})d6>=4", "({level})d10>=8", "({level})d6kh1"),
)


def text_of(text: Text | None, language: str) -> str:
    return text.in_language(language) if text else ""


def gender_of(word: Word | None) -> str:
    """Returns a word's gender, or "" if its ending gives it, so that a new word gets its own."""
    if not word or word.is_feminine == Word(pt=word.pt, en=word.en).is_feminine:
        return ""
    return word.gender or ""


def shown(game: Game, language: str) -> Shown:
    spelling = Spelling(game, language)
    return {
        "name": text_of(game.name, language),
        "summary": text_of(game.summary, language),
        "credit": text_of(game.credit, language),
        "words": [
            {
                "path": f"words.{key}",
                "plain": text_of(plain, language),
                "name": text_of(game.words.get(key), language),
                "gender": gender_of(game.words.get(key)),
            }
            for key, plain in PLAIN_WORDS.items()
        ],
        "sheet": game.sheet,
        "costs": _slot(COSTS, game.sheet, spelling),
        "formulas": _slots(OF_THE_SHEET, game.sheet, spelling),
        "groups": [_group(f"groups.{n}", group, spelling) for n, group in enumerate(game.groups)],
        "lists": [_list(kind, kind.key, getattr(game, kind.key), spelling) for kind in KINDS],
        "tests": [_test(f"tests.{n}", test, spelling) for n, test in enumerate(game.tests)],
        "rules": [
            {
                "path": f"rules.{n}",
                "name": text_of(section.title, language),
                "paragraphs": [
                    {
                        "path": f"rules.{n}.paragraphs.{m}",
                        "case": text_of(paragraph.case, language),
                        "text": text_of(paragraph.text, language),
                    }
                    for m, paragraph in enumerate(section.paragraphs)
                ],
            }
            for n, section in enumerate(game.rules)
        ],
        "has_builds": bool(game.builds),
        "has_armoury": bool(game.armoury),
    }


def _slot(slot: Slot, part: Any, spelling: Spelling) -> Shown:
    return {"slot": slot, "value": slot.shown(getattr(part, slot.key, None), spelling)}


def _slots(slots: Iterable[Slot], part: Any, spelling: Spelling) -> list[Shown]:
    return [_slot(slot, part, spelling) for slot in slots]


def _group(path: str, group: Group, spelling: Spelling) -> Shown:
    return {
        "path": path,
        "name": text_of(group.name, spelling.language),
        "group": group,
        "costs": _slot(OWN_COSTS, group, spelling),
        "rests": any(skill.base for skill in group.skills),
        "skills": [
            {
                "path": f"{path}.skills.{n}",
                "name": text_of(skill.name, spelling.language),
                "base": BASE.shown(skill.base, spelling),
            }
            for n, skill in enumerate(group.skills)
        ],
    }


def _list(kind: Kind, path: str, parts: Iterable[Keyed], spelling: Spelling) -> Shown:
    rows = [_part(kind, f"{path}.{n}", part, spelling) for n, part in enumerate(parts)]
    return {"kind": kind, "path": path, "rows": rows}


def _part(kind: Kind, path: str, part: Keyed | None, spelling: Spelling) -> Shown:
    """Returns the form's row for a part or, with no `part`, an empty row."""
    row = {
        "path": path,
        "kind": kind,
        "name": text_of(part.name if part else None, spelling.language),
        "slots": _slots(kind.slots, part, spelling),
    }
    if held := kind.holds:
        row["list"] = _list(held, f"{path}.{held.key}", getattr(part, held.key, ()), spelling)
    return row


def ends_in(test: Test) -> Ends | None:
    return ends_of(side_formula(test.own, test.sheet_names))


def choice_of(game: Game, test: Test, line: Line) -> tuple[str, int | None]:
    """Returns the line's entry in the list of conditions, in whichever language it was written."""
    keys = Formulas(game, {key: key for key in names.SPELLINGS})
    return choice_for(keys.of_an_outcome(line.when, test), ends_in(test))


def _test(path: str, test: Test, spelling: Spelling) -> Shown:
    language, outcomes = spelling.language, []
    for n, line in enumerate(test.outcomes):
        choice, number = choice_of(spelling.game, test, line)
        outcomes.append(
            {
                "path": f"{path}.outcomes.{n}",
                "name": text_of(test.outcome_names[line.key], language),
                "choice": choice,
                "number": number,
                "when": spelling.of_an_outcome(line.when, test) if choice == FORMULA else "",
                "then": line.then,
            }
        )
    return {
        "path": path,
        "name": text_of(test.name, language),
        "is_opposed": test.is_opposed,
        "own": spelling.of_a_side(test.own, test),
        "other": spelling.of_a_side(test.other, test),
        "difficulties": test.difficulties,
        "modifiers": test.modifiers,
        "criticals": test.criticals,
        "noticed": _noticed(test),
        "outcomes": outcomes,
        "switches": [
            {
                "path": f"{path}.options.{n}",
                "name": text_of(switch.name, language),
                "own": spelling.of_a_side(switch.own, test),
            }
            for n, switch in enumerate(test.options.values())
        ],
    }


def _noticed(test: Test) -> str:
    """Says which end of the dice is best, or `stated` if the criticals are other sums."""
    if not test.criticals:
        return ""
    sums, ends = (test.criticals.best, test.criticals.worst), ends_in(test)
    return "least" if sums == ends else "most" if sums[::-1] == ends else "stated"


def new_rows(game: Game, language: str) -> Shown:
    """Returns the empty rows that the page's script copies, putting its own path for `ROW`."""
    row, spelling = {"path": "ROW", "number": None}, Spelling(game, language)
    outcomes = [
        {"path": "ROW.outcomes.a", "choice": "reaches", "then": "past"},
        {"path": "ROW.outcomes.b", "choice": "otherwise", "then": "trying"},
    ]
    sides = {
        "own": f"2d6 + {built_in('level', language)}",
        "other": built_in("difficulty", language),
    }
    return {
        "row": row | {"choice": "beats_by", "number": 3, "then": "past"},
        "group": row
        | {"skills": [{"path": "ROW.skills.a"}], "costs": _slot(OWN_COSTS, None, spelling)},
        "test": row | sides | {"difficulties": (5, 12), "outcomes": outcomes},
        "section": row | {"paragraphs": [{"path": "ROW.paragraphs.a"}]},
        "parts": [_part(kind, "ROW", None, spelling) for kind in (*KINDS, OPTIONS)],
    }


def offers(language: str) -> dict[str, list[str]]:
    """Returns the built-in names that the page's script suggests in each sort of formula."""

    def written(*keys: str) -> list[str]:
        return [built_in(key, language) for key in keys]

    return {
        "level": written("level"),
        "pools": written(names.HIT_POINTS),
        "side": written("level", "difficulty", "base"),
        "outcome": written(*dict.fromkeys(names.OF_AN_OUTCOME.values()), "passive"),
        "dice": [dice.format(level=built_in("level", language)) for dice in _USUAL_DICE],
    }
