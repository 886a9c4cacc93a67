"""The chat a page at a time, oldest first. A cursor is the id of a message."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.story.state import Unread
from rolls.talk.chat import messages_of
from rolls.talk.models import ChatMessage

PAGE_SIZE = 30
MOST_CHANGED = 100


class ChatPage(NamedTuple):
    messages: list[ChatMessage]
    more: UUID | None = None  # the cursor for the next page in the same direction


def shown_to(member: Member) -> QuerySet[ChatMessage]:
    """Returns the chat's messages, with all that is drawn beside each."""
    messages = messages_of(member).select_related("by", "reply_to__by")
    return messages.prefetch_related("pictures__picture")


def last_page(member: Member, unread: Unread) -> ChatPage:
    """Returns the last page, made long enough to reach the first unread message."""
    size = PAGE_SIZE
    if unread.first_id:
        size += messages_of(member).filter(at__gte=_time_of(member, unread.first_id)).count()
    return _backwards(shown_to(member), size)


def page_before(member: Member, cursor: UUID) -> ChatPage:
    return _backwards(shown_to(member).filter(at__lt=_time_of(member, cursor)), PAGE_SIZE)


def page_after(member: Member, cursor: UUID | None, limit: int) -> ChatPage:
    """Returns the page after the cursor or, with none, the first page."""
    messages = shown_to(member).order_by("at")
    return _take(messages.filter(at__gt=_time_of(member, cursor)) if cursor else messages, limit)


def changed_since(member: Member, since: datetime) -> ChatPage | None:
    """Returns the changed messages, or None if so many changed that the reader should reload."""
    changed = shown_to(member).filter(changed_at__gt=since).order_by("changed_at")
    page = _take(changed, MOST_CHANGED)
    return None if page.more else ChatPage(sorted(page.messages, key=lambda each: each.at))


def _backwards(messages: QuerySet[ChatMessage], size: int) -> ChatPage:
    page = _take(messages.order_by("-at"), size)
    return page._replace(messages=page.messages[::-1])


def _take(messages: QuerySet[ChatMessage], size: int) -> ChatPage:
    rows = list(messages[: size + 1])
    return ChatPage(rows[:size], rows[size - 1].id if len(rows) > size else None)


def _time_of(member: Member, cursor: UUID) -> datetime:
    for at in messages_of(member).filter(id=cursor).values_list("at", flat=True):
        return at
    raise Invalid(_("The cursor is not the id of a message of this chat."), "cursor")
