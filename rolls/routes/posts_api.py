"""Posts over the API. A message of the chat has the same routes and the same shape."""

import json
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from ninja import Field, Router
from pydantic import StrictBool

from campaigns.lib.listing import Limit
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.pictures.uploads import picture_json
from campaigns.slices import slice_of
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from rolls.display.payloads import entry_json
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.models import Version
from rolls.obstacles.kinds.post import ShownAsPost
from rolls.obstacles.schemas import Made
from rolls.story import posts, reading, schemas, unread
from rolls.talk import chat, reactions
from rolls.talk import reading as chat_reading
from rolls.talk.models import EMOJI, ChatMessage
from rolls.talk.state import chat_slice

router = Router(auth=SeatAuth(), tags=["story"])
_POST = f"{CAMPAIGN}/posts/{{uuid:post_id}}"
_A_MESSAGE_TAKES = {"text", "chat", "reply_to", "answers", "pictures", "out_of_character"}
Json = dict[str, Any]


class ReactionIn(Body):
    emoji: str = Field(json_schema_extra={"enum": [*EMOJI]})
    on: StrictBool = True


def _posts_json(member: Member, seen: Sequence[Seen]) -> list[Json]:
    rolls = reading.rolls_in(member, seen)
    earlier = gate.earlier_versions(seen)
    return [_post_json(each, rolls[each.id], earlier.get(each.id, ())) for each in seen]


def _post_json(seen: Seen, rolls: Sequence[Seen], earlier: Sequence[Version]) -> Json:
    post = seen.content
    assert isinstance(post, ShownAsPost)
    return {
        "id": seen.id,
        "at": seen.at.isoformat(),
        "chat": False,
        "scene": post.scene,
        "character": post.speaker_id(),
        "name": post.summary(seen).title,
        "by": post.by,
        "voice": post.spoken_as(),
        "whispered_to": post.addressees(),
        "reply_to": post.replies_to(),
        "called": post.called(),
        "due": post.due_at(),
        "text": post.text(seen),
        "edits": post.edit_count(seen),
        "earlier": [{"at": v.at.isoformat(), "text": v.text} for v in earlier],
        "withdrawn": post.is_withdrawn(seen),
        "rolls": list(map(entry_json, rolls)),
        "pictures": list(map(picture_json, seen.pictures)),
        "reactions": [],
    }


def _message_json(message: ChatMessage) -> Json:
    return {
        "id": message.id,
        "at": message.at.isoformat(),
        "chat": True,
        "scene": None,
        "character": None,
        "name": message.by.name,
        "by": message.by.name,
        "voice": "out_of_character",
        "whispered_to": None,
        "reply_to": message.reply_to_id,
        "called": [],
        "due": None,
        "text": message.text,
        "edits": message.edits,
        "earlier": [],
        "withdrawn": message.is_withdrawn,
        "rolls": [],
        "pictures": [picture_json(each.picture) for each in message.pictures.all()],
        "reactions": [],
    }


def _with_reactions(member: Member, items: list[Json]) -> list[Json]:
    tallies = reactions.tallies_of(member, [item["id"] for item in items])
    for item in items:
        item["reactions"] = [
            {"emoji": each.emoji, "count": len(each.names), "by": each.names, "mine": each.is_mine}
            for each in tallies[item["id"]]
        ]
    return items


def _as_it_stands(member: Member, post_id: UUID, *, is_chat: bool) -> Json:
    if is_chat:
        return _message_json(chat_reading.shown_to(member).get(id=post_id))
    return _posts_json(member, [gate.seen_or_404(member.viewer, member.campaign_id, post_id)])[0]


def _change_once(
    request: HttpRequest, post_id: UUID, change: Callable[[bool], object]
) -> HttpResponse:
    """Runs `change`, which is told whether the post is in the chat, and answers with the post."""
    member = seat(request)
    is_chat = chat.is_a_message(member, post_id)

    def perform() -> Json:
        change(is_chat)
        return {"id": post_id}

    json_once(request, 200, perform)
    post = _as_it_stands(member, post_id, is_chat=is_chat)
    return JsonResponse(_with_reactions(member, [post])[0])


