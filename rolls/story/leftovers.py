"""What was made for a prepared scene goes with it, or it would turn up at the table."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from campaigns.models import Member
from characters.models import Character
from characters.sheets import npcs
from rolls.combat.models import Combatant
from rolls.story.models import Placement, PreparedPost


def discard(by: Member, removed: Iterable[Placement], *, since: datetime) -> None:
    """Deletes the obstacles and objects of these deleted placements, and retires their NPCs.

    It spares what is older than `since`, in the players' view, or used elsewhere.
    """
    campaign, removed = by.campaign, list(removed)
    for things, column in (
        (campaign.obstacles.filter(revealed=False, requests=None), "obstacle_id"),
        (campaign.props.filter(hidden=True, harms=None), "prop_id"),
    ):
        _made_for(removed, things, column, since).delete()
    retire_npcs(by, removed, since=since)


def retire_npcs(by: Member, removed: list[Placement], *, since: datetime) -> list[Character]:
    """Retires those whom the bestiary can give back as they are, and returns them."""
    unhurt = npcs.npcs_known_to(by).filter(hidden=True, harms=None)
    idle = _made_for(removed, unhurt, "character_id", since)
    for model in (PreparedPost, Combatant):
        idle = idle.exclude(id__in=model.objects.filter(character__in=unhurt).values("character"))
    reacting = by.campaign.obstacles.filter(closed=False).exclude(reactor=None)
    retired = list(idle.exclude(id__in=reacting.values("reactor")))
    for npc in retired:
        npcs.retire_npc(by=by, npc_id=npc.id)
    return retired


def _made_for(
    removed: list[Placement], things: QuerySet[Any], column: str, since: datetime
) -> QuerySet[Any]:
    ids = {getattr(each, column) for each in removed} - {None}
    elsewhere = Placement.objects.filter(**{f"{column}__in": ids}).values(column)
    return things.filter(id__in=ids, created_at__gt=since).exclude(id__in=elsewhere)
