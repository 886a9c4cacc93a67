"""Where a reply goes: to the scene and the readers of its post, and never to anyone else."""

from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.slices import slice_of
from rolls.log import gate
from rolls.log.places import THE_TABLE, Place, place_in
from rolls.log.state import scenes_slice
from rolls.models import WHISPER_KINDS, Entry, Scene
from rolls.story.kinds.posts import Addressee, Post, Whisper
from rolls.story.queries import posts_known_to


class Destination(NamedTuple):
    to: list[Addressee] | None  # None if it is no whisper
    scene_id: UUID | None


def destination_of(by: Member, post_id: UUID) -> Destination:
    """Finds where a reply goes. It is a whisper if its scene would show it to new readers."""
    post = get_object_or_404(posts_known_to(by), id=post_id)
    gate.load_shares([post])
    place = _open_place(by, post)
    has_no_new_reader = place.audience is not None and place.audience <= set(post.seats)
    if post.kind not in WHISPER_KINDS and (gate.is_for_the_table(post) or has_no_new_reader):
        return Destination(None, place.scene_id)
    scene_id = place.scene_id if place.includes(post.seats) else None
    return Destination(_other_readers(by, post), scene_id)


def _open_place(by: Member, post: Entry) -> Place:
    """Returns the post's scene if `by` can still write there, and otherwise the table."""
    scene = post.scene_id and slice_of(by.campaign_id, scenes_slice).by_id[post.scene_id]
    if scene and scene.status_for(by.seat) == Scene.Status.OPEN:
        return place_in(by.campaign_id, scene.id)
    return THE_TABLE


def _other_readers(by: Member, post: Entry) -> list[Addressee]:
    content, names = gate.seen_by_author(by, post).content, {}
    if isinstance(content, Whisper):
        names = {each.seat: each.name for each in content.to}
    if isinstance(content, Post) and content.voice == "character":
        names[content.author] = content.who
    others = by.campaign.members.filter(id__in=post.seats).exclude(id=by.id)
    return [
        Addressee(seat=str(each.id), name=names.get(str(each.id), each.name)) for each in others
    ]
