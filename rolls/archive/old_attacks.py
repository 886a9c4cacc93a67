"""Version 1 of an export has no attacks: each is an obstacle with a `target`.

The attack and its target take that obstacle's id. The attacker is whoever rolled or was asked to.
"""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import Model

from rolls.archive import shapes
from rolls.obstacles.models import Attack, AttackTarget, Attempt, Call, Obstacle, Request


def without_target(row: dict[str, Any]) -> dict[str, Any]:
    """Turns an old obstacle's target into an attack. A bad id stays, so that the row is refused."""
    target = row.get("target")
    if target is not None and not shapes.is_id(target):
        return row
    rest = {column: value for column, value in row.items() if column != "target"}
    return rest | {"attack": row.get("id")} if target else rest


class OldAttacks:
    """Takes a file's checked rows in any order, and then gives those that it lacks."""

    def __init__(self) -> None:
        self._attacks: list[tuple[Attack, AttackTarget]] = []
        self._rollers: dict[UUID, UUID] = {}  # by obstacle or by request
        self._requests: dict[UUID, UUID] = {}  # by obstacle

    def take(self, row: Model, written: dict[str, Any]) -> None:
        match row:
            case Obstacle() if target := written.get("target"):
                attack = Attack(id=row.id, campaign_id=row.campaign_id, at=row.created_at)
                aimed = AttackTarget(
                    id=row.id, attack_id=row.id, character_id=UUID(target), settled=row.closed
                )
                self._attacks.append((attack, aimed))
            case Attempt():
                self._rollers[row.obstacle_id] = row.character_id
            case Call():
                self._rollers[row.request_id] = row.character_id
            case Request():
                self._requests[row.obstacle_id] = row.id

    def rows(self) -> Iterator[Model]:
        for attack, target in self._attacks:
            request_id = self._requests.get(attack.id, attack.id)
            if attacker_id := self._rollers.get(attack.id) or self._rollers.get(request_id):
                attack.attacker_id = attacker_id
                yield from (attack, target)
