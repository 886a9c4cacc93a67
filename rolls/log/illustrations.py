"""What a post shows beside its text: its pictures, and its speaker's portrait as it is today."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaigns.models import Viewer
from characters.models import Character, LastSeen
from rolls.log.facts import merged
from rolls.log.kind import kind_of
from rolls.models import Entry, PostPicture


def _speaker(post: Entry, *, for_gm: bool) -> str | None:
    facts = merged(post.facts, post.gm_only) if for_gm else post.facts
    return kind_of(post.kind).model_validate(facts).speaker_id()


def _pictures_of(posts: list[Entry]) -> QuerySet[PostPicture]:
    return PostPicture.objects.filter(post__in=posts).select_related("picture")


def _portrayed(campaign_id: UUID, ids: set[UUID]) -> QuerySet[Character]:
    speakers = Character.objects.filter(id__in=ids, campaign=campaign_id)
    at_the_parting = LastSeen.objects.filter(character=OuterRef("pk"), seat=None).values("hidden")
    speakers = speakers.annotate(hidden_elsewhere=Coalesce(Subquery(at_the_parting), "hidden"))
    return speakers.only("portrait", "hidden", "apart_in")


def load_illustrations(posts: Sequence[Entry]) -> None:
    """Loads the pictures and the speaker of each post, in two queries."""
    pictures = defaultdict(list)
    for row in _pictures_of(list(posts)):
        pictures[row.post_id].append(row.picture)
    speakers = {post.id: _speaker(post, for_gm=True) for post in posts}
    ids = {UUID(each) for each in speakers.values() if each}
    found = {str(each.id): each for each in _portrayed(posts[0].campaign_id, ids)}
    for post in posts:
        post.shown_pictures = tuple(pictures[post.id])
        post.speaker = found.get(speakers[post.id] or "")


def portrait_for(viewer: Viewer, post: Entry) -> UUID | None:
    """Returns the id of the speaker's portrait, unless the speaker is hidden from the viewer."""
    if not (post.speaker and post.speaker.portrait_id):
        return None
    is_there = post.speaker.apart_in == post.scene_id
    is_hidden = post.speaker.hidden if is_there else vars(post.speaker)["hidden_elsewhere"]
    is_known = viewer.is_gm or (not is_hidden and _speaker(post, for_gm=False))
    return post.speaker.portrait_id if is_known else None
