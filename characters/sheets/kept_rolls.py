"""The free rolls that a sheet keeps under a name."""

from django.utils.translation import gettext as _

from campaigns.games.formulas import Formula
from campaigns.games.formulas.faults import MAX_LENGTH
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.text import clean_line, fold

NAMED_ROLLS_LIMIT = 20
ROLL_NAME_LIMIT = 40


def with_kept_roll(kept: list[dict[str, str]], name: str, formula: Formula) -> list[dict[str, str]]:
    """Adds a roll to the list. It takes the place of one that has the same name."""
    name = name.strip() or formula.label
    name = clean_line(name, field="name", label=_("Name"), limit=ROLL_NAME_LIMIT, required=True)
    if len(dice := str(formula)) > MAX_LENGTH:
        raise Invalid(_("These dice are too long to keep."), "expression")
    rolls = {fold(roll["name"]): roll for roll in kept}
    rolls[fold(name)] = {"name": name, "dice": dice}
    if len(rolls) > NAMED_ROLLS_LIMIT:
        raise TooLarge(_("A sheet keeps at most %d rolls.") % NAMED_ROLLS_LIMIT, "name")
    return list(rolls.values())
