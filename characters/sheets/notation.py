"""Dice notation as someone typed it: its formula, or a refusal that says what is wrong where."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from campaigns.games import formulas
from campaigns.games.formulas import Formula, FormulaError, faults
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_text
from campaigns.models import Campaign
from campaigns.web.faults import reason_for
from characters.sheets.catalogue import skills_of


def read_formula(text: str, campaign: Campaign | None, field: str = "expression") -> Formula:
    """Reads a formula, which may name anything on the campaign's sheets, in either language."""
    clean_text(text, field=field, label=_("Dice"), limit=faults.MAX_LENGTH, required=True)
    skills = skills_of(campaign).values() if campaign else ()
    names = {name: skill.key for skill in skills for name in (skill.name.en, skill.name.pt)}
    if campaign:
        names = campaign.game.sheet_names | names
    with refusing_faults(text, field):
        return formulas.parse_typed(text, {skill.key: skill.key for skill in skills} | names)


@contextmanager
def refusing_faults(text: str, field: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        details = {"position": error.position, "reason": reason_for(error, text)}
        raise Invalid(_("At position %(position)d: %(reason)s") % details, field) from error
