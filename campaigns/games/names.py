"""The names that Quartel itself gives to formulas, in English and Portuguese.

Each table has the key for every way to write a name, as `formulas.parse` takes them.
"""

import re
from collections.abc import Iterable, Mapping

from campaigns.games.formulas import fold_name
from campaigns.games.formulas.tree import Name, Node

HIT_POINTS = "hit_points"  # the key of the pool that every game has

_MEASURES = {
    "total": "total",
    "natural": "natural",
    "highest": "maior",
    "lowest": "menor",
    "level": "nível",
}
_SIDES = {"own": ("own", "meu", "próprio"), "other": ("other", "alvo", "outro")}

# How each key is best written, in Portuguese and in English.
SPELLINGS: Mapping[str, tuple[str, str]] = {
    **{f"own.{key}": (twin, key) for key, twin in _MEASURES.items()},
    **{f"other.{key}": (f"alvo.{twin}", f"other.{key}") for key, twin in _MEASURES.items()},
    "other.total": ("alvo", "target"),
    "level": ("nível", "level"),
    "difficulty": ("dificuldade", "difficulty"),
    "base": ("base", "base"),
    HIT_POINTS: ("pontos de vida", "hit points"),
    "passive": ("passivo", "passive"),
    "and": ("e", "and"),
    "or": ("ou", "or"),
    "not": ("não", "not"),
}


def _ways_to_write(*keys: str) -> dict[str, str]:
    return {written: key for key in keys for written in SPELLINGS[key]}


LEVEL = _ways_to_write("level")
OF_HIT_POINTS = _ways_to_write(HIT_POINTS) | {"pv": HIT_POINTS}
OF_A_SIDE = _ways_to_write("level", "difficulty", "base")
OF_AN_OUTCOME = (
    {
        f"{prefix}.{written}": f"{side}.{key}"
        for side, prefixes in _SIDES.items()
        for prefix in prefixes
        for key, twin in _MEASURES.items()
        for written in (key, twin)
    }
    | _ways_to_write("own.total", "own.natural", "own.highest", "own.lowest", "other.total")
    | OF_A_SIDE
)
# Nothing in a game of format 2 can be called by one of these.
RESERVED = frozenset(map(fold_name, (*OF_AN_OUTCOME, *OF_HIT_POINTS, *SPELLINGS["passive"])))


def rewritten(source: str, nodes: Iterable[Node], spellings: Mapping[str, str]) -> str:
    """Rewrites each name among a formula's `nodes` as `spellings` spells its key."""
    named = {node.index: node for node in nodes if isinstance(node, Name)}
    for index, name in sorted(named.items(), reverse=True):
        typed = r"\s+".join(map(re.escape, name.typed.split()))
        rest = re.sub(typed, "", source[index:], count=1)
        source = source[:index] + spellings.get(name.key, name.typed) + rest
    return source
