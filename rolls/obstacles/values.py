"""An obstacle as a frozen value, with the rules of who may follow it."""

from dataclasses import dataclass
from uuid import UUID

from rolls.checks.terms import Terms
from rolls.models import Visibility


@dataclass(frozen=True)
class ObstacleState:
    id: UUID
    name: str
    revealed: bool
    closed: bool
    locked_for_all: bool
    mission_id: UUID | None
    scene_id: UUID | None
    attack_id: UUID | None
    is_against_a_player: bool
    has_lost_its_reactor: bool
    is_apart: bool  # its scene has a cast
    terms: Terms

    @property
    def is_blind(self) -> bool:
        return self.terms.visibility == Visibility.BLIND

    @property
    def is_askable(self) -> bool:
        return not (self.locked_for_all or self.has_lost_its_reactor)

    @property
    def awaits_a_players_reaction(self) -> bool:
        return self.is_against_a_player and not self.terms.passive

    @property
    def is_only_on_request(self) -> bool:
        return self.is_blind or self.awaits_a_players_reaction

    @property
    def is_shared(self) -> bool:
        """Whether all who are in its scene know of it, once it is revealed.

        One against a player is never shared, since that would tell how the player reacts.
        """
        is_withheld = self.terms.visibility in (Visibility.PRIVATE, Visibility.SECRET)
        return not (is_withheld or self.is_against_a_player)

    @property
    def is_followed(self) -> bool:
        """Whether all who are in its scene see each other's progress."""
        return bool(self.name and self.revealed and self.is_shared)

    @property
    def is_for_all_to_see(self) -> bool:
        return self.is_shared and not self.is_apart
