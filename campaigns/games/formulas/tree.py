"""A formula as values. Each prints in the one form that parses back to it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
FUDGE_FACES = range(-1, 2)


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Name:
    key: str
    typed: str = field(compare=False)
    index: int = field(compare=False)

    def __str__(self) -> str:
        return self.typed


@dataclass(frozen=True)
class Match:
    """A comparison, such as `>= 5`, that picks out faces of a die."""

    comparison: str
    number: int

    def __contains__(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)

    def __str__(self) -> str:
        return f"{self.comparison}{self.number}"


@dataclass(frozen=True)
class Reroll:
    match: Match
    once: bool

    def __str__(self) -> str:
        return ("ro" if self.once else "r") + str(self.match).removeprefix("=")


@dataclass(frozen=True)
class Selection:
    """Keeps or drops so many of the highest or lowest dice."""

    drops: bool
    lowest: bool
    count: int

    @property
    def keeps_lowest(self) -> bool:
        return self.lowest != self.drops

    def kept(self, thrown: int) -> int:
        return max(thrown - self.count, 0) if self.drops else min(self.count, thrown)

    def __str__(self) -> str:
        return f"{'d' if self.drops else 'k'}{'l' if self.lowest else 'h'}{self.count}"


@dataclass(frozen=True)
class Dice:
    count: "Node"
    faces: range
    index: int = field(compare=False)
    explodes: bool = False
    reroll: Reroll | None = None
    selection: Selection | None = None
    counts: Match | None = None

    @property
    def is_a_poor_count(self) -> bool:
        """Whether it counts a single die, or counts what every face or no face matches."""
        never_varies = len({self.worth(face) for face in self.faces}) == 1
        return bool(self.counts) and (self.count == Number(1) or never_varies)

    def worth(self, face: int) -> int:
        """Returns what a kept die adds to the total."""
        return int(face in self.counts) if self.counts else face

    def __str__(self) -> str:
        count = self.count if isinstance(self.count, Number) else f"({self.count})"
        sides = "F" if self.faces == FUDGE_FACES else len(self.faces)
        rules = "".join(str(each) for each in (self.reroll, self.selection, self.counts) if each)
        explodes = "!" * self.explodes
        return f"{count}d{sides}" + (rules + explodes if self.counts else explodes + rules)


@dataclass(frozen=True)
class Negative:
    operand: "Node"

    def __str__(self) -> str:
        return f"-{_enclosed(self.operand, _ATOM)}"


@dataclass(frozen=True)
class Operation:
    symbol: str
    left: "Node"
    right: "Node"
    index: int = field(compare=False)

    def __str__(self) -> str:
        binding = _binding(self)
        right = _enclosed(self.right, binding + 1)
        if self.symbol == right[0] == "-":
            right = f"({right})"
        return f"{_enclosed(self.left, binding)}{self.symbol}{right}"


@dataclass(frozen=True)
class Labelled:
    operand: "Node"
    label: str

    def __str__(self) -> str:
        return f"{_enclosed(self.operand, _BARE)}[{self.label}]"


Node = Number | Name | Dice | Negative | Operation | Labelled
_COUNTING, _SUM, _PRODUCT, _SIGNED, _ATOM, _BARE = range(6)


def _binding(node: Node) -> int:
    match node:
        case Operation(symbol):
            return _SUM if symbol in "+-" else _PRODUCT
        case Negative():
            return _SIGNED
        case Labelled():
            return _ATOM
        case Dice(counts=Match()):
            return _COUNTING
    return _BARE


def _enclosed(node: Node, binding: int) -> str:
    return str(node) if _binding(node) >= binding else f"({node})"


def walk(node: Node) -> Iterator[Node]:
    """Yields the node and all within it, in the order written."""
    yield node
    match node:
        case Operation(_, left, right):
            yield from walk(left)
            yield from walk(right)
        case Negative(inner) | Labelled(inner) | Dice(inner):
            yield from walk(inner)


def has_dice(node: Node) -> bool:
    return any(isinstance(each, Dice) for each in walk(node))


@dataclass(frozen=True)
class Target:
    """What the total is tested against."""

    comparison: str
    value: Node


@dataclass(frozen=True)
class Formula:
    """A whole formula. It prints without its label."""

    root: Node
    target: Target | None = None
    repeats: int = 1
    label: str = ""

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (*walk(self.root), *(walk(self.target.value) if self.target else ()))

    @property
    def has_dice(self) -> bool:
        return has_dice(self.root)

    @property
    def names(self) -> tuple[str, ...]:
        """The keys whose values it needs."""
        return tuple(dict.fromkeys(node.key for node in self.nodes if isinstance(node, Name)))

    def typed_for(self, key: str) -> str:
        """Returns one of its `names` as the author wrote it."""
        return next(n.typed for n in self.nodes if isinstance(n, Name) and n.key == key)

    def __str__(self) -> str:
        repeats = f"{self.repeats}#" if self.repeats > 1 else ""
        target = f" {self.target.comparison} {self.target.value}" if self.target else ""
        is_a_poor_count = isinstance(self.root, Dice) and self.root.is_a_poor_count
        root = f"({self.root})" if is_a_poor_count else self.root
        return f"{repeats}{root}{target}"
