"""A game as the form shows it, in one language.

Each row has a `path`, which starts the names of its fields and ends in the row's place in the game
that the form was opened on. That is how `reading` keeps what the form does not show.
"""

import re
from collections.abc import Mapping
from typing import Any

from campaigns.games.formulas import Formula
from campaigns.games.formulas.tree import Name
from campaigns.games.game import PLAIN_WORDS, Game, Test
from campaigns.games.texts import Text, Word
from rolls.game_form.conditions import FORMULA, choice_for

Shown = dict[str, Any]

_IN_PORTUGUESE = {"level": "nível", "difficulty": "dificuldade"}


def text_of(text: Text | None, language: str) -> str:
    return text.in_language(language) if text else ""


def dice_of(source: str, language: str) -> str:
    """A formula with `level` and `difficulty` in the reader's language."""
    if not language.startswith("pt"):
        return source
    return re.sub(r"\b(level|difficulty)\b", lambda found: _IN_PORTUGUESE[found[0]], source)


def dice_from(typed: str) -> str:
    typed = re.sub(r"(?i)\bn[íi]vel\b", "level", typed)
    return re.sub(r"(?i)\bdificuldade\b", "difficulty", typed)


def with_names(source: str, formula: Formula, names: Mapping[str, str]) -> str:
    """`source`, with each skill that has a key in `names` written that way."""
    found = [node for node in formula.nodes if isinstance(node, Name) and node.key in names]
    for node in sorted(found, key=lambda node: -node.index):
        source = source[: node.index] + names[node.key] + source[node.index + len(node.typed) :]
    return source


def sheet_formula_of(game: Game, source: str | None, language: str) -> str:
    if not source:
        return ""
    names = {key: skill.name.in_language(language) for key, skill in game.skills.items()}
    return with_names(source, game.formula(source), names | {"level": dice_of("level", language)})


def gender_of(word: Word | None) -> str:
    """Empty where the ending gives it, so that it follows a word typed in its place."""
    if not word or word.is_feminine == Word(pt=word.pt, en=word.en).is_feminine:
        return ""
    return word.gender or ""


def shown(game: Game, language: str) -> Shown:
    sheet = game.sheet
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
        "sheet": sheet,
        "costs": " ".join(map(str, sheet.costs)),
        "hit_points": sheet_formula_of(game, sheet.hit_points, language),
        "initiative": sheet_formula_of(game, sheet.initiative, language),
        "groups": [
            {
                "path": f"groups.{n}",
                "name": text_of(group.name, language),
                "players_add": group.players_add,
                "skills": [
                    {"path": f"groups.{n}.skills.{m}", "name": text_of(skill.name, language)}
                    for m, skill in enumerate(group.skills)
                ],
            }
            for n, group in enumerate(game.groups)
        ],
        "tests": [_test(f"tests.{n}", test, language) for n, test in enumerate(game.tests)],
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


def _test(path: str, test: Test, language: str) -> Shown:
    outcomes = []
    for n, line in enumerate(test.outcomes):
        choice, number = choice_for(line.when)
        outcomes.append(
            {
                "path": f"{path}.outcomes.{n}",
                "name": text_of(test.outcome_names[line.key], language),
                "choice": choice,
                "number": number,
                "when": line.when if choice == FORMULA else "",
                "then": line.then,
            }
        )
    return {
        "path": path,
        "name": text_of(test.name, language),
        "is_opposed": test.is_opposed,
        "own": dice_of(test.own, language),
        "other": dice_of(test.other, language),
        "difficulties": test.difficulties,
        "criticals": test.criticals,
        "outcomes": outcomes,
    }


def new_rows(language: str) -> Shown:
    """What the page's script copies. It replaces `ROW` with a path of its own."""
    row = {"path": "ROW", "number": None}
    outcomes = [
        {"path": "ROW.outcomes.a", "choice": "reaches", "then": "past"},
        {"path": "ROW.outcomes.b", "choice": "otherwise", "then": "trying"},
    ]
    sides = {"own": dice_of("2d6 + level", language), "other": dice_of("difficulty", language)}
    return {
        "row": row | {"choice": "beats_by", "number": 3, "then": "past"},
        "group": row | {"skills": [{"path": "ROW.skills.a"}]},
        "test": row | sides | {"difficulties": (5, 12), "outcomes": outcomes},
        "section": row | {"paragraphs": [{"path": "ROW.paragraphs.a"}]},
    }
