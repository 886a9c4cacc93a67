"""Makes whichever kind of roll a `RollIn` describes, for the API and for posts."""

from collections.abc import Set
from typing import Any

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.models import Member
from rolls.checks.free import FREE, roll_free
from rolls.log.places import in_scene
from rolls.models import Entry
from rolls.obstacles import requests, schemas
from rolls.obstacles.challenges import roll_or_challenge

_ANY_ROLL = {"character", "note", "dice", "scene"}


def roll_from(by: Member, body: schemas.RollIn) -> list[Entry]:
    """Makes the roll. It returns no entry while a contest waits for the other player's dice."""
    with in_scene(by, body.scene):
        return _rolled(by, body)


def _rolled(by: Member, body: schemas.RollIn) -> list[Entry]:
    shared: dict[str, Any] = {"by": by, "character_id": body.character, "dice": body.dice}
    shared["note"] = body.note or ""
    if body.request:
        refuse_other_fields(by, body, _ANY_ROLL | {"request"})
        return requests.answer(request_id=body.request, **shared)
    if body.obstacle:
        refuse_other_fields(by, body, _ANY_ROLL | {"obstacle"})
        return requests.attempt(obstacle_id=body.obstacle, **shared)
    if body.test == FREE:
        _refuse_fields(_given(body) - _ANY_ROLL - {"test", "expression", "visibility"})
        return [roll_free(expression=body.expression, visibility=body.visibility or "", **shared)]
    if not body.test:
        raise Invalid(_("Name a test, a request or an obstacle."), "test")
    _refuse_fields(_given(body) & {"expression"})
    return roll_or_challenge(terms=body.terms(body.test), **shared)


def _given(body: schemas.TermsIn) -> set[str]:
    return set(body.model_dump(exclude_defaults=True))


def refuse_other_fields(by: Member, body: schemas.TermsIn, allowed: Set[str]) -> None:
    for field in sorted(_given(body) - allowed):
        message = _("The request or the obstacle supplies “%(field)s”.") % {"field": field}
        raise (Invalid if by.is_gm else Forbidden)(message, field)


def _refuse_fields(fields: Set[str]) -> None:
    for field in sorted(fields):
        raise Invalid(_("This kind of roll has no “%(field)s”.") % {"field": field}, field)
