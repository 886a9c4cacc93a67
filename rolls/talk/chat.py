"""Writing in the group's chat, and marking it read."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Greatest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.accounts.throttles import MINUTE, Counted, Throttle
from campaigns.actions import action
from campaigns.lib.clock import distinct_now
from campaigns.lib.markdown import bracketed_in
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.lib.text import clean_text
from campaigns.models import Member
from campaigns.pictures.attaching import attach
from rolls.story.commands import starts_with_a_command
from rolls.talk.models import ChatMark, ChatMessage, Reaction

MESSAGE_LIMIT = 4000


def messages_of(member: Member) -> QuerySet[ChatMessage]:
    return ChatMessage.objects.filter(campaign=member.campaign_id)


def is_a_message(member: Member, message_id: UUID | None) -> bool:
    return bool(message_id) and messages_of(member).filter(id=str(message_id)).exists()


def _clean(text: str, *, has_pictures: bool) -> str:
    """Cleans a message, and refuses commands, so a whisper typed by habit is not read by all."""
    text = clean_text(
        text, field="text", label=_("Text"), limit=MESSAGE_LIMIT, required=not has_pictures
    )
    if starts_with_a_command(text) or bracketed_in(text):
        message = _("Everyone reads the chat, and it rolls no dice. Whisper and roll in the story.")
        raise Invalid(message, "text")
    return text


@action
def send_message(
    *, by: Member, text: str, reply_to_id: UUID | None = None, picture_ids: Sequence[UUID] = ()
) -> ChatMessage:
    require_player(by)
    text = _clean(text, has_pictures=bool(picture_ids))
    if reply_to_id and not is_a_message(by, reply_to_id):
        raise Invalid(_("In the chat, reply to a message of the chat."), "reply_to")
    Throttle("chat of a seat", settings.ROLLS_PER_MINUTE, MINUTE, Counted.IN_BATCHES).spend(by.id)
    message = ChatMessage.objects.create(
        campaign_id=by.campaign_id, by=by, text=text, reply_to_id=reply_to_id
    )
    if picture_ids:
        attach(by, message.pictures, picture_ids)
    return message


@action
def edit_message(*, by: Member, message_id: UUID, text: str, seen_edits: int | None = None) -> None:
    message = get_object_or_404(messages_of(by), id=message_id)
    require_player(by)
    if message.by_id != by.id:
        raise Forbidden(_("Only its author can edit a post."))
    if message.is_withdrawn:
        raise Conflict(_("This post was withdrawn."))
    text = _clean(text, has_pictures=message.pictures.exists())
    if text == message.text:
        return
    if seen_edits not in (None, message.edits):
        raise Conflict(_("This post was edited elsewhere meanwhile. Read it, then edit again."))
    _change(message, text=text, edits=message.edits + 1)


def changeable_by(member: Member, message_id: UUID) -> ChatMessage:
    message = get_object_or_404(messages_of(member), id=message_id)
    if not (member.is_gm or message.by_id == member.id):
        raise Forbidden(_("Only its author or a GM can withdraw a post."))
    return message


@action
def withdraw_message(*, by: Member, message_id: UUID) -> None:
    """Erases its text, its pictures and its reactions, for good."""
    message = changeable_by(by, message_id)
    if not message.is_withdrawn:
        attach(by, message.pictures, [])
        Reaction.objects.filter(message=message).delete()
        _change(message, text="", is_withdrawn=True)


def _change(message: ChatMessage, **columns: object) -> None:
    """Updates a message, and marks its replies as changed too, since they quote it."""
    ChatMessage.objects.filter(id=message.id).update(**columns)
    shown_in = ChatMessage.objects.filter(Q(id=message.id) | Q(reply_to=message))
    shown_in.update(changed_at=distinct_now())


@action
def mark_read(*, by: Member, message_id: UUID) -> None:
    """Marks the chat as read up to a message. An old tab cannot move the mark back."""
    at = get_object_or_404(messages_of(by), id=message_id).at
    if not ChatMark.objects.filter(seat=by).update(up_to=Greatest("up_to", at)):
        ChatMark.objects.create(seat=by, up_to=at)
