"""The GM gives a scene its map, sets its scale, and covers or uncovers parts of it."""

from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from campaigns.pictures.attaching import attachable
from campaigns.pictures.storing import delete_if_unused
from rolls.maps.checking import check_map, clean_extent, clean_point
from rolls.maps.models import Map
from rolls.rules import ground
from rolls.rules.ground import EVERYWHERE, Area, Extent
from rolls.story.queries import gms_scene

USUAL_EXTENT = Extent(30, 22.5)
Edges = tuple[float, float, float, float]  # the left, top, right and bottom, in metres


@action
def set_map(
    *,
    by: Member,
    scene_id: UUID,
    picture_id: UUID | None,
    width: float | None = None,
    height: float | None = None,
    covered: bool = False,
) -> Map:
    """Gives a scene a picture or a blank ground. Those on an earlier map stay, as do its covers.

    Only a blank ground takes a `height`, since a picture has its own proportions.
    """
    scene = gms_scene(by, scene_id)
    row = Map.objects.filter(scene=scene).first() or Map(scene=scene, **USUAL_EXTENT._asdict())
    before, width = row.picture_id, row.width if width is None else width
    row.picture = attachable(by, [picture_id], most=1)[0] if picture_id else None
    if row.picture:
        height = width * row.picture.height / max(row.picture.width, 1)
    elif height is None:
        height = width * row.height / row.width
    row.width, row.height = clean_extent(width, height)
    if covered:
        row.covers = [EVERYWHERE]
    row.save()
    delete_if_unused([before])
    return row


@action
def rescale(*, by: Member, scene_id: UUID, width: float) -> Map:
    picture_id = _gms_map(by, scene_id).picture_id
    return set_map(by=by, scene_id=scene_id, picture_id=picture_id, width=width)


@action
def remove_map(*, by: Member, scene_id: UUID) -> None:
    for row in Map.objects.filter(scene=gms_scene(by, scene_id)):
        row.delete()
        delete_if_unused([row.picture_id])


@action
def cover(*, by: Member, scene_id: UUID, area: Edges | None, covered: bool) -> Map:
    """Covers or uncovers a rectangle or, with no `area`, the whole map."""
    row = _gms_map(by, scene_id)
    part = _area_in(Extent(row.width, row.height), area) if area else EVERYWHERE
    if not part.is_empty:
        change = ground.cover if covered else ground.uncover
        row.covers = change((Area(*each) for each in row.covers), part)
        check_map(row)
        row.save(update_fields=["covers"])
    return row


def _area_in(extent: Extent, edges: Edges) -> Area:
    """Finds the rectangle between two opposite corners, whichever way it was drawn."""
    one = clean_point(extent, *edges[:2], fields=("left", "top"))
    other = clean_point(extent, *edges[2:], fields=("right", "bottom"))
    return Area(*map(min, one, other), *map(max, one, other))


def _gms_map(by: Member, scene_id: UUID) -> Map:
    if not (row := Map.objects.filter(scene=gms_scene(by, scene_id)).first()):
        raise Conflict(_("This scene has no map."))
    return row
