"""Narration that the GM writes ahead, and releases into its scene."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.text import clean_number
from campaigns.models import Member
from campaigns.pictures.attaching import attach
from rolls.checks.terms import character_in_play
from rolls.log.places import place_in
from rolls.models import Entry
from rolls.story import calls, post_rolls, signals
from rolls.story.models import PreparedCall, PreparedPost
from rolls.story.posts import Draft, clean_post, ready_to_post, write_post
from rolls.story.queries import gms_scene, players_characters

MAX_PREPARED = 100


class Calling(NamedTuple):
    """Whom a prepared post calls on when it is released, and how long they then have."""

    character_ids: Sequence[UUID] = ()
    everyone: bool = False
    days: int | None = None


NOBODY = Calling()


@action
def prepare_post(
    *,
    by: Member,
    scene_id: UUID,
    text: str,
    character_id: UUID | None = None,
    picture_ids: Sequence[UUID] = (),
    calling: Calling = NOBODY,
) -> PreparedPost:
    """Stores a post for later. Any `[[2d6]]` in it is thrown when it is released."""
    scene = gms_scene(by, scene_id)
    if scene.prepared_posts.count() >= MAX_PREPARED:
        message = _("A scene keeps at most %(limit)d prepared posts.")
        raise TooLarge(message % {"limit": MAX_PREPARED})
    return _write(by, PreparedPost(scene=scene), text, character_id, picture_ids, calling)


@action
def rewrite_prepared(
    *,
    by: Member,
    prepared_id: UUID,
    text: str,
    character_id: UUID | None = None,
    picture_ids: Sequence[UUID] | None = None,
    calling: Calling = NOBODY,
) -> PreparedPost:
    """Changes a prepared post. With no `picture_ids`, it keeps its pictures."""
    ready = _gms_prepared(by, prepared_id)
    pictures = _picture_ids(ready) if picture_ids is None else picture_ids
    return _write(by, ready, text, character_id, pictures, calling)


@action
def discard_prepared(*, by: Member, prepared_id: UUID) -> None:
    ready = _gms_prepared(by, prepared_id)
    attach(by, ready.pictures, [])
    ready.delete()


@action
def release(*, by: Member, prepared_id: UUID) -> Entry:
    """Publishes a prepared post, which calls on its characters who are in the scene by then."""
    ready = _gms_prepared(by, prepared_id)
    chosen = set(ready.calls.values_list("character", flat=True))
    present = calls.everyone_in(by, place_in(by.campaign_id, ready.scene_id))
    called = [each for each in present if ready.calls_everyone or each in chosen]
    days = ready.days_to_answer if called else None
    draft = Draft(
        calls=called,
        due_at=timezone.now() + timedelta(days=days) if days else None,
        text=ready.text,
        scene_id=ready.scene_id,
        character_id=ready.character_id,
        picture_ids=_picture_ids(ready),
    )
    post = write_post(by=by, draft=draft)
    signals.post_released.send(None, ready=ready, post=post)
    ready.delete()
    return post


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
    calling: Calling,
) -> PreparedPost:
    ready.text = clean_post(text, has_pictures=bool(picture_ids))
    ready.character = character_in_play(by, character_id) if character_id else None
    to_post = ready_to_post(Draft(text=ready.text, picture_ids=picture_ids))
    post_rolls.check_typed(by, to_post.text, ready.character)
    called = players_characters(by, calling.character_ids, "calls")
    if calling.days is not None:
        allowed = range(1, calls.MOST_DAYS + 1)
        clean_number(calling.days, field="days", label=_("Days to answer"), allowed=allowed)
        if not (called or calling.everyone):
            raise Invalid(_("Choose whom to call on, or leave the due time empty."), "days")
    ready.calls_everyone, ready.days_to_answer = calling.everyone, calling.days
    ready.save()
    ready.calls.all().delete()
    PreparedCall.objects.bulk_create(PreparedCall(post=ready, character=each) for each in called)
    attach(by, ready.pictures, picture_ids)
    return ready
