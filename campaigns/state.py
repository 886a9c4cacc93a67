"""The campaign's own slices of the state: where play stands, and who sits at the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from campaigns.games.game import Game
from campaigns.games.playing import Rules
from campaigns.models import Campaign, Member, Seat
from campaigns.slices import State, state_of, state_slice


class MissionState(NamedTuple):
    id: UUID
    name: str
    briefing: str


class SessionState(NamedTuple):
    id: UUID
    number: int


@dataclass(frozen=True, eq=False)
class CampaignState:
    """Nothing here is secret. The names are those of the campaign's row."""

    id: UUID
    rules: Rules = field(repr=False)
    mission: MissionState | None
    session: SessionState | None
    players_enter_dice: bool
    borrows_dying: bool
    borrows_visibility: bool
    borrows_scenery: bool
    plays_by_post: bool
    has_premise: bool
    first_steps: tuple[str, ...]

    @property
    def game(self) -> Game:
        return self.rules.game

    @property
    def mission_id(self) -> UUID | None:
        return self.mission.id if self.mission else None


@state_slice("campaigns.Campaign campaigns.Mission campaigns.GameSession")
def campaign_slice(campaign_id: UUID) -> CampaignState:
    row = Campaign.objects.select_related("mission", "session").get(id=campaign_id)
    mission, session = row.mission, row.session
    return CampaignState(
        row.id,
        row.rules,
        MissionState(mission.id, mission.name, mission.briefing) if mission else None,
        SessionState(session.id, session.number) if session else None,
        row.players_enter_dice,
        row.borrows_dying,
        row.borrows_visibility,
        row.borrows_scenery,
        row.plays_by_post,
        bool(row.premise),
        tuple(row.first_steps),
    )


@dataclass(frozen=True, eq=False)
class Group:
    seats: Mapping[UUID, Seat]
    occupied: tuple[Seat, ...]

    @cached_property
    def gm_ids(self) -> frozenset[UUID]:
        return frozenset(each.id for each in self.occupied if each.is_gm)

    @cached_property
    def playing_ids(self) -> frozenset[UUID]:
        """The occupied seats, but for spectators'."""
        return frozenset(each.id for each in self.occupied if each.plays)


@state_slice("campaigns.Member")
def group_slice(campaign_id: UUID) -> Group:
    members = Member.objects.filter(campaign=campaign_id)
    occupied = tuple(each.seat for each in members if each.user_id)
    return Group({each.id: each.seat for each in members}, occupied)


def state_for(member: Member) -> State:
    """Returns the state of this member's campaign, with how far they have read."""
    return state_of(member.campaign_id, [member.id])
