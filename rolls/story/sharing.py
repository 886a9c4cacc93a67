"""Sharing a closed scene: the whole table may then read what was written there for its cast."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.refusals import Conflict
from campaigns.models import Member, Seat
from campaigns.slices import State, state_slice
from rolls import log
from rolls.log.state import scenes_slice
from rolls.models import WHISPER_KINDS, Entry, Scene, SharedEntry, Visibility
from rolls.obstacles.models import Attempt
from rolls.story.kinds.sharing import Sharing
from rolls.story.queries import gms_scene
from rolls.story.scenes import make_known_to_all


@action
def share_scene(*, by: Member, scene_id: UUID) -> Scene:
    """Lets everyone read a closed scene. What is written after a reopening needs sharing anew."""
    scene = gms_scene(by, scene_id)
    if scene.status != Scene.Status.CLOSED:
        raise Conflict(_("Only a closed scene can be shared."))
    if not is_kept_from_the_table(scene):
        if scene.has_cast or SharedEntry.objects.filter(entry__scene=scene).exists():
            return scene
        raise Conflict(_("The table can already read this scene."))
    sharing = log.append(by, log.NewEntry.of(Sharing(shared_scene=str(scene.id), name=scene.name)))
    entry_ids = _for_the_cast_alone(scene).values_list("id", flat=True)
    SharedEntry.objects.bulk_create(SharedEntry(entry_id=id, share=sharing) for id in entry_ids)
    make_known_to_all(scene)
    scene.save()
    return scene


def is_kept_from_the_table(scene: Scene) -> bool:
    """Whether sharing this scene would tell the table anything."""
    return not scene.was_for_all or _for_the_cast_alone(scene).exists()


@state_slice("rolls.Scene rolls.SharedEntry")
def shared_slice(campaign_id: UUID) -> frozenset[UUID]:
    """Reads the ids of the scenes that were shared since they last closed."""
    rows = SharedEntry.objects.filter(
        entry__scene=OuterRef("pk"), share__at__gte=OuterRef("closed_at")
    )
    scenes = Scene.objects.filter(Exists(rows), campaign=campaign_id, status=Scene.Status.CLOSED)
    return frozenset(scenes.values_list("id", flat=True))


def can_be_shared(state: State, seat: Seat, scene_id: UUID) -> bool:
    scene = state[scenes_slice].by_id[scene_id]
    if not (seat.is_gm and scene.status == Scene.Status.CLOSED):
        return False
    return not scene.was_for_all or (bool(scene.past_seats) and scene.id not in state[shared_slice])


def _for_the_cast_alone(scene: Scene) -> QuerySet[Entry]:
    """Returns the entries that would be public but for the cast, and are not shared yet.

    Whispers, their rolls and private attacks list their readers too, and are left out. So is an
    entry about another, since the gate lets it follow that one.
    """
    entry = OuterRef("pk")
    is_private = Attempt.objects.filter(entry=entry, obstacle__visibility=Visibility.PRIVATE)
    return (
        Entry.objects.filter(scene=scene, readers__isnull=False, subject=None)
        .exclude(kind__in=WHISPER_KINDS)
        .exclude(post__kind__in=WHISPER_KINDS)
        .exclude(Exists(is_private))
        .exclude(Exists(SharedEntry.objects.filter(entry=entry)))
    )
