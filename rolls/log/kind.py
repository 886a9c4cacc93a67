"""An entry as one viewer knows it, and the kinds that give its facts a meaning.

Each kind lives in a `kinds/` folder of the part that writes it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, ClassVar, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.pictures.models import Picture
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Part, merged
from rolls.log.line import Line
from rolls.log.summary import Summary
from rolls.models import Entry, Version, Visibility

# The key of the kind that reads every entry whose own key has no class: a game names its tests.
ANY_OTHER = "*"
IN_SCENE, IN_POST, READERS = "scene", "post", "readers"
KINDS: dict[str, type["Kind"]] = {}
_IN_EVERY_PAYLOAD: Part = {"outcome": None, "retry": False, "physical": False, "self_set": False}


class Revealed(NamedTuple):
    """The reveal of a roll: its place in the table's chain, and the GM's reason."""

    number: int | None
    fingerprint: str | None
    note: str


Closed = tuple[UUID, datetime | None]  # a mission, and when it closed


@dataclass(frozen=True)
class Seen:
    """An entry as one viewer knows it. Read its facts through `content`."""

    id: UUID
    campaign_id: UUID
    number: int | None
    fingerprint: str | None
    at: datetime
    kind: str
    visibility: str
    mission_id: UUID | None
    session_id: UUID | None
    round: int
    subject_id: UUID | None
    facts: Part
    # What later entries said of it, as far as this viewer knows of them.
    ruling: Part | None
    void: bool
    revealed: bool
    for_gm: bool
    can_reveal: bool
    is_apart: bool = False  # whether it was written for a scene's cast, and is theirs still
    reveal: Revealed | None = None
    subject: "Seen | None" = None  # the entry that this one is about
    versions: tuple[Version, ...] | None = None  # of a post, if they were loaded
    quoted: "Seen | None" = None  # the post that this one replies to, as it stands now
    pictures: tuple[Picture, ...] = ()
    portrait_id: UUID | None = None
    colour: int | None = None  # of its speaker, if that is a player's character
    last_closed: Callable[[], Closed | None] = field(
        default=lambda: None, compare=False, repr=False
    )
    the_dead: Callable[[], set[UUID]] = field(default=set, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def mission_is_over(self) -> bool:
        """Whether its own mission has closed, or a later one. One query serves a `seen_all`."""
        mission_id, closed_at = self.last_closed() or (None, None)
        return closed_at is not None and (self.mission_id == mission_id or self.at < closed_at)

    @cached_property
    def content(self) -> "Kind":
        return kind_of(self.kind).model_validate(self.facts)

    @property
    def shown(self) -> "Seen":
        """The entry itself or, for a reveal, its roll."""
        return self.content.stands_for(self)

    @property
    def cited_number(self) -> int | None:
        """The entry's number. A roll that was secret goes by the number of its reveal."""
        return self.number or (self.reveal.number if self.reveal else None)

    @property
    def cited_fingerprint(self) -> str | None:
        return self.reveal.fingerprint if self.reveal and not self.number else self.fingerprint

    @property
    def result(self) -> Part:
        """The facts, with the GM's latest ruling in place of what the dice decided."""
        return self.facts | (self.ruling or {})


class Kind(Facts):
    """The facts of one kind of entry. A subclass that sets `key` is registered under it."""

    key: ClassVar[str]
    template: ClassVar[str] = "rolls/entry.jinja"

    # The log fills these in.
    by: Annotated[str, PUBLIC, SEARCHED] = ""
    scene: Annotated[Id | None, PUBLIC] = None
    post: Annotated[Id | None, PUBLIC] = None  # the post that carries this roll
    readers: list[Id] | None = None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "key" in vars(cls):
            KINDS[cls.key] = cls

    def summary(self, seen: Seen) -> Summary:
        """Describes the entry in words, for screens, forums, Discord and spreadsheets alike."""
        raise NotImplementedError

    def line(self, seen: Seen, told: Summary) -> Line:
        """Tells the entry in one sentence, for the story. `told` is its summary."""
        figures = "" if told.verdict else next(iter(told.lines), "")
        return Line(told.title, figures, told.verdict)

    def is_preparation(self, seen: Seen) -> bool:
        """Whether the story leaves the entry out. The history has it all the same."""
        return False

    def undo(self, by: Member, entry: Entry) -> None:
        """Takes back what the entry did, as the GM voids it. It may refuse."""
        raise Invalid(_("This entry cannot be voided."))

    @property
    def has_undo(self) -> bool:
        return type(self).undo is not Kind.undo

    def offers_undo(self, seen: Seen) -> bool:
        """Whether the GM is now shown the button that voids the entry."""
        return self.has_undo

    @property
    def who(self) -> str | None:
        """The name by which a ruling refers to the entry."""
        return None

    def speaker_id(self) -> str | None:
        """Returns the id of the character who speaks, if the reader may know it."""
        return None

    def replies_to(self) -> str | None:
        """Returns the id of the post that this one replies to."""
        return None

    def commits_to(self, text_digest: str) -> bool:
        """Whether this entry wrote the text that has that digest."""
        return False

    def parts(self, visibility: str) -> list[Part]:
        """Returns `facts`, `sealed` and `gm_only` as stored. A blind entry seals all its facts."""
        facts, sealed, gm_only = self.split(secret=visibility == Visibility.SECRET)
        if visibility == Visibility.BLIND:
            return [{}, merged(facts, sealed), gm_only]
        return [facts, sealed, gm_only]

    def as_json(self, seen: Seen) -> Part:
        """Returns what the API gives for this kind, beside the fields that all entries have."""
        blank: Part = {"note": "", "tied_throws": [], "sides": []}
        return _IN_EVERY_PAYLOAD | blank | self.model_dump(exclude_unset=True)

    def check(self, seen: Seen) -> None:
        """Raises `ValueError` if an imported entry has the right types and still cannot be."""

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        """Returns the entry that this one is about, with this one's change applied."""
        return subject

    def stands_for(self, seen: Seen) -> Seen:
        """Returns the entry to show in place of this one, which is usually itself."""
        return seen


def kind_of(key: str) -> type[Kind]:
    return KINDS.get(key) or KINDS[ANY_OTHER]
