"""An entry as the API and its stream give it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema
from pydantic import ConfigDict

from rolls.checks.kinds.game_test import GameTest
from rolls.log.facts import Part
from rolls.log.kind import Seen


class SideOut(Schema):
    """One side of a roll. What the viewer may not know is left out."""

    model_config = ConfigDict(extra="allow")

    character: UUID | None = None
    name: str | None = None
    skill: str | None = None
    dice: list[int] | None = None
    total: int | None = None
    critical: int | None = None


class EntryOut(Schema):
    model_config = ConfigDict(extra="allow")

    id: UUID
    number: int | None
    fingerprint: str | None
    at: datetime
    test: str
    visibility: str
    void: bool
    outcome: str | None = None
    retry: bool | None = None
    note: str | None = None
    physical: bool | None = None
    self_set: bool | None = None
    tied_throws: list[list[list[int] | None]] | None = None
    ruling: dict[str, Any] | None = None
    sides: list[SideOut]


def entry_json(seen: Seen) -> Part:
    """Returns an entry's JSON. A reveal has its roll's present outcome, sides and rulings."""
    shown, content = seen.shown, seen.content
    payload = content.as_json(seen) | {
        "id": str(seen.id),
        "number": seen.number,
        "fingerprint": seen.fingerprint,
        "at": seen.at.isoformat(),
        "test": content.test_key(seen) if isinstance(content, GameTest) else seen.kind,
        "visibility": seen.visibility,
        "mission": seen.mission_id and str(seen.mission_id),
        "round": seen.round,
        "void": shown.void,
    }
    if seen.subject_id:
        payload["subject"] = str(seen.subject_id)
    if shown.ruling:
        payload["ruling"] = shown.ruling
    return payload
