"""A player's export has the maps of their scenes as they see them, with no covered pixel."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q

from campaigns.models import Member
from campaigns.pictures.covering import covers_for, file_of
from campaigns.slices import state_of
from rolls.log.state import scenes_slice
from rolls.maps.pictures import maps_known_to
from rolls.maps.seeing import survey_of
from rolls.models import Scene

Row = dict[str, Any]


def on_known_maps(member: Member) -> Q:
    return Q(map__in=maps_known_to(member).filter(scene__status=Scene.Status.OPEN))


def visible_spots(member: Member, rows: Iterable[Row]) -> Iterator[Row]:
    state, seen = state_of(member.campaign_id), set()
    for scene in state[scenes_slice].by_id.values():
        if scene.status == Scene.Status.OPEN and scene.includes(member.seat):
            survey, spots = survey_of(state, member.seat, scene)
            seen |= {(survey.ground.id, who) for who in spots if survey}
    return (row for row in rows if (row["map"], row["character"] or row["prop"]) in seen)


def painted_files(member: Member, rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        covers = covers_for(member, row["picture"])
        yield row | {"data": file_of(row["picture"], row["size"], covers)} if covers else row