@router.get(f"{CAMPAIGN}/posts", response={200: schemas.PostList, **REFUSALS})
def list_posts(
    request: HttpRequest,
    campaign_id: UUID,
    scene: UUID | None = None,
    chat: bool = False,
    cursor: UUID | None = None,
    limit: Limit = 50,
) -> HttpResponse:
    """Lists posts, oldest first: of one scene, of the whole story, or of the chat."""
    member = seat(request)
    if chat and scene:
        raise Invalid(_("The chat is outside the scenes."), "scene")
    if chat:
        messages, more = chat_reading.page_after(member, cursor, limit)
        items = _with_reactions(member, list(map(_message_json, messages)))
        left = slice_of(member.campaign_id, chat_slice).unread_by(member.id)
        return JsonResponse({"items": items, "next": more, "unread": left.count})
    page = reading.posts_after(member, cursor, scene, limit)
    items = _with_reactions(member, _posts_json(member, page.entries))
    return JsonResponse({"items": items, "next": page.newer})


@router.post(f"{CAMPAIGN}/posts", response={201: schemas.PostOut, **REFUSALS})
def make_post(request: HttpRequest, campaign_id: UUID, body: schemas.DraftIn) -> HttpResponse:
    member, draft, is_repeat = seat(request), body.draft(), True

    # Only the id is kept for a repeat, so that no copy of the text outlives a withdrawal.
    def write() -> Json:
        nonlocal is_repeat
        is_repeat = False
        if body.chat or chat.is_a_message(member, draft.reply_to_id):
            return {"id": _send_message(member, body).id, "chat": True}
        return {"id": posts.write_post(by=member, draft=draft).id}

    kept = json.loads(json_once(request, 201, write).content)
    post = _as_it_stands(member, UUID(kept["id"]), is_chat="chat" in kept)
    return JsonResponse(_with_reactions(member, [post])[0] if is_repeat else post, status=201)


def _send_message(member: Member, body: schemas.DraftIn) -> ChatMessage:
    usual = schemas.DraftIn.model_validate({"text": ""})
    for name, value in body:
        if name not in _A_MESSAGE_TAKES and value != getattr(usual, name):
            message = _("The chat is outside the story, so it takes no “%(field)s”.")
            raise Invalid(message % {"field": name}, name)
    return chat.send_message(
        by=member, text=body.text, reply_to_id=body.draft().reply_to_id, picture_ids=body.pictures
    )


@router.post(f"{_POST}/edit", response={200: schemas.PostOut, **REFUSALS})
def edit_post(
    request: HttpRequest, campaign_id: UUID, post_id: UUID, body: schemas.EditIn
) -> HttpResponse:
    def edit(is_chat: bool) -> None:
        by = seat(request)
        if is_chat:
            chat.edit_message(by=by, message_id=post_id, text=body.text, seen_edits=body.edits)
        else:
            posts.edit_post(by=by, post_id=post_id, text=body.text, seen_edits=body.edits)

    return _change_once(request, post_id, edit)


@router.post(f"{_POST}/withdraw", response={200: schemas.PostOut, **REFUSALS})
def withdraw_post(request: HttpRequest, campaign_id: UUID, post_id: UUID) -> HttpResponse:
    def withdraw(is_chat: bool) -> None:
        if is_chat:
            chat.withdraw_message(by=seat(request), message_id=post_id)
        else:
            posts.withdraw_post(by=seat(request), post_id=post_id)

    return _change_once(request, post_id, withdraw)


@router.post(f"{_POST}/reactions", response={200: schemas.PostOut, **REFUSALS})
def react(request: HttpRequest, campaign_id: UUID, post_id: UUID, body: ReactionIn) -> HttpResponse:
    def give(is_chat: bool) -> None:
        reactions.react(by=seat(request), post_id=post_id, emoji=body.emoji, is_on=body.on)

    return _change_once(request, post_id, give)


@router.post(f"{CAMPAIGN}/read", response={200: Made, **REFUSALS})
def mark_read(request: HttpRequest, campaign_id: UUID, body: schemas.ReadIn) -> HttpResponse:
    """Marks that post's scene, or the chat, as read up to that post."""
    if chat.is_a_message(seat(request), body.post):
        chat.mark_read(by=seat(request), message_id=body.post)
    else:
        unread.mark_read(by=seat(request), entry_id=body.post)
    return JsonResponse({"id": body.post})
