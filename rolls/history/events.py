"""What happened in a mission, as a few events: its scenes and its fights."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import ClassVar
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.models import Member
from characters.sheets.roster import characters_known_to
from rolls.checks.kinds.game_test import GameTest
from rolls.combat.kinds.death import Death
from rolls.combat.kinds.effect import Effect
from rolls.combat.kinds.fight import FightEvent, Initiative
from rolls.combat.kinds.harm import Damage
from rolls.display.prose import bare_words
from rolls.display.storytelling import summary_of
from rolls.history.chapters import Chapter, by_id
from rolls.history.index import postings
from rolls.history.index.postings import (
    any_of,
    bits_of,
    exactly,
    newest_first,
    oldest_first,
    starting,
)
from rolls.history.index.terms import NARRATED, SAID
from rolls.history.paging import seen_by_position
from rolls.log.kind import Seen
from rolls.log.places import names_of, scenes_known_to
from rolls.models import Visibility
from rolls.obstacles.kinds.post import ShownAsPost

EXCERPT_LENGTH = 280
NOTES_SHOWN = 6


@dataclass
class Event:
    name: str
    position: int  # of its first entry, which places it in a chapter; never shown
    in_words: str = ""
    quotes: list[str] = field(default_factory=list)  # a scene's opening and close, or rolls' notes
    secrecy: str = ""  # what the table lacks of it, in words
    icon: str = "book"


def is_known_to_all(seen: Seen) -> bool:
    return seen.visibility == Visibility.PUBLIC or (seen.revealed and bool(seen.cited_number))


def secrecy_in_words(known: int, of: int) -> str:
    if not known:
        return _("The table does not know of this")
    return _("The table does not know all of this") if known < of else ""


def notes_of(rolls: Iterable[Seen]) -> list[str]:
    """Returns the notes of the first few of these rolls, each after its character's name."""
    noted = ((seen.content.who, summary_of(seen).quote) for seen in rolls)
    notes = (f"{who}: {note}" if who else note for who, note in noted if note)
    return [Truncator(note).chars(EXCERPT_LENGTH) for note in dict.fromkeys(notes)][:NOTES_SHOWN]


def scenes_in(member: Member, chapters: Sequence[Chapter], public: int) -> Iterator[Event]:
    """Yields an event for each chapter, except those between scenes in which nothing was said.

    `public` is the entries that the whole table knows of, as bits.
    """
    groups = [starting("character:"), exactly(SAID), exactly(NARRATED)]
    by_character, *kinds = postings.read(member, [[span] for span in groups])
    scope = bits_of(place for chapter in chapters for place in chapter.positions)
    said, narrated = (scope & any_of(terms) for terms in kinds)
    played = scenes_known_to(member).filter(id__in={chapter.scene_id for chapter in chapters})
    names = names_of(played)
    between = _("Between scenes") if names else _("The story")
    parts = []
    for chapter in chapters:
        bits = bits_of(chapter.positions)
        if chapter.scene_id in names:
            parts.append((names[chapter.scene_id], bits))
        elif bits & said:
            parts.append((between, bits & said))
    ends = {place for _name, bits in parts for place in _ends(bits & narrated)}
    seen = seen_by_position(member, sorted(ends))
    speakers = _speakers(member, by_id(by_character, said))
    for name, bits in parts:
        present = ", ".join(name for name, posts in speakers if posts & bits)
        narration = [seen[place] for place in _ends(bits & narrated)]
        # Told by its entries. Whether it has a cast by now may be a secret from this reader.
        told = bits & said or bits
        yield Event(
            name,
            _ends(bits)[0],
            _("With %(names)s.") % {"names": present} if present else "",
            list(filter(None, map(_excerpt, narration))),
            secrecy_in_words((told & public).bit_count(), told.bit_count()),
        )


def _speakers(member: Member, posts_by_id: Mapping[UUID, int]) -> list[tuple[str, int]]:
    """Returns each speaker's name and count of posts. A re-hidden NPC keeps its posts' name."""
    known = dict(characters_known_to(member).filter(id__in=posts_by_id).values_list("id", "name"))
    speakers = member.campaign.characters.filter(id__in=posts_by_id).order_by("created_at")
    posts = {id: posts_by_id[id] for id in speakers.values_list("id", flat=True)}
    latest = {id: _ends(bits)[-1] for id, bits in posts.items() if id not in known}
    seen = seen_by_position(member, sorted(latest.values())) if latest else {}
    names = known | {id: seen[place].content.who or "" for id, place in latest.items()}
    return [(names[id], bits) for id, bits in posts.items()]


