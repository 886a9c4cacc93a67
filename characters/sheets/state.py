"""The characters' slice of the state."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q

from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.games.playing import Rules
from campaigns.games.skills import Group, Skill
from campaigns.models import Campaign, Seat
from campaigns.slices import slice_of, state_slice
from characters.models import Character, CharacterSkill, LastSeen, Participation, Status
from characters.sheets.catalogue import groups_of, skills_of
from characters.sheets.vitality import figure_of


class Face(NamedTuple):
    """All that a screen may show of a character to anyone who knows of it."""

    id: UUID
    campaign_id: UUID
    name: str
    short_name: str
    portrait_id: UUID | None
    player_id: UUID | None
    hidden: bool
    apart_in: UUID | None = None  # the scene with a cast where it is; None is the table
    colour: int | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def is_npc(self) -> bool:
        return self.player_id is None

    def is_hidden_in(self, scene_id: UUID | None) -> bool:
        """Whether the character is nameless in a scene, as an NPC is outside its own scene."""
        return self.hidden or (self.is_npc and self.apart_in not in (None, scene_id))


class Memory(NamedTuple):
    """A `LastSeen` as a value."""

    status: str
    hidden: bool
    equipment: str
    ledger_lines: int
    vitals: Mapping[str, Any]
    items: Sequence[Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class CharacterState:
    """A character with the numbers that the rules need. Only those in play have levels."""

    face: Face
    status: str
    levels: Mapping[str, int]
    figure: Figure  # as its sheet has it, before any wound or condition
    specialties: Mapping[str, tuple[str, ...]]
    max_hit_points: int
    movement: int
    player_left: bool
    is_in_squad: bool

    @property
    def id(self) -> UUID:
        return self.face.id

    @property
    def name(self) -> str:
        return self.face.name

    @property
    def player_id(self) -> UUID | None:
        return self.face.player_id

    @property
    def hidden(self) -> bool:
        return self.face.hidden

    @property
    def is_npc(self) -> bool:
        return self.face.player_id is None

    def level(self, key: str) -> int:
        return self.figure.level(key)

    def as_in(self, memory: Memory) -> "CharacterState":
        face = self.face._replace(hidden=memory.hidden, apart_in=None)
        return replace(self, face=face, status=memory.status)

    def is_known_to(self, seat: Seat) -> bool:
        """Whether a seat knows of the character.

        `roster.characters_known_to` is the same in SQL.
        """
        is_public = self.status in (Status.APPROVED, Status.DEAD) and not self.hidden
        return is_public or seat.is_gm or self.player_id == seat.id


@dataclass(frozen=True, eq=False)
class Roster:
    """Every character, oldest first, with the rules and the skills that they play by."""

    characters: Mapping[UUID, CharacterState]
    skills: Mapping[str, Skill] = field(repr=False)
    groups: tuple[Group, ...] = field(repr=False)
    rules: Rules = field(repr=False)
    # These are the characters apart, as last seen, by character and then by seat (None is the
    # table).
    memories: Mapping[UUID, Mapping[UUID | None, Memory]] = field(default_factory=dict)
    # In one seat's roster: those whom it knows only as they were at the parting.
    remembered: Mapping[UUID, Memory] = field(default_factory=dict)

    def seen_by(self, seat: Seat) -> "Roster":
        """Returns the roster as this seat knows it, with those apart as it last saw them."""
        if seat.is_gm or not self.memories:
            return self
        if seat.id not in self._as_seen:
            own = (each for each in self.characters.values() if each.player_id == seat.id)
            scenes = {each.face.apart_in for each in own}
            remembered = {
                who: by_seat.get(seat.id) or by_seat[None]
                for who, by_seat in self.memories.items()
                if self[who].face.apart_in not in scenes
            }
            as_they_were = {who: self[who].as_in(memory) for who, memory in remembered.items()}
            characters = {**self.characters, **as_they_were}
            self._as_seen[seat.id] = replace(
                self, characters=characters, memories={}, remembered=remembered
            )
        return self._as_seen[seat.id]

    @cached_property
    def _as_seen(self) -> dict[UUID, "Roster"]:
        return {}

    def __getitem__(self, character_id: UUID) -> CharacterState:
        return self.characters[character_id]

    def skill(self, key: str) -> Skill:
        """Returns a skill, or a stand-in for one that was removed, which an obstacle may name."""
        return self.skills.get(key) or Skill.named(key, key, key)

    @cached_property
    def living(self) -> tuple[CharacterState, ...]:
        return tuple(each for each in self.characters.values() if each.status == Status.APPROVED)

    @cached_property
    def squad(self) -> tuple[Face, ...]:
        return tuple(each.face for each in self.living if each.is_in_squad)

    @cached_property
    def absent(self) -> tuple[Face, ...]:
        """The players' characters who have not joined the running mission."""
        return tuple(each.face for each in self.living if not (each.is_npc or each.is_in_squad))

    def npcs_known_to(self, seat: Seat) -> tuple[Face, ...]:
        return self._npcs if seat.is_gm else self._shown_npcs

    def played_by(self, seat_id: UUID | None) -> tuple[Face, ...]:
        return self._by_player.get(seat_id, ()) if seat_id else ()

    @cached_property
    def _by_player(self) -> Mapping[UUID | None, tuple[Face, ...]]:
        faces = defaultdict(list)
        for each in self.living:
            faces[each.player_id].append(each.face)
        return {seat_id: tuple(own) for seat_id, own in faces.items()}

    @property
    def _npcs(self) -> tuple[Face, ...]:
        return self._by_player.get(None, ())

    @cached_property
    def _shown_npcs(self) -> tuple[Face, ...]:
        return tuple(each for each in self._npcs if not each.hidden)


