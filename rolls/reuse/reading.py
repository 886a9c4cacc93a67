"""Reads a scene's rows as a preparation: nobody hurt, nothing tried, and nothing of the group."""

from collections.abc import Callable
from typing import TypeVar

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery

from characters.models import Character, Status
from characters.sheets.npcs import issued_gear
from rolls.combat.models import Prop, Surroundings
from rolls.maps.models import Spot
from rolls.models import Scene
from rolls.reuse import preparation as values
from rolls.reuse.preparation import Piece, Preparation, first_of_each, ids_of
from rolls.story.models import Placement, PreparedPost

V = TypeVar("V", bound=values.Value)
_WAYS_TO_NPCS = (
    "placements__character",
    "placements__obstacle__reactor",
    "prepared_posts__character",
    "map__spots__character",
)


def with_their_rows(scenes: QuerySet[Scene]) -> list[Scene]:
    """Loads scenes for `as_it_stands`, in a number of queries that does not grow with them."""
    pieces = Placement.objects.filter(character__player=None, obstacle__reactor__player=None)
    posts = PreparedPost.objects.filter(character__player=None).select_related("character")
    spots = Spot.objects.filter(character__player=None).select_related("character", "prop")
    loaded = scenes.order_by("created_at").prefetch_related(
        Prefetch("placements", pieces.select_related("character", "obstacle__reactor", "prop")),
        Prefetch("prepared_posts", posts.prefetch_related("pictures")),
        Prefetch("map__spots", spots),
        "progress_clocks",
        *(f"{npcs}__{rows}" for npcs in _WAYS_TO_NPCS for rows in ("skills", "items")),
    )
    lights = Surroundings.objects.filter(scene=OuterRef("pk")).values("condition")
    return list(loaded.annotate(light=Subquery(lights)))


def has_left_the_table(piece: Placement) -> bool:
    return _is_retired(piece.character) or bool(piece.obstacle and piece.obstacle.closed)


def as_it_stands(scene: Scene, is_wanted: Callable[[Placement], bool]) -> Preparation:
    pieces = list(filter(is_wanted, scene.placements.all()))
    posts, ground = list(scene.prepared_posts.all()), getattr(scene, "map", None)
    spots = list(ground.spots.all()) if ground else []
    placed = [
        (thing, each.stays_hidden) for each in pieces if (thing := each.character or each.prop)
    ]
    # What speaks, reacts or stands here becomes a piece, or no copy would bring it in.
    guests: list[Character | Prop | None] = [each.character for each in posts]
    guests += [each.obstacle.reactor for each in pieces if each.obstacle]
    guests += [each.character or each.prop for each in spots if not _is_retired(each.character)]
    placed += [(thing, thing.hidden) for thing in guests if thing]
    npcs = first_of_each(_npc(each) for each, _hides in placed if isinstance(each, Character))
    props = first_of_each(
        _of_row(values.Prop, each) for each, _hides in placed if isinstance(each, Prop)
    )
    parts = first_of_each(Piece(id=thing.id, stays_hidden=hides) for thing, hides in placed)
    npc_ids, is_played = ids_of(npcs), bool(scene.opened_at)
    prepared = values.Scene(
        name=scene.name,
        notes=scene.notes,
        light=vars(scene)["light"] or "",
        npcs=[each for each in parts if each.id in npc_ids],
        props=[each for each in parts if each.id not in npc_ids],
        obstacles=[_obstacle(each) for each in pieces if each.obstacle],
        posts=[_post(each) for each in posts],
        clocks=[
            _of_row(values.ProgressClock, each, ticks=0 if is_played else each.ticks)
            for each in scene.progress_clocks.all()
        ],
        map=ground and _of_row(values.Map, ground, spots=_standing(spots, parts)),
    )
    return Preparation(npcs=npcs, props=props, scenes=[prepared])


def _is_retired(npc: Character | None) -> bool:
    return bool(npc and npc.status == Status.DEAD)


def _of_row(kind: type[V], row: object, **given: object) -> V:
    """Builds a value from the row's columns of the same names, but for those that are given."""
    columns = {name: getattr(row, name) for name in kind.model_fields if name not in given}
    return kind.model_validate(columns | given)


def _npc(npc: Character) -> values.Npc:
    levels = dict(sorted((skill.key, skill.level) for skill in npc.skills.all()))
    gear = [_of_row(values.Gear, design) for design in issued_gear(npc)]
    return _of_row(values.Npc, npc, levels=levels, gear=gear)


def _obstacle(piece: Placement) -> values.Obstacle:
    terms = _of_row(values.Terms, piece.obstacle)
    return _of_row(values.Obstacle, piece.obstacle, terms=terms, stays_hidden=piece.stays_hidden)


def _post(post: PreparedPost) -> values.Post:
    return _of_row(
        values.Post,
        post,
        picture_ids=[each.picture_id for each in post.pictures.all()],
        days_to_answer=post.days_to_answer if post.calls_everyone else None,
    )


def _standing(spots: list[Spot], pieces: list[Piece]) -> list[values.Spot]:
    found = {each.character_id or each.prop_id: each for each in spots}
    return [_of_row(values.Spot, found[each.id], id=each.id) for each in pieces if each.id in found]
