"""Finds the dice of a test, on which its criticals and the game's texts depend."""

from campaigns.games.deciding import side_formula
from campaigns.games.formulas import Formula
from campaigns.games.formulas.tree import Dice, Number
from campaigns.games.game import Test

Ends = tuple[int, int]


def ends_of(formula: Formula) -> Ends | None:
    """Returns the lowest and highest sum of the kept faces, or None if they are not fixed."""
    least = most = 0
    for dice in (node for node in formula.nodes if isinstance(node, Dice)):
        if dice.explodes or not isinstance(dice.count, Number):
            return None
        kept = dice.selection.kept(dice.count.value) if dice.selection else dice.count.value
        least, most = least + kept * dice.faces[0], most + kept * dice.faces[-1]
    return (least, most) if least < most else None


def dice_in(test: Test) -> str:
    """Returns what the character throws, such as `3d6`."""
    nodes = side_formula(test.own, test.sheet_names).nodes
    return " + ".join(str(node) for node in nodes if isinstance(node, Dice))
