"""Posts and whispers, and the entries that edit and withdraw them.

The chain holds only a salted digest of each version, so that the text can be erased.
"""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, ClassVar
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field

from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Name, Number, Part, Unless
from rolls.log.kind import Kind, Seen
from rolls.log.summary import Summary
from rolls.models import EDIT, POST, WHISPER, WITHDRAWAL, Entry, Version
from rolls.obstacles.kinds.post import ShownAsPost, Voice

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


def _in_utc(moment: str) -> str:
    if datetime.fromisoformat(moment).tzinfo != UTC:
        raise ValueError("This time is not in UTC.")
    return moment


Moment = Annotated[str, Field(pattern=r"^2"), AfterValidator(_in_utc)]


class Speaker(Facts):
    character: Annotated[Id | None, Unless.HIDDEN] = None
    name: Annotated[Name | None, Unless.HIDDEN, SEARCHED] = None
    unnamed: bool = False  # tells the GM that the others read "Someone"


class Addressee(Facts):
    seat: Annotated[Id, PUBLIC]
    name: Annotated[Name, PUBLIC]


class Post(ShownAsPost):
    key: ClassVar[str] = POST

    author: Annotated[Id, PUBLIC]  # the seat
    voice: Annotated[Voice, PUBLIC]
    speaker: Annotated[Speaker | None, PUBLIC] = None
    calls: Annotated[list[Name], PUBLIC] = Field(default=[])
    due: Annotated[Moment | None, PUBLIC] = None  # when the answers to its calls are due
    text_digest: Annotated[Digest, PUBLIC]
    answers: Annotated[Id | None, PUBLIC] = None  # the post that this one replies to

    # Never stored: the gate adds them from later entries.
    edits: Number = 0
    withdrawn: bool = False

    @property
    def who(self) -> str:
        if self.speaker:
            return self.speaker.name or _("Someone")
        return _("Narration") if self.voice == "narration" else self.by

    def spoken_as(self) -> Voice:
        return self.voice

    def commits_to(self, text_digest: str) -> bool:
        return text_digest == self.text_digest

    def speaker_id(self) -> str | None:
        return self.speaker.character if self.speaker else None

    def replies_to(self) -> str | None:
        return self.answers

    def due_at(self) -> datetime | None:
        return datetime.fromisoformat(self.due) if self.due else None

    def called(self) -> list[str]:
        return self.calls

    def versions(self, seen: Seen) -> tuple[Version, ...]:
        return seen.versions or ()

    def edit_count(self, seen: Seen) -> int:
        return max(self.edits, super().edit_count(seen))

    def is_withdrawn(self, seen: Seen) -> bool:
        return self.withdrawn or seen.versions == ()

    def summary(self, seen: Seen) -> Summary:
        marks = {
            _("Out of character"): self.voice == "out_of_character",
            _("Players read “Someone”"): bool(self.speaker and self.speaker.unnamed),
        }
        lines = (_("This post was withdrawn."),) if self.is_withdrawn(seen) else ()
        shown = tuple(mark for mark, holds in marks.items() if holds)
        return Summary(self.who, lines=lines, quote=self.text(seen), marks=shown)

    def as_json(self, seen: Seen) -> Part:
        now = {"edits": self.edit_count(seen), "withdrawn": self.is_withdrawn(seen)}
        return super().as_json(seen) | now | {"text": self.text(seen)}


class Whisper(Post):
    key: ClassVar[str] = WHISPER

    to: Annotated[list[Addressee], PUBLIC]

    def addressees(self) -> list[str]:
        return [each.name for each in self.to]

    def check(self, seen: Seen) -> None:
        if seen.number:
            raise ValueError("The whole table knows of this whisper.")


class AboutAPost(Kind):
    template: ClassVar[str] = "rolls/entries/judgement.jinja"

    def check(self, seen: Seen) -> None:
        if not seen.subject_id:
            raise ValueError("It is about no post.")


class Edit(AboutAPost):
    key: ClassVar[str] = EDIT

    text_digest: Annotated[Digest, PUBLIC]

    def commits_to(self, text_digest: str) -> bool:
        return text_digest == self.text_digest

    def summary(self, seen: Seen) -> Summary:
        return Summary(_("%(name)s edited a post") % {"name": self.by})

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        post = subject.content
        assert isinstance(post, Post)
        return replace(subject, facts=subject.facts | {"edits": post.edits + 1})


class Withdrawal(AboutAPost):
    key: ClassVar[str] = WITHDRAWAL

    def summary(self, seen: Seen) -> Summary:
        return Summary(_("%(name)s withdrew a post") % {"name": self.by})

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        return replace(subject, facts=subject.facts | {"withdrawn": True}, versions=())


def spoken_by(character_id: UUID) -> Q:
    """Finds the entries of the posts that were written in this character."""
    return Q(facts__speaker__character=str(character_id))
