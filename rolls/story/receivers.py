"""How the story answers what happens elsewhere."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.dispatch import receiver

from campaigns.missions import mission_closing
from campaigns.models import Campaign, Member, Mission
from characters.models import Character
from characters.sheets.npcs import npc_duplicated
from rolls.checks import signals
from rolls.combat.models import Prop
from rolls.models import Scene
from rolls.story import pieces, scenes, whereabouts
from rolls.story.models import PostCall
from rolls.story.signals import scenes_ending


@receiver(mission_closing)
def end_its_scenes(mission: Mission, **signal: Any) -> None:
    """Closes a mission's open scenes. One that was never opened stays for another mission."""
    scenes_ending.send(None, mission=mission)
    for scene in mission.scenes.filter(status=Scene.Status.OPEN):
        scenes.close(scene)
    mission.scenes.filter(status=Scene.Status.PREPARED).update(mission=None)
    pieces.delete_used_props(mission.campaign_id)
    pieces.retire_extras(mission.campaign_id, mission.scenes.all())
    PostCall.objects.filter(post__mission=mission, post__scene=None).delete()


@receiver(signals.fight_left)
def go_where_they_were_placed(campaign: Campaign, **signal: Any) -> None:
    if campaign.scenes.filter(status=Scene.Status.OPEN, has_cast=True).exists():
        whereabouts.settle(campaign)


@receiver(signals.needed_in_scene)
def bring_them_in(
    by: Member, scene_id: UUID, things: Sequence[Character | Prop], **signal: Any
) -> None:
    for thing in things:
        named: dict[str, Any] = {"prop_id" if isinstance(thing, Prop) else "npc_id": thing.id}
        pieces.add_piece(by=by, scene_id=scene_id, stays_hidden=thing.hidden, **named)
        thing.refresh_from_db(fields=["hidden", "apart_in"])


@receiver(npc_duplicated)
def put_the_twin_beside_it(by: Member, npc: Character, twin: Character, **signal: Any) -> None:
    if npc.apart_in:
        pieces.add_piece(by=by, scene_id=npc.apart_in, npc_id=twin.id, stays_hidden=npc.hidden)
