"""The entry that tells the table that it may now read a scene that had a cast."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _

from rolls.log.facts import PUBLIC, SEARCHED, Id, Name
from rolls.log.gate import SHARING
from rolls.log.kind import Kind, Seen
from rolls.log.summary import Summary


class Sharing(Kind):
    key: ClassVar[str] = SHARING
    template: ClassVar[str] = "rolls/entries/sharing.jinja"

    shared_scene: Annotated[Id, PUBLIC]
    name: Annotated[Name, PUBLIC, SEARCHED]

    def summary(self, seen: Seen) -> Summary:
        return Summary(self.name, verdict=_("Shared with the table"), icon="eye")
