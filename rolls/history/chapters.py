"""The story in its own time, as chapters.

Scenes that were played at once follow one another, each whole. A scene that was left and returned
to is two chapters, with what happened elsewhere between them. Only entries that the reader knows
of decide this, so no cut betrays a scene that they do not know.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from campaigns.models import Member
from rolls.history.index import postings
from rolls.history.index.postings import any_of, exactly, oldest_first, starting
from rolls.history.index.terms import NUMBERED, SAID, TOLD


class Beat(NamedTuple):
    """A post or a roll, as far as its place in the story goes."""

    position: int
    scene_id: UUID | None
    characters: Sequence[UUID] = ()  # the players' characters in it


@dataclass(eq=False)
class Chapter:
    scene_id: UUID | None  # None is what lies between scenes
    number: int  # orders the chapters
    positions: list[int] = field(default_factory=list)
    end: int = 0  # the position of its latest entry, of those that name its scene


def chapters_in(member: Member, scope: int) -> list[Chapter]:
    """Returns the chapters of the posts in character and the rolls in `scope`, a bitmap."""
    spans = starting("scene:"), starting("character:"), *map(exactly, (NUMBERED, SAID, TOLD))
    by_scene, by_character, numbered, said, told = postings.read(member, [[each] for each in spans])
    story = scope & any_of(said | told)
    scenes, characters = by_id(by_scene, story), by_id(by_character, story)
    scene_at = {place: id for id, bits in scenes.items() for place in oldest_first(bits)}
    present: dict[int, list[UUID]] = {}
    played = member.campaign.characters.exclude(player=None).values_list("id", flat=True)
    for id in played:
        for place in oldest_first(characters.get(id, 0)):
            present.setdefault(place, []).append(id)
    beats = [Beat(at, scene_at.get(at), present.get(at, ())) for at in oldest_first(story)]
    for_all = any_of(numbered)
    return in_chapters(beats, {id for id, bits in scenes.items() if not bits & for_all})


def by_id(terms: Mapping[str, int], among: int) -> dict[UUID, int]:
    """Maps the id in each term to its entries `among` those given, leaving out ids with none."""
    return {
        UUID(key.partition(":")[2]): bits & among for key, bits in terms.items() if bits & among
    }


def in_chapters(beats: Sequence[Beat], apart: set[UUID]) -> list[Chapter]:
    """Sorts beats into chapters. `apart` are the scenes that were played for a cast alone."""
    book = _Book({beat.scene_id: beat.position for beat in beats}, apart)
    for beat in beats:
        book.take(beat)
    return [chapter for chapter in book.chapters if chapter.positions]


class _Book:
    def __init__(self, ends: Mapping[UUID | None, int], apart: set[UUID]) -> None:
        self.chapters: list[Chapter] = []
        self._ends, self._apart = ends, apart  # `ends` is the last position of each scene
        self._of_scene: dict[UUID | None, Chapter] = {}  # the latest of each
        self._of_character: dict[UUID, Chapter] = {}
        self._finished: list[Chapter] = []  # the last of each scene that is over
        self._for_all: UUID | None = None  # the latest scene that the whole table was in

    def take(self, beat: Beat) -> None:
        if host := not beat.scene_id and self._going_on_round(beat):
            host.positions.append(beat.position)
            return
        chapter = self._of_scene.get(beat.scene_id)
        if not chapter:
            chapter = self._begin(beat.scene_id)
        elif away := self._returned_from(chapter, beat):
            # What was said here since they left the other scene already belongs to the return.
            left, parted_at = chapter, max(each.end for each in away)
            chapter = self._begin(beat.scene_id)
            chapter.positions = [at for at in left.positions[1:] if at > parted_at]
            del left.positions[len(left.positions) - len(chapter.positions) :]
        chapter.positions.append(beat.position)
        chapter.end = beat.position
        self._of_character |= dict.fromkeys(beat.characters, chapter)
        if beat.scene_id and beat.scene_id not in self._apart:
            self._for_all = beat.scene_id
        if beat.scene_id and beat.position == self._ends[beat.scene_id]:
            self._finished.append(chapter)

    def _begin(self, scene_id: UUID | None) -> Chapter:
        self._of_scene[scene_id] = chapter = Chapter(scene_id, len(self.chapters))
        self.chapters.append(chapter)
        return chapter

    def _going_on_round(self, beat: Beat) -> Chapter | None:
        """Finds the chapter for an entry with no scene: its character's, or else the table's."""
        theirs = (self._of_character.get(each) for each in beat.characters)
        for scene_id in (*(each.scene_id for each in theirs if each), self._for_all):
            if scene_id and self._ends[scene_id] > beat.position:
                return self._of_scene[scene_id]
        return None

    def _returned_from(self, chapter: Chapter, beat: Beat) -> list[Chapter]:
        """Returns the later chapters that this entry must follow."""
        away = [self._of_character.get(each, chapter) for each in beat.characters]
        for other in reversed(self._finished):
            if other.end < chapter.end:
                break
            if self._waited_for(chapter, other):
                away.append(other)
        return [each for each in away if each.number > chapter.number]

    def _waited_for(self, chapter: Chapter, other: Chapter) -> bool:
        """Whether a scene goes on after another that has just ended, though nobody came from it."""
        is_apart, is_other_apart = (each.scene_id in self._apart for each in (chapter, other))
        if is_other_apart:
            return not is_apart
        return other.positions[0] > chapter.end
