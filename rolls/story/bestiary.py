"""Brings NPCs from the bestiary into a scene or, with no scene, to the table."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.models import Member
from characters.models import Character
from characters.sheets import npcs
from characters.sheets.likeness import likeness
from characters.sheets.roster import characters_known_to
from rolls.story import pieces
from rolls.story.queries import gms_scene


@action
def take_from_bestiary(
    *, by: Member, npc_id: UUID, count: int, scene_id: UUID | None = None, hidden: bool = False
) -> list[Character]:
    """Makes fresh copies of any NPC that the campaign has had, numbered after those there."""
    require_gm(by)
    everyone = characters_known_to(by).filter(player=None)
    model = get_object_or_404(everyone.prefetch_related("skills", "items"), id=npc_id)
    scene = gms_scene(by, scene_id) if scene_id else None
    stem, taken = likeness(model), pieces.names_beside(by, scene, hidden=hidden)
    names = npcs.numbered(stem, count, taken)
    if count == 1 and not npcs.numbers_taken(stem, taken):
        others = everyone.filter(name__startswith=f"{stem} ").exclude(name=model.name)
        names = [stem if others.exists() else model.name]
    pieces.make_room(by, count)
    made = [npcs.fresh_copy(by=by, npc=model, name=n, hidden=hidden or bool(scene)) for n in names]
    for npc in made:
        if scene:
            pieces.add_piece(by=by, scene_id=scene.id, npc_id=npc.id, stays_hidden=hidden)
    return made
