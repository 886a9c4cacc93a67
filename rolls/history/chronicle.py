"""A whole mission as a book, as one reader knows it.

Table talk, withdrawn posts, voided rolls and the rulings themselves are left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import UUID

from django.http import Http404

from campaigns.lib.text import signed
from campaigns.models import Member, Mission
from campaigns.pictures.models import Picture
from rolls.display.storytelling import summary_of
from rolls.history.chapters import chapters_in
from rolls.history.events import is_known_to_all
from rolls.history.filters import Filters, matching
from rolls.history.forum import caption_of
from rolls.history.index import postings
from rolls.history.index.postings import any_of, exactly, oldest_first
from rolls.history.index.terms import SAID
from rolls.history.paging import seen_by_position
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.log.places import scenes_known_to
from rolls.models import Scene
from rolls.obstacles.kinds.post import ShownAsPost

# A longer mission comes in several parts.
PART_ENTRIES = 2000
PART_CHARACTERS = 600_000
_READ_AT_A_TIME = 200


@dataclass(frozen=True)
class Paragraph:
    """A post, with its `text` and `pictures`; or else a roll in one `line`."""

    id: UUID
    name: str
    text: str = ""
    pictures: tuple[Picture, ...] = ()
    line: str = ""
    note: str = ""  # what was typed with the roll, such as the cause of a wound
    whispered_to: list[str] | None = None
    is_secret: bool = False
    is_event: bool = False


@dataclass
class Chapter:
    scene: Scene | None  # None: between scenes
    paragraphs: list[Paragraph] = field(default_factory=list)

    @property
    def is_secret(self) -> bool:
        return bool(self.scene) and all(each.is_secret for each in self.paragraphs)


@dataclass
class Chronicle:
    chapters: list[Chapter] = field(default_factory=list)
    next: UUID | None = None  # the entry that opens the next part


def chronicle_of(
    member: Member, mission: Mission, start: UUID | None = None, *, with_dice: bool = True
) -> Chronicle:
    order = _in_reading_order(member, mission, with_dice)
    if start:
        order = order[_place_of(member, start, order) :]
    book, characters = Chronicle(), 0
    for count, (seen, scene) in enumerate(_read(member, order)):
        if count == PART_ENTRIES or characters > PART_CHARACTERS:
            book.next = seen.id
            break
        if not book.chapters or book.chapters[-1].scene != scene:
            book.chapters.append(Chapter(scene))
        paragraph = _paragraph(seen)
        book.chapters[-1].paragraphs.append(paragraph)
        characters += len(paragraph.text)
    return book


_Order = list[tuple[int, Scene | None]]


def _in_reading_order(member: Member, mission: Mission, with_dice: bool) -> _Order:
    scope = matching(member, Filters(mission=mission.id))
    shown = scope if with_dice else scope & any_of(*postings.read(member, [[exactly(SAID)]]))
    chapters, kept = chapters_in(member, scope), set(oldest_first(shown))
    known = scenes_known_to(member).defer("notes")
    scenes = {each.id: each for each in known.filter(id__in={c.scene_id for c in chapters})}
    return [
        (place, scenes.get(chapter.scene_id))
        for chapter in chapters
        for place in chapter.positions
        if place in kept
    ]


def _place_of(member: Member, start: UUID, order: _Order) -> int:
    known = gate.history_known_to(member.viewer, member.campaign_id).filter(id=start)
    position = known.values_list("position", flat=True).first()
    for place, (each, _scene) in enumerate(order):
        if each == position:
            return place
    raise Http404


def _read(member: Member, order: _Order) -> Iterator[tuple[Seen, Scene | None]]:
    for first in range(0, len(order), _READ_AT_A_TIME):
        some = order[first : first + _READ_AT_A_TIME]
        seen = seen_by_position(member, sorted(place for place, _scene in some))
        yield from ((seen[place], scene) for place, scene in some)


def _paragraph(seen: Seen) -> Paragraph:
    post, told, is_secret = seen.content, summary_of(seen), not is_known_to_all(seen)
    if isinstance(post, ShownAsPost):
        name = "" if post.spoken_as() == "narration" else post.who or ""
        return Paragraph(
            seen.id,
            name,
            post.text(seen),
            seen.pictures,
            whispered_to=post.addressees(),
            is_secret=is_secret,
        )
    throws = (
        caption_of(side) if side.total is None else f"{caption_of(side)} → {signed(side.total)}"
        for side in told.sides
    )
    return Paragraph(
        seen.id,
        told.title,
        line=" — ".join(filter(None, (" · ".join(throws), told.verdict))),
        note=told.quote,
        is_secret=is_secret,
        is_event=told.is_event,
    )
