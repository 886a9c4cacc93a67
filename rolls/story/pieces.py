"""A scene's NPCs, obstacles and objects: opening it brings them in, and closing clears them away.

Those of a scene with a cast come into the view of the cast alone.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member
from campaigns.state import state_for
from characters.models import Character, LastSeen, Status
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from characters.sheets.likeness import likeness
from characters.sheets.state import roster_slice
from rolls.combat import props, turns
from rolls.combat.battle import Fighter, wounds_in
from rolls.combat.models import Combatant, Prop
from rolls.log.state import scenes_slice
from rolls.models import Scene, Visibility
from rolls.obstacles import obstacles
from rolls.story import leftovers, whereabouts
from rolls.story.models import Placement, PreparedPost
from rolls.story.queries import gms_scene
from rolls.story.signals import piece_removed


@action
def add_piece(
    *,
    by: Member,
    scene_id: UUID,
    npc_id: UUID | None = None,
    obstacle_id: UUID | None = None,
    prop_id: UUID | None = None,
    stays_hidden: bool = False,
) -> Placement:
    """Places an existing NPC, obstacle or object in a scene. An NPC or object may be in several."""
    scene = gms_scene(by, scene_id)
    if scene.status == Scene.Status.CLOSED:
        raise Conflict(_("This scene is closed."))
    thing: dict[str, Any]
    if npc_id and not (obstacle_id or prop_id):
        thing = {"character": npcs.gms_npc(by, npc_id)}
    elif obstacle_id and not (npc_id or prop_id):
        thing = {"obstacle": obstacles.move_to_scene(by=by, obstacle_id=obstacle_id, scene=scene)}
    elif prop_id and not (npc_id or obstacle_id):
        thing = {"prop": props.gms_prop(by, prop_id)}
    else:
        raise Invalid(_("Choose one NPC, obstacle or object."))
    piece, _is_new = scene.placements.update_or_create(
        **thing, defaults={"stays_hidden": stays_hidden}
    )
    if scene.status == Scene.Status.OPEN:
        reveal_obstacles(by, scene, piece)
        _arrive(scene, piece)
    return piece


def _arrive(scene: Scene, piece: Placement) -> None:
    thing = piece.character or piece.prop
    if thing and thing.apart_in != _stage_of(scene):
        piece.created_at = distinct_now()
        piece.save(update_fields=["created_at"])
        whereabouts.settle(scene.campaign)
    if not piece.stays_hidden:
        _set_hidden(scene, [piece], _stage_of(scene), hidden=False)


def _stage_of(scene: Scene) -> UUID | None:
    return scene.id if scene.has_cast else None


@action
def add_npcs(
    *,
    by: Member,
    scene_id: UUID,
    name: str,
    levels: Mapping[str, int],
    count: int = 1,
    notes: str = "",
    gear: Sequence[ItemDesign] = (),
    stays_hidden: bool = False,
) -> list[Character]:
    """Makes `count` identical NPCs, hidden, and places them in the scene."""
    beside = names_beside(by, gms_scene(by, scene_id), hidden=stays_hidden)
    make_room(by, count)
    made = npcs.create_npcs(
        by=by,
        name=name,
        levels=levels,
        count=count,
        hidden=True,
        notes=notes,
        gear=gear,
        beside=beside,
    )
    for npc in made:
        add_piece(by=by, scene_id=scene_id, npc_id=npc.id, stays_hidden=stays_hidden)
    return made


def names_beside(by: Member, scene: Scene | None, *, hidden: bool) -> set[str]:
    """Returns the names of the NPCs that new ones will stand beside.

    Hidden NPCs count only for others that are `hidden`, so no gap in the numbers betrays one.
    """
    living = npcs.npcs_known_to(by)
    names = set(living.filter(hidden=False, apart_in=None).values_list("name", flat=True))
    if not scene:
        loose = living.filter(~Exists(Placement.objects.filter(character=OuterRef("pk"))))
        return names | set(loose.values_list("name", flat=True) if hidden else ())
    placed = scene.placements.filter(character__in=living)
    if not hidden:
        is_open = scene.status == Scene.Status.OPEN
        placed = placed.filter(Q(character__hidden=False) if is_open else Q(stays_hidden=False))
    return names | set(placed.values_list("character__name", flat=True))


def make_room(by: Member, count: int) -> None:
    """Retires the extras of closed scenes, if `count` more NPCs would pass the limit."""
    if npcs.npcs_known_to(by).count() + count > npcs.MAX_NPCS:
        retire_extras(by.campaign_id, by.campaign.scenes.filter(status=Scene.Status.CLOSED))


def retire_extras(campaign_id: UUID, over: QuerySet[Scene]) -> None:
    """Retires the numbered NPCs that only these scenes had. Their kind stays in the bestiary."""
    pieces = _pieces_of(campaign_id).exclude(character=None)
    posts = PreparedPost.objects.filter(scene__campaign=campaign_id).exclude(character=None)
    extras = Character.objects.filter(
        id__in=pieces.filter(scene__in=over).values("character"),
        name__regex=r" [0-9]+$",
        status=Status.APPROVED,
        hidden=True,
    )
    fighters = Combatant.objects.filter(character__campaign=campaign_id)
    for needed in (pieces.exclude(scene__in=over), posts.exclude(scene__in=over), fighters):
        extras = extras.exclude(id__in=needed.values("character"))
    extras.update(status=Status.DEAD)


def offered_npcs(by: Member) -> list[Fighter]:
    """Lists the NPCs that a scene is offered in person. Others come afresh from the bestiary.

    They are those in play now, and those off the stage who are unhurt and have no number.
    """
    state = state_for(by)
    wounds, off_stage = wounds_in(state, by.seat), state[scenes_slice].off_stage
    fighters = (wounds[npc.id] for npc in state[roster_slice].npcs_known_to(by.seat))
    return [
        each
        for each in fighters
        if not (each.character.hidden and each.character.id in off_stage)
        or (likeness(each.character) == each.character.name and each.hit_points == each.maximum)
    ]


@action
def remove_piece(*, by: Member, piece_id: UUID) -> Character | None:
    """Takes an NPC, obstacle or object out of a scene, which then no longer brings it in.

    An NPC that was made for a prepared scene is left only in the bestiary, and is returned.
    """
    require_gm(by)
    piece = get_object_or_404(_pieces_of(by.campaign_id), id=piece_id)
    if piece.obstacle_id:
        obstacles.move_to_scene(by=by, obstacle_id=piece.obstacle_id, scene=None)
    if piece.character and piece.character.apart_in == piece.scene_id:
        turns.leave_any_fight(by, [piece.character.id])
    piece.delete()
    piece_removed.send(None, piece=piece)
    whereabouts.settle(by.campaign)
    if piece.scene.status != Scene.Status.PREPARED:
        return None
    return next(iter(leftovers.retire_npcs(by, [piece], since=piece.scene.created_at)), None)


def reveal_obstacles(by: Member, scene: Scene, only: Placement | None = None) -> None:
    pieces = scene.placements.filter(id=only.id) if only else scene.placements.all()
    due = pieces.filter(stays_hidden=False, obstacle__revealed=False, obstacle__closed=False)
    for piece in due.exclude(obstacle__visibility=Visibility.SECRET):
        assert piece.obstacle_id
        obstacles.reveal(by=by, obstacle_id=piece.obstacle_id)


def bring_in(scene: Scene) -> None:
    _set_hidden(scene, list(scene.placements.filter(stays_hidden=False)), None, hidden=False)


def clear_away(scene: Scene) -> None:
    """Puts away a scene's pieces, except those that another open scene for all has brought in."""
    shown = _pieces_of(scene.campaign_id).filter(scene__status=Scene.Status.OPEN)
    shown = shown.filter(scene__has_cast=False, stays_hidden=False)
    same = shown.filter(Q(character=OuterRef("character")) | Q(prop=OuterRef("prop")))
    pieces = _pieces_of(scene.campaign_id).filter(~Exists(same), scene=scene)
    _set_hidden(scene, list(pieces), None, hidden=True)


