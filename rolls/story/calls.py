"""The GM calls on characters. Each call waits for a post in that character, or for a pass."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.lib import sql
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Member
from campaigns.slices import slice_of
from characters.models import Character, Status
from characters.sheets.roster import sheets_known_to
from characters.sheets.state import Face, roster_of
from rolls.log.places import Place
from rolls.models import Entry, EntryText, Scene
from rolls.story.kinds.posts import spoken_by
from rolls.story.models import PostCall
from rolls.story.queries import players_characters, posts_known_to
from rolls.story.state import calling_posts_slice

MOST_DAYS = 365


def require_own_voice(by: Member, character: Character | Face) -> None:
    """Refuses a player who posts or passes for someone else's character. A GM may."""
    if not by.is_gm and character.player_id != by.id:
        message = _("%(name)s is not your character: you can only speak for your own.")
        raise Forbidden(message % {"name": character.name}, "character")


@action
def pass_call(*, by: Member, character_id: UUID, seen_post_id: UUID | None = None) -> None:
    """Ends the calls on a character, with no post. `seen_post_id` is the call on screen."""
    require_player(by)
    character = get_object_or_404(sheets_known_to(by), id=character_id)
    require_own_voice(by, character)
    posts = slice_of(by.campaign_id, calling_posts_slice)
    if not (waiting := [each.id for each in posts if character.id in each.silent]):
        return
    if seen_post_id not in (None, waiting[-1]):
        raise Conflict(_("The GM has called again meanwhile. Read that post first."))
    calls = PostCall.objects.filter(character=character, answer=None)
    calls.update(answer=F("post"), passed_at=distinct_now())


@action
def stop_waiting(*, by: Member, post_id: UUID, character_id: UUID | None = None) -> None:
    """Cancels a post's call on one character or, with none named, on all."""
    post = get_object_or_404(posts_known_to(by), id=post_id)
    require_gm(by)
    calls = PostCall.objects.filter(post=post, answer=None, aside=None)
    if character_id:
        calls = calls.filter(character=get_object_or_404(by.campaign.characters, id=character_id))
    calls.delete()


def callable_by(by: Member, character_ids: Sequence[UUID], place: Place) -> list[Character]:
    if character_ids and not by.is_gm:
        raise Forbidden(_("Only the GM calls on characters."), "calls")
    characters = players_characters(by, character_ids, "calls")
    for character in characters:
        if character.status == Status.DEAD:
            raise Invalid(_("%(name)s is dead.") % {"name": character.name}, "calls")
    place.require_present([character.player_id for character in characters], "calls")
    return characters


def everyone_in(by: Member, place: Place) -> list[UUID]:
    """Returns the ids of the squad's characters in this place, except those that `by` plays."""
    others = (each for each in roster_of(by.campaign_id).squad if each.player_id != by.id)
    return [each.id for each in others if place.includes([each.player_id])]


def check_due(due_at: datetime, called: Sequence[Character]) -> None:
    if not called:
        raise Invalid(_("Choose whom to call on, or leave the due time empty."), "due")
    now = timezone.now()
    if not now < due_at <= now + timedelta(days=MOST_DAYS):
        raise Invalid(_("Choose a due time that is still to come, and within a year."), "due")


def make(post: Entry, characters: Sequence[Character], due_at: datetime | None) -> None:
    calls = (PostCall(post=post, character=each, due_at=due_at) for each in characters)
    PostCall.objects.bulk_create(calls)


def settle_with(post: Entry, speaker: Face | None) -> None:
    """Marks every call on the speaker as answered by this post, whoever wrote it."""
    if not speaker or speaker.is_npc:
        return
    query = "SELECT id FROM story_postcall WHERE character_id = %(who)s AND answer_id IS NULL"
    if ids := [call for (call,) in sql.select(tuple[UUID], query, who=speaker.id)]:
        for call in PostCall.objects.filter(id__in=ids).select_related("post"):
            _answer(call, post)
            call.save()


def _answer(call: PostCall, post: Entry) -> None:
    if post.known or (not call.post.known and set(call.post.seats) <= set(post.seats)):
        call.answer = post
    elif not call.aside_id:
        call.aside = post


def forget(withdrawn: Entry) -> None:
    """Drops a withdrawn post's calls, and reopens those it answered unless a later post does."""
    PostCall.objects.filter(post=withdrawn).delete()
    standing = Entry.objects.filter(
        Exists(EntryText.objects.filter(post=OuterRef("pk"))),
        campaign=withdrawn.campaign_id,
        position__gt=withdrawn.position,
    ).order_by("position")
    for call in PostCall.objects.filter(Q(answer=withdrawn) | Q(aside=withdrawn)):
        if call.aside_id == withdrawn.id:
            call.aside = None
        else:
            call.answer = None
        for later in standing.filter(spoken_by(call.character_id)):
            if call.answer_id:
                break
            _answer(call, later)
        call.save()
        if not call.answer_id and call.post.scene and call.post.scene.status == Scene.Status.CLOSED:
            call.delete()
