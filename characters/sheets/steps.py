"""The steps of the builder. A sheet has only those that its game and its status need."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from characters.sheets.sheet_form import SheetForm


class Step(NamedTuple):
    key: str  # the fragment of its address
    name: str

    @property
    def template(self) -> str:
        return f"characters/builder_{self.key}.html"


def steps_of(form: SheetForm) -> list[Step]:
    steps = [Step("who", _("Who"))]
    if not form.character.is_enlisted:
        steps.append(Step("points", _("Points") if form.rules.uses_points else _("Levels")))
    if form.game.asks_reasons and form.lines:
        steps.append(Step("reasons", _("Reasons")))
    return [*steps, Step("details", _("Details"))]