@state_slice(
    "campaigns.Campaign campaigns.Member"
    " characters.Character characters.CharacterSkill characters.Participation characters.LastSeen"
)
def roster_slice(campaign_id: UUID) -> Roster:
    campaign = Campaign.objects.get(id=campaign_id)
    texts = "backstory", "equipment", "notes", "review_comment", "fields"
    rows = list(campaign.characters.defer(*texts, "proposed_powers", "declined_powers"))
    parts = Participation.objects.filter(mission=campaign.mission_id)
    in_mission = set(parts.values_list("character", flat=True)) if campaign.mission_id else None
    gone = set(campaign.members.exclude(left_at=None).values_list("id", flat=True))
    levels, specialties = _skills_in_play(campaign_id)

    def frozen(row: Character) -> CharacterState:
        own = levels.get(row.id, {})
        figure = figure_of(row, own)
        is_in_play = row.status == Status.APPROVED or row.apart_in is not None
        has_hit_points = is_in_play or row.max_hit_points
        is_played = is_in_play and not row.is_npc and row.player_id not in gone
        looks = row.name, row.name_in_short, row.portrait_id
        return CharacterState(
            Face(row.id, campaign_id, *looks, row.player_id, row.hidden, row.apart_in, row.colour),
            row.status,
            levels=own,
            specialties=specialties.get(row.id, {}),
            figure=figure,
            max_hit_points=figure.maximum(HIT_POINTS) if has_hit_points else 0,
            movement=row.movement,
            player_left=row.player_id in gone,
            is_in_squad=is_played and (in_mission is None or row.id in in_mission),
        )

    memories = _memories(campaign_id) if any(row.apart_in for row in rows) else {}
    characters = {row.id: frozen(row) for row in rows}
    return Roster(characters, skills_of(campaign), groups_of(campaign), campaign.rules, memories)


def _memories(campaign_id: UUID) -> Mapping[UUID, Mapping[UUID | None, Memory]]:
    found: dict[UUID, dict[UUID | None, Memory]] = {}
    rows = LastSeen.objects.filter(character__campaign=campaign_id)
    for who, seat_id, *columns in rows.values_list("character", "seat", *Memory._fields):
        found.setdefault(who, {})[seat_id] = Memory(*columns)
    return found


def roster_of(campaign_id: UUID) -> Roster:
    return slice_of(campaign_id, roster_slice)


def _skills_in_play(
    campaign_id: UUID,
) -> tuple[Mapping[UUID, dict[str, int]], Mapping[UUID, dict[str, tuple[str, ...]]]]:
    """Reads the levels and specialties of the living and of those apart, by character and skill."""
    levels: defaultdict[UUID, dict[str, int]] = defaultdict(dict)
    specialties: defaultdict[UUID, dict[str, tuple[str, ...]]] = defaultdict(dict)
    is_needed = Q(character__status=Status.APPROVED) | Q(character__apart_in__isnull=False)
    rows = CharacterSkill.objects.filter(is_needed, character__campaign=campaign_id)
    for who, key, level, names in rows.values_list("character", "key", "level", "specialties"):
        levels[who][key] = level
        if names:
            specialties[who][key] = tuple(names)
    return levels, specialties
