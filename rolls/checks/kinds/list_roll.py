"""A roll on a list in the notebook or in a scene's notes."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _

from rolls.checks.kinds.table_roll import TableRoll
from rolls.log.facts import PUBLIC, SEARCHED, Unless
from rolls.log.kind import Seen
from rolls.log.summary import Summary


class ListRoll(TableRoll):
    """If only GMs can read the list, its title is hidden and its dice are concealed."""

    key: ClassVar[str] = "list"

    title: Annotated[str, Unless.HIDDEN, SEARCHED] = ""
    row: Annotated[str, PUBLIC, SEARCHED] = ""

    @property
    def names_something(self) -> bool:
        return True

    def summary(self, seen: Seen) -> Summary:
        thrown = (side for side in self.sides if side.terms)
        return Summary(
            title=self.title or _("Roll on a list"),
            sides=tuple(side.evaluated(side.shown_name, side.expression) for side in thrown),
            quote=self.row,
            marks=tuple(self.marks()),
        )
