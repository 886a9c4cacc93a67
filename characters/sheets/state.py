"""The characters' slice of the state."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.games.playing import Rules
from campaigns.games.skills import Group, Skill
from campaigns.models import Campaign, Seat
from campaigns.slices import slice_of, state_slice
from characters.models import Character, CharacterSkill, Status
from characters.sheets.catalogue import groups_of, skills_of
from characters.sheets.roster import squad


class Face(NamedTuple):
    """All that a screen may show of a character to anyone who knows of it."""

    id: UUID
    campaign_id: UUID
    name: str
    short_name: str
    portrait_id: UUID | None
    player_id: UUID | None
    hidden: bool

    def __str__(self) -> str:
        return self.name

    @property
    def is_npc(self) -> bool:
        return self.player_id is None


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

    def is_known_to(self, seat: Seat) -> bool:
        """Tells of one character what `roster.characters_known_to` asks the database."""
        is_public = self.status in (Status.APPROVED, Status.DEAD) and not self.hidden
        return is_public or seat.is_gm or self.player_id == seat.id


@dataclass(frozen=True, eq=False)
class Roster:
    """Every character, oldest first, with the rules and the skills that they play by."""

    characters: Mapping[UUID, CharacterState]
    skills: Mapping[str, Skill] = field(repr=False)
    groups: tuple[Group, ...] = field(repr=False)
    rules: Rules = field(repr=False)

    def __getitem__(self, character_id: UUID) -> CharacterState:
        return self.characters[character_id]

    def skill(self, key: str) -> Skill:
        """An obstacle outlives a skill that the house rules have since removed."""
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
    " characters.Character characters.CharacterSkill characters.Participation"
)
def roster_slice(campaign_id: UUID) -> Roster:
    campaign = Campaign.objects.get(id=campaign_id)
    rows = list(campaign.characters.defer("backstory", "equipment", "notes", "review_comment"))
    in_squad = set(squad(campaign).values_list("id", flat=True))
    gone = set(campaign.members.exclude(left_at=None).values_list("id", flat=True))
    levels, specialties = _skills_in_play(campaign_id)

    def frozen(row: Character) -> CharacterState:
        own = levels.get(row.id, {})
        figure = Figure(
            campaign.rules, own, stated_hit_points=row.max_hit_points, is_npc=row.is_npc
        )
        has_hit_points = row.status == Status.APPROVED or row.max_hit_points
        name = row.name_in_short
        return CharacterState(
            Face(row.id, campaign_id, row.name, name, row.portrait_id, row.player_id, row.hidden),
            row.status,
            levels=own,
            specialties=specialties.get(row.id, {}),
            figure=figure,
            max_hit_points=figure.maximum(HIT_POINTS) if has_hit_points else 0,
            movement=row.movement,
            player_left=row.player_id in gone,
            is_in_squad=row.id in in_squad,
        )

    groups = groups_of(campaign)
    return Roster(
        {row.id: frozen(row) for row in rows}, skills_of(campaign), groups, campaign.rules
    )


def roster_of(campaign_id: UUID) -> Roster:
    return slice_of(campaign_id, roster_slice)


def _skills_in_play(
    campaign_id: UUID,
) -> tuple[Mapping[UUID, dict[str, int]], Mapping[UUID, dict[str, tuple[str, ...]]]]:
    """The levels and the specialties of the living, by character and then by skill."""
    levels: defaultdict[UUID, dict[str, int]] = defaultdict(dict)
    specialties: defaultdict[UUID, dict[str, tuple[str, ...]]] = defaultdict(dict)
    rows = CharacterSkill.objects.filter(
        character__campaign=campaign_id, character__status=Status.APPROVED
    )
    for who, key, level, names in rows.values_list("character", "key", "level", "specialties"):
        levels[who][key] = level
        if names:
            specialties[who][key] = tuple(names)
    return levels, specialties
