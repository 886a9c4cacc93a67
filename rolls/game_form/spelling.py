"""A game's formulas as the form shows them, with every name in the GM's language."""

import re
from collections.abc import Iterable, Mapping

from campaigns.games import names
from campaigns.games.deciding import side_formula
from campaigns.games.formulas.tree import Name, Node, walk
from campaigns.games.game import Game, Test
from campaigns.games.scales import cost_formula
from campaigns.games.texts import Keyed
from campaigns.games.when import read_when

_JOINING = {
    written: key for key in ("and", "or", "not", "passive") for written in names.SPELLINGS[key]
}


def built_in(key: str, language: str) -> str:
    """Returns how one of Quartel's own names is written in a language."""
    return names.SPELLINGS[key][not language.startswith("pt")]


def named_parts(game: Game) -> dict[str, dict[str, Keyed]]:
    """Returns all that one part of a game can refer to, by kind and then by key."""
    switches = {
        key: Keyed(key=key, name=switch.name)
        for test in game.tests
        for key, switch in test.options.items()
    }
    lists: dict[str, Iterable[Keyed]] = {
        "skills": game.skills.values(),
        "values": game.values,
        "pools": (game.hit_points, *game.pools),
        "conditions": game.conditions,
        "powers": game.powers,
        "switches": switches.values(),
    }
    return {kind: {part.key: part for part in parts} for kind, parts in lists.items()}


class Formulas:
    """Reads each sort of formula of a game, and writes its names as `spellings` has their keys."""

    def __init__(self, game: Game, spellings: Mapping[str, str]) -> None:
        self.game, self.spellings = game, spellings

    def of_the_sheet(self, source: str | None) -> str:
        return self._rewritten(source, self.game.formula(source).nodes) if source else ""

    def of_a_side(self, source: str, test: Test) -> str:
        return self._rewritten(source, side_formula(source, test.sheet_names).nodes)

    def of_an_outcome(self, source: str, test: Test) -> str:
        operands = read_when(source, test.sheet_names).operands
        nodes = [node for operand in operands for node in walk(operand)]
        named = [node for node in nodes if isinstance(node, Name)]
        for word in re.finditer(rf"(?i)\b(?:{'|'.join(_JOINING)})\b", source):
            if not any(0 <= word.start() - name.index < len(name.typed) for name in named):
                nodes.append(Name(_JOINING[word[0].lower()], word[0], word.start()))
        return self._rewritten(source, nodes)

    def of_prices(self, costs: Iterable[int | str]) -> str:
        prices = [
            str(cost) if isinstance(cost, int) else self._rewritten(cost, cost_formula(cost).nodes)
            for cost in costs
        ]
        return (" " if all(price.isdigit() for price in prices) else "; ").join(prices)

    def _rewritten(self, source: str, nodes: Iterable[Node]) -> str:
        return names.rewritten(source, nodes, self.spellings)


class Spelling(Formulas):
    def __init__(self, game: Game, language: str) -> None:
        self.language = language
        self.names = {
            kind: {key: part.name.in_language(language) for key, part in parts.items()}
            for kind, parts in named_parts(game).items()
        }
        own = self.names["skills"] | self.names["values"] | self.names["pools"]
        own.pop(names.HIT_POINTS)
        super().__init__(game, {key: built_in(key, language) for key in names.SPELLINGS} | own)

    def name(self, kinds: Iterable[str], key: str) -> str:
        return next((self.names[kind][key] for kind in kinds if key in self.names[kind]), key)