def _ends(bits: int) -> list[int]:
    """Returns the first position and, if there is another, the last."""
    return sorted({*islice(oldest_first(bits), 1), *islice(newest_first(bits), 1)})


def _excerpt(seen: Seen) -> str:
    post = seen.content
    assert isinstance(post, ShownAsPost)
    return Truncator(bare_words(post.text(seen))).chars(EXCERPT_LENGTH)


@dataclass
class _Fight:
    """A fight from initiative to its end or, with no initiative, a run of rounds with attacks."""

    PAUSE: ClassVar[int] = 2  # rounds

    position: int  # of its first entry
    scene: str | None = None
    entries: list[Seen] = field(default_factory=list)
    has_initiative: bool = False
    is_over: bool = False
    sides: tuple[dict[str, None], dict[str, None]] = field(default_factory=lambda: ({}, {}))
    hits: list[bool] = field(default_factory=list)
    damage: Counter[str] = field(default_factory=Counter)
    causes: dict[str, dict[str, None]] = field(default_factory=dict)
    fates: dict[str, str] = field(default_factory=dict)

    def shares_a_place_with(self, seen: Seen) -> bool:
        return None in (self.scene, seen.content.scene) or self.scene == seen.content.scene

    def goes_on_to(self, seen: Seen) -> bool:
        is_soon = seen.round - self.entries[-1].round < self.PAUSE
        return not self.is_over and (self.has_initiative or is_soon)

    def take(self, seen: Seen) -> None:
        self.entries.append(seen)
        self.scene = self.scene or seen.content.scene
        match content := seen.content:
            case Initiative():
                self.has_initiative = True
                for side in content.sides:
                    self.sides[side.npc][side.shown_name] = None
            case GameTest(target=target) if target:
                self.hits.append(content.as_ruled(seen).is_a_win)
                for who in (content.sides[0], target):
                    self.sides[who.npc][who.shown_name] = None
            case Damage(sides=[victim, *_others]):
                self.damage[victim.shown_name] += content.amount
                if victim.label:
                    self.causes.setdefault(victim.shown_name, {})[victim.label] = None
                if content.down:
                    self.fates[victim.shown_name] = _("%(name)s went down.")
            case Effect():
                for wound in (each for each in content.shifts if each.is_a_wound):
                    self.damage[wound.shown_name] -= wound.change
                    if wound.down:
                        self.fates[wound.shown_name] = _("%(name)s went down.")
            case Death(sides=[victim, *_others]):
                self.fates[victim.shown_name] = _("%(name)s died.")
            case FightEvent(event="ended"):
                self.is_over = True

    def as_event(self) -> Event:
        name = _("A fight") if any(self.sides) else _("Casualties")
        secrecy = secrecy_in_words(sum(map(is_known_to_all, self.entries)), len(self.entries))
        told = " ".join(self._sentences())
        return Event(name, self.position, told, notes_of(self.entries), secrecy, "target")

    def _wounds_of(self, name: str) -> str:
        causes = ", ".join(self.causes.get(name, ()))
        return f"{name} ({self.damage[name]}{causes and f': {causes}'})"

    def _sentences(self) -> Iterator[str]:
        squad, others = (", ".join(names) for names in self.sides)
        if squad or others:
            both = _("%(squad)s against %(others)s") % {"squad": squad, "others": others}
            rounds = self.entries[-1].round - self.entries[0].round + 1
            took = ngettext("%d round", "%d rounds", rounds) % rounds
            yield f"{both if squad and others else squad or others}; {took}."
        if self.hits:
            counts = {"hits": sum(self.hits), "attacks": len(self.hits)}
            yield _("Attacks that hit: %(hits)d of %(attacks)d.") % counts
        if self.damage:
            taken = ", ".join(self._wounds_of(name) for name, _amount in self.damage.most_common())
            yield _("Damage taken: %(names)s.") % {"names": taken}
        yield from (fate % {"name": name} for name, fate in self.fates.items())


def fights_in(member: Member, positions: Iterable[int]) -> list[Event]:
    fights: list[_Fight] = []
    for position, seen in seen_by_position(member, positions).items():
        fight = next((each for each in reversed(fights) if each.shares_a_place_with(seen)), None)
        if not (fight and fight.goes_on_to(seen)):
            fights.append(fight := _Fight(position))
        fight.take(seen)
    return [event for fight in fights if (event := fight.as_event()).in_words]
