"""Progress clocks: named counts on a scene, which the GM ticks. They write nothing in the log."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, TooLarge
from campaigns.lib.text import clean_line, clean_number
from campaigns.models import NAME_LIMIT, Member, Seat
from campaigns.slices import State, state_slice
from rolls.models import Scene
from rolls.story.models import CLOCK_SIZES, CLOCKS_IN_A_SCENE, ProgressClock
from rolls.story.queries import gms_scene
from rolls.story.storyline import SceneCard


class Progress(NamedTuple):
    id: UUID
    name: str
    size: int
    ticks: int
    hidden: bool


@state_slice("story.ProgressClock rolls.Scene")
def progress_slice(campaign_id: UUID) -> Mapping[UUID, list[Progress]]:
    """Reads the progress clocks of the scenes that are not closed, by scene."""
    clocks = ProgressClock.objects.filter(scene__campaign=campaign_id)
    found = defaultdict(list)
    for scene_id, *columns in clocks.exclude(scene__status=Scene.Status.CLOSED).values_list(
        "scene", *Progress._fields
    ):
        found[scene_id].append(Progress(*columns))
    return dict(found)


def progress_in(state: State, seat: Seat, scene: SceneCard | None) -> tuple[Progress, ...]:
    """Returns the clocks that a seat sees in a scene. To someone who has left, it is closed."""
    if not scene or scene.status == Scene.Status.CLOSED:
        return ()
    clocks = state[progress_slice].get(scene.id, ())
    return tuple(each for each in clocks if seat.is_gm or not each.hidden)


def gms_clock(by: Member, clock_id: UUID) -> ProgressClock:
    require_gm(by)
    clocks = ProgressClock.objects.filter(scene__campaign=by.campaign_id)
    clock = get_object_or_404(clocks.select_related("scene"), id=clock_id)
    _refuse_closed(clock.scene)
    return clock


@action
def add_clock(
    *, by: Member, scene_id: UUID, name: str, size: int, hidden: bool = False
) -> ProgressClock:
    scene = gms_scene(by, scene_id)
    _refuse_closed(scene)
    if scene.progress_clocks.count() >= CLOCKS_IN_A_SCENE:
        message = _("A scene has at most %(limit)d progress clocks.")
        raise TooLarge(message % {"limit": CLOCKS_IN_A_SCENE})
    return scene.progress_clocks.create(
        name=_clean_name(name), size=_clean_size(size, 0), hidden=hidden
    )


@action
def change_clock(
    *,
    by: Member,
    clock_id: UUID,
    name: str | None = None,
    size: int | None = None,
    hidden: bool | None = None,
) -> ProgressClock:
    """Changes what is given, and leaves the rest as it is."""
    clock = gms_clock(by, clock_id)
    clock.name = clock.name if name is None else _clean_name(name)
    clock.size = clock.size if size is None else _clean_size(size, clock.ticks)
    clock.hidden = clock.hidden if hidden is None else hidden
    clock.save()
    return clock


@action
def tick(*, by: Member, clock_id: UUID, steps: int = 1) -> ProgressClock:
    """Fills segments or, with negative `steps`, empties them."""
    clock = gms_clock(by, clock_id)
    if not 0 <= clock.ticks + steps <= clock.size:
        message = _("“%(name)s” is already at %(ticks)d of %(size)d.")
        raise Conflict(message % vars(clock), "steps")
    clock.ticks += steps
    clock.save(update_fields=["ticks"])
    return clock


@action
def remove_clock(*, by: Member, clock_id: UUID) -> None:
    gms_clock(by, clock_id).delete()


def _refuse_closed(scene: Scene) -> None:
    if scene.status == Scene.Status.CLOSED:
        raise Conflict(_("This scene is closed."))


def _clean_name(name: str) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)


def _clean_size(size: int, ticks: int) -> int:
    allowed = range(max(ticks, CLOCK_SIZES.start), CLOCK_SIZES.stop)
    return clean_number(size, field="size", label=_("Segments"), allowed=allowed)
