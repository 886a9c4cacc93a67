"""Writing, editing and withdrawing posts."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib import rows
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.lib.text import clean_text
from campaigns.models import Member
from campaigns.pictures.attaching import attach
from campaigns.pictures.models import Pin
from characters.models import Character
from characters.sheets.state import Face
from rolls import log
from rolls.checks.terms import in_play
from rolls.log import NewEntry, chain
from rolls.log.kind import Kind
from rolls.log.places import Place, in_scene, within
from rolls.models import KINDS_WITH_TEXT, Entry, EntryText, Visibility
from rolls.obstacles.kinds.post import Voice
from rolls.obstacles.schemas import RollIn
from rolls.story import calls, commands, mentions, post_rolls, post_turns, whispers
from rolls.story.kinds.posts import Edit, Post, Speaker, Whisper, Withdrawal
from rolls.story.queries import posts_known_to
from rolls.story.replies import Destination, destination_of
from rolls.story.signals import post_withdrawing

TEXT_LIMIT = 20_000
MAX_EDITS = 50


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A post not yet sent. With no character, a GM narrates and a player is out of character."""

    text: str
    scene_id: UUID | None = None
    character_id: UUID | None = None
    out_of_character: bool = False
    # A whisper to these characters' players and the GMs. Empty is the GMs alone.
    to: Sequence[UUID] | None = None
    to_seats: Sequence[UUID] = ()  # a whisper to people, who need no character
    reply_to_id: UUID | None = None  # a post, whose scene and readers this one takes
    calls: Sequence[UUID] = ()
    calls_everyone: bool = False  # all who will read it, in place of `calls`
    due_at: datetime | None = None
    rolls: Sequence[RollIn] = ()
    picture_ids: Sequence[UUID] = ()
    turn: post_turns.Turn = post_turns.NO_TURN


def clean_post(text: str, *, has_pictures: bool = False) -> str:
    return clean_text(
        text, field="text", label=_("Text"), limit=TEXT_LIMIT, required=not has_pictures
    )


def ready_to_post(draft: Draft) -> Draft:
    """Returns the draft with its text cleaned, and any command at its start obeyed."""
    has_pictures = bool(draft.picture_ids)
    text, is_for_the_gm = commands.obeyed(clean_post(draft.text, has_pictures=has_pictures))
    draft = replace(draft, text=clean_post(text, has_pictures=has_pictures))
    return replace(draft, to=(), to_seats=()) if is_for_the_gm else draft


@action
def write_post(*, by: Member, draft: Draft) -> Entry:
    """Writes a post with its rolls, attacks and end of turn. If any is refused, nothing is."""
    require_player(by)
    draft = ready_to_post(draft)
    text, character = draft.text, speaker_of(by, draft)
    rolls = post_rolls.planned(text, draft.rolls, character)
    to, scene_id = destination_for(by, draft)
    scene_id = post_turns.scene_for(by, draft.turn, scene_id, is_whisper=to is not None)
    with in_scene(by, scene_id) as scene:
        if character and character.player_id != by.id:
            scene.require_present([character.player_id])
        with within(whispers.place_for(by, to, scene)) as place:
            called = _called(by, draft, place)
            salt = secrets.token_hex(16)
            facts = _facts(by, draft, character, scene_id, called)
            facts.update(text_digest=chain.text_digest(salt, text))
            content = Post(**facts) if to is None else Whisper(**facts, to=to)
            post = log.append(by, NewEntry.of(content))
            rows.insert(EntryText(entry=post, post=post, salt=salt, text=text))
            if draft.picture_ids:
                attach(by, post.pictures, draft.picture_ids)
            with within(Place(post_id=post.id)):
                post_rolls.throw(by, rolls)
                post_turns.attack(by, draft.turn, scene_id)
        post_turns.end(by, draft.turn)
    calls.settle_with(post, character)
    calls.make(post, called, draft.due_at)
    mentions.record(post, text)
    return post


def destination_for(by: Member, draft: Draft) -> Destination:
    if not draft.reply_to_id:
        to = whispers.addressed(by, draft.to, draft.to_seats)
        scene_id = draft.scene_id if to is None else whispers.scene_for(by, draft.scene_id)
        return Destination(to, scene_id)
    if draft.to or draft.to_seats:
        raise Invalid(_("A reply goes to those who read its post, or to the GM alone."), "to")
    usual = destination_of(by, draft.reply_to_id)
    return usual if draft.to is None else usual._replace(to=[])


