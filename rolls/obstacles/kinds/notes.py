"""What the GM tells the table, or one player."""

from typing import Annotated, ClassVar, Literal

from django.utils.translation import gettext as _

from rolls.log.facts import PUBLIC, SEARCHED, Name
from rolls.log.kind import Kind, Seen
from rolls.log.summary import Summary
from rolls.models import Version
from rolls.obstacles.kinds.post import ShownAsPost

LockEvent = Literal["lock_extended", "lock_lifted", "reopened"]


class ChainedPost(ShownAsPost):
    """A post whose text is in the chain, so that it can be neither edited nor withdrawn."""

    note: Annotated[str, PUBLIC, SEARCHED]

    def versions(self, seen: Seen) -> tuple[Version, ...]:
        return (Version(seen.at, self.note),)


class Narration(ChainedPost):
    key: ClassVar[str] = "narration"

    def summary(self, seen: Seen) -> Summary:
        return Summary(_("Narration"), quote=self.note)


class PrivateNote(ChainedPost):
    key: ClassVar[str] = "note"

    to: Annotated[str, PUBLIC, SEARCHED]

    def addressees(self) -> list[str]:
        return [self.to]

    def summary(self, seen: Seen) -> Summary:
        return Summary(_("Note to %(name)s") % {"name": self.to}, quote=self.note)


class LockChange(Kind):
    key: ClassVar[str] = "obstacle"

    event: Annotated[LockEvent, PUBLIC]
    obstacle: Annotated[Name, PUBLIC, SEARCHED]
    name: Annotated[Name, PUBLIC, SEARCHED]  # empty: for everyone
    note: Annotated[str, PUBLIC, SEARCHED]

    def summary(self, seen: Seen) -> Summary:
        lifted = _("Lock lifted for %(name)s") if self.name else _("Lock lifted")
        verdict, tone, icon = {
            "lock_extended": (_("Locked for the whole squad"), "bad", "lock"),
            "lock_lifted": (lifted, "info", "undo"),
            "reopened": (_("Reopened for %(name)s"), "info", "undo"),
        }[self.event]
        verdict %= {"name": self.name}
        return Summary(self.obstacle, verdict=verdict, tone=tone, icon=icon, quote=self.note)