def delete_used_props(campaign_id: UUID) -> None:
    """Deletes the objects of closed scenes, unless a scene that is still to close has them."""
    pieces = _pieces_of(campaign_id).exclude(prop=None)
    used = pieces.filter(scene__status=Scene.Status.CLOSED).values("prop")
    needed = pieces.exclude(scene__status=Scene.Status.CLOSED).values("prop")
    Prop.objects.filter(id__in=used).exclude(id__in=needed).delete()


def _pieces_of(campaign_id: UUID) -> QuerySet[Placement]:
    """Returns the placements of all but the players' characters."""
    return Placement.objects.filter(scene__campaign=campaign_id, character__player=None)


def _set_hidden(
    scene: Scene, pieces: list[Placement], stage_id: UUID | None, *, hidden: bool
) -> None:
    """Shows or hides them on one stage. Those who have gone elsewhere stay as they are there."""
    ids = [piece.character_id for piece in pieces]
    characters = scene.campaign.characters.filter(id__in=ids, player=None, status=Status.APPROVED)
    if hidden:
        LastSeen.objects.filter(character__in=characters).update(hidden=True)
    for npc in characters.filter(apart_in=stage_id, hidden=not hidden):
        npc.hidden = hidden
        npc.save(update_fields=["hidden"])
        (npcs.npc_hidden if hidden else npcs.npc_revealed).send(None, npc=npc)
    objects = Prop.objects.filter(id__in=[piece.prop_id for piece in pieces], apart_in=stage_id)
    objects.update(hidden=hidden)
