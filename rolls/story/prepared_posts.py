"""Narration that the GM writes ahead, and releases into its scene."""

from collections.abc import Sequence
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import TooLarge
from campaigns.models import Member
from campaigns.pictures.attaching import attach
from rolls.checks.terms import character_in_play
from rolls.models import Entry
from rolls.story import post_rolls
from rolls.story.models import PreparedPost
from rolls.story.posts import Draft, clean_post, ready_to_post, write_post
from rolls.story.queries import gms_scene

MAX_PREPARED = 100


@action
def prepare_post(
    *,
    by: Member,
    scene_id: UUID,
    text: str,
    character_id: UUID | None = None,
    picture_ids: Sequence[UUID] = (),
) -> PreparedPost:
    """Any `[[2d6]]` in it is thrown when it is released."""
    scene = gms_scene(by, scene_id)
    if scene.prepared_posts.count() >= MAX_PREPARED:
        message = _("A scene keeps at most %(limit)d prepared posts.")
        raise TooLarge(message % {"limit": MAX_PREPARED})
    return _write(by, PreparedPost(scene=scene), text, character_id, picture_ids)


@action
def rewrite_prepared(
    *,
    by: Member,
    prepared_id: UUID,
    text: str,
    character_id: UUID | None = None,
    picture_ids: Sequence[UUID] | None = None,
) -> PreparedPost:
    """With no `picture_ids`, it keeps its pictures."""
    ready = _gms_prepared(by, prepared_id)
    pictures = _picture_ids(ready) if picture_ids is None else picture_ids
    return _write(by, ready, text, character_id, pictures)


@action
def discard_prepared(*, by: Member, prepared_id: UUID) -> None:
    ready = _gms_prepared(by, prepared_id)
    attach(by, ready.pictures, [])
    ready.delete()


@action
def release(*, by: Member, prepared_id: UUID) -> Entry:
    ready = _gms_prepared(by, prepared_id)
    draft = Draft(
        text=ready.text,
        scene_id=ready.scene_id,
        character_id=ready.character_id,
        picture_ids=_picture_ids(ready),
    )
    ready.delete()
    return write_post(by=by, draft=draft)


def _gms_prepared(by: Member, prepared_id: UUID) -> PreparedPost:
    require_gm(by)
    return get_object_or_404(PreparedPost, scene__campaign=by.campaign_id, id=prepared_id)


def _picture_ids(ready: PreparedPost) -> list[UUID]:
    return list(ready.pictures.values_list("picture", flat=True))


def _write(
    by: Member,
    ready: PreparedPost,
    text: str,
    character_id: UUID | None,
    picture_ids: Sequence[UUID],
) -> PreparedPost:
    ready.text = clean_post(text, has_pictures=bool(picture_ids))
    ready.character = character_in_play(by, character_id) if character_id else None
    to_post = ready_to_post(Draft(text=ready.text, picture_ids=picture_ids))
    post_rolls.check_typed(by, to_post.text, ready.character)
    ready.save()
    attach(by, ready.pictures, picture_ids)
    return ready
