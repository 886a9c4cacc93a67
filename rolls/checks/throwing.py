"""Where faces come from: the operating system's randomness, or dice thrown at the table."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from campaigns.games import formulas
from campaigns.games.formulas import Formula, Result
from campaigns.games.formulas.bounds import Values, dice_count
from campaigns.games.formulas.tree import Dice, Number
from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.models import Member

Entered = Sequence[Sequence[int]]


def die(sides: int) -> int:
    return secrets.randbelow(sides) + 1


@dataclass(frozen=True)
class Hand:
    """The faces of one side of a test, in the order thrown."""

    faces: tuple[int, ...]
    physical: bool = False
    by_gm: bool = False  # thrown for an absent player


def hand(count: int, entered: Sequence[int] | None = None, *, by_gm: bool = False) -> Hand:
    if entered is None:
        return Hand(tuple(die(6) for _each in range(count)), by_gm=by_gm)
    if len(entered) != count or not all(1 <= face <= 6 for face in entered):
        message = _("Physical dice: give %(count)d faces for each side, each from 1 to 6.")
        raise Invalid(message % {"count": count}, "dice")
    return Hand(tuple(entered), physical=True, by_gm=by_gm)


def throw_formula(formula: Formula, values: Values, entered: Sequence[int] | None = None) -> Result:
    """Rolls a formula, or evaluates it with the faces `entered` from physical dice."""
    try:
        if entered is None:
            return formulas.roll(formula, lambda faces: faces[die(len(faces)) - 1], values)[0]
        return formulas.roll_entered(formula, entered, values)[0]
    except formulas.WrongFaces as error:
        message = _("Physical dice: give one face for each die of %(expression)s, in order.")
        dice = (node for node in formula.nodes if isinstance(node, Dice))
        named = " + ".join(str(replace(d, count=Number(dice_count(d, values)))) for d in dice)
        raise Invalid(message % {"expression": named or 0}, "dice") from error
    except formulas.FormulaError as error:
        raise Invalid(_("This game's dice cannot be thrown at this level.")) from error


def require_physical_dice_allowed(member: Member) -> None:
    if not (member.is_gm or member.campaign.players_enter_dice):
        raise Forbidden(_("In this campaign only the GM enters physical dice."), "dice")


def typed_faces(text: str, *, d6_only: bool = True) -> Entered | None:
    """Reads `6 6 1 / 2 3 4`. Where every die is a d6, `661 234` is the same."""
    if not text.strip():
        return None
    if len(text) > 600 or not re.fullmatch(r"[0-9\s,.;/+-]+", text):
        raise Invalid(_("Physical dice: type the faces as numbers, like 6 4 1."), "dice")
    if not d6_only:
        # A Fudge die shows -1, but the dashes of `6-1-4` only part the faces.
        sides = re.split(r"[/;]", text)
        return [list(map(int, re.findall(r"(?<![0-9])-1(?![0-9])|[0-9]+", side))) for side in sides]
    packed = re.fullmatch(r"\s*[0-9]{2,}([\s,.]+[0-9]{2,})*\s*", text)
    sides = re.findall(r"[0-9]+", text) if packed else re.split(r"[/;]", text)
    return [[int(digit) for digit in re.findall(r"[0-9]", side)] for side in sides]


def typed_faces_of(text: str, formula: Formula) -> Entered | None:
    """Reads the faces of a formula's dice. A number too high for any, like `641`, is several."""
    if (sides := typed_faces(text, d6_only=False)) is None:
        return None
    highest = max((node.faces[-1] for node in formula.nodes if isinstance(node, Dice)), default=0)
    numbers = (number for side in sides for number in side)
    return [[int(face) for n in numbers for face in (str(n) if n > highest else [str(n)])]]