def speaker_of(by: Member, draft: Draft) -> Face | None:
    if not draft.character_id:
        return None
    if draft.out_of_character:
        raise Invalid(_("A post is in character or out of it, not both."), "character")
    character = in_play(by, draft.character_id).face
    calls.require_own_voice(by, character)
    return character


def _called(by: Member, draft: Draft, place: Place) -> list[Character]:
    ids = calls.everyone_in(by, place) if draft.calls_everyone else draft.calls
    called = calls.callable_by(by, ids, place)
    if draft.calls_everyone and not called:
        raise Invalid(_("No character is here to be called on."), "calls")
    if draft.due_at:
        calls.check_due(draft.due_at, called)
    return called


def _facts(
    by: Member,
    draft: Draft,
    character: Face | None,
    scene_id: UUID | None,
    called: Sequence[Character],
) -> dict[str, Any]:
    voice: Voice = "narration" if by.is_gm and not draft.out_of_character else "out_of_character"
    facts: dict[str, Any] = {"author": str(by.id), "voice": voice}
    if character:
        speaker = Speaker(character=str(character.id), name=character.name)
        if character.is_hidden_in(scene_id):
            speaker = speaker.model_copy(update={"is_hidden": True, "unnamed": True})
        facts.update(speaker=speaker, voice="npc" if character.is_npc else "character")
    if draft.reply_to_id:
        facts.update(answers=str(draft.reply_to_id))
    if called:
        facts.update(calls=[each.name for each in called])
    if draft.due_at:
        facts.update(due=draft.due_at.astimezone(UTC).isoformat())
    return facts


@action
def edit_post(*, by: Member, post_id: UUID, text: str, seen_edits: int | None = None) -> Entry:
    """Adds a version, and rolls nothing. `seen_edits` is the count that the author's screen had."""
    post = get_object_or_404(posts_known_to(by), id=post_id)
    require_player(by)
    if post.by_id != by.id:
        raise Forbidden(_("Only its author can edit a post."))
    versions, text = _versions(post), clean_post(text, has_pictures=post.pictures.exists())
    if not versions:
        raise Conflict(_("This post was withdrawn."))
    if text == versions[-1]:
        return post
    commands.refuse_in_an_edit(text)
    if seen_edits not in (None, len(versions) - 1):
        raise Conflict(_("This post was edited elsewhere meanwhile. Read it, then edit again."))
    if len(versions) > MAX_EDITS:
        raise TooLarge(_("A post can be edited %(limit)d times.") % {"limit": MAX_EDITS})
    salt = secrets.token_hex(16)
    edit = _append_about(by, post, Edit(text_digest=chain.text_digest(salt, text)))
    EntryText.objects.create(entry=edit, post=post, salt=salt, text=text)
    mentions.forget(post)
    mentions.record(post, text)
    return post


@action
def withdraw_post(*, by: Member, post_id: UUID) -> Entry:
    """Erases every version and its pictures, for good. Its rolls stay."""
    post = get_object_or_404(posts_known_to(by), id=post_id)
    if not (by.is_gm or post.by_id == by.id):
        raise Forbidden(_("Only its author or a GM can withdraw a post."))
    if _versions(post):
        post_withdrawing.send(None, post=post)
        EntryText.objects.filter(post=post).delete()
        Pin.objects.filter(picture__in=post.pictures.values("picture")).delete()
        attach(by, post.pictures, [])
        _append_about(by, post, Withdrawal())
        calls.forget(post)
        mentions.forget(post)
    return post


def _versions(post: Entry) -> list[str]:
    if post.kind not in KINDS_WITH_TEXT:
        raise Invalid(_("This text is part of the log itself, and cannot be changed."))
    texts = EntryText.objects.filter(post=post).order_by("entry__position")
    return list(texts.values_list("text", flat=True))


def _append_about(by: Member, post: Entry, content: Kind) -> Entry:
    visibility = Visibility.PUBLIC if post.known else Visibility.PRIVATE
    entry = NewEntry.of(content, visibility, players=post.seats, subject_id=post.id)
    return log.append(by, replace(entry, scene_id=post.scene_id))
