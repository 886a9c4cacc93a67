"""A player's export has those who are apart, and the scenes they left, as they last knew them."""

from collections.abc import Iterable, Iterator
from typing import Any

from campaigns.models import Member
from characters.sheets.partings import believed_alive, memories_of
from characters.sheets.state import roster_of
from rolls.log.places import names_of, scenes_known_to

Row = dict[str, Any]


def characters(member: Member, rows: Iterable[Row]) -> Iterator[Row]:
    memories = memories_of(member)
    for row in rows:
        old = memories.get(row["id"])
        yield row | {"status": old.status, "equipment": old.equipment} if old else row


def items(member: Member, rows: Iterable[Row]) -> list[Row]:
    """Lists them by character, so that their order does not tell which are remembered."""
    memories, roster = memories_of(member), roster_of(member.campaign_id)
    known = [row for row in rows if row["character"] not in memories]
    for who, memory in memories.items():
        known += [{**item, "character": who} for item in memory.items if not roster[who].is_npc]
    places = {who: place for place, who in enumerate(roster.characters)}
    return sorted(known, key=lambda row: places[row["character"]])


def participations(member: Member, rows: Iterable[Row]) -> Iterator[Row]:
    alive = believed_alive(member)
    return (row | {"fell": False} if row["character"] in alive else row for row in rows)


def scenes(member: Member, rows: Iterable[Row]) -> Iterator[Row]:
    names = names_of(scenes_known_to(member))
    return (row | {"name": names[row["id"]]} for row in rows)
