"""Counts rounds. The table has one count, and each scene with a cast has its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.dispatch import receiver

from campaigns.lib import sql
from campaigns.missions import mission_changed
from campaigns.models import Campaign
from campaigns.slices import slice_of, state_slice
from rolls.models import Clock


class ClockState(NamedTuple):
    round: int = 1
    rounds_before_mission: int = 0

    @property
    def mission_round(self) -> int:
        """The round as people count it, from 1 in each mission."""
        return self.round - self.rounds_before_mission


@dataclass(frozen=True, eq=False)
class Clocks:
    by_stage: Mapping[UUID | None, ClockState]

    def at(self, scene_id: UUID | None) -> ClockState:
        """Returns a scene's clock, which is the table's unless the scene has a cast."""
        return self.by_stage.get(scene_id) or self.by_stage.get(None) or ClockState()


@state_slice("rolls.Clock")
def clocks_slice(campaign_id: UUID) -> Clocks:
    query = """
        SELECT scene_id, round, rounds_before_mission FROM rolls_clock
        WHERE campaign_id = %(campaign)s"""
    row: Any = tuple[UUID | None, int, int]
    rows = sql.select(row, query, campaign=campaign_id)
    return Clocks({scene_id: ClockState(*counts) for scene_id, *counts in rows})


def clock_at(campaign_id: UUID, scene_id: UUID | None = None) -> ClockState:
    return slice_of(campaign_id, clocks_slice).at(scene_id)


def set_round(campaign_id: UUID, stage_id: UUID | None, number: int) -> ClockState:
    clock = clock_at(campaign_id, stage_id)._replace(round=number)
    _store(campaign_id, stage_id, clock)
    return clock


def _store(campaign_id: UUID, stage_id: UUID | None, clock: ClockState) -> None:
    if not Clock.objects.filter(campaign=campaign_id, scene=stage_id).update(**clock._asdict()):
        Clock.objects.create(campaign_id=campaign_id, scene_id=stage_id, **clock._asdict())


@receiver(mission_changed)
def count_from_one(campaign: Campaign, **signal: Any) -> None:
    """Restarts the count of rounds that people see, when a mission starts or ends."""
    clocks = slice_of(campaign.id, clocks_slice)
    still_open = campaign.scenes.filter(status="open").values_list("id", flat=True)
    for stage_id in [None, *(each for each in still_open if each in clocks.by_stage)]:
        first = clocks.at(stage_id).round + bool(campaign.mission_id)
        _store(campaign.id, stage_id, ClockState(first, first - 1))
