from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.pictures.tags import avatar
from campaigns.slices import slice_as_loaded
from rolls.display.prose import beginning
from rolls.talk.models import EMOJI, ChatMessage
from rolls.talk.state import chat_slice

register = template.Library()


@register.simple_tag
def initials_of(name: str) -> SafeString:
    return avatar(name, size="small")


@register.simple_tag
def unread_chat(member: Member) -> str:
    unread = slice_as_loaded(member.campaign, chat_slice).unread_by(member.id)
    return unread.label if unread.count else ""


@register.filter
def quoted(message: ChatMessage) -> str:
    if message.is_withdrawn:
        return _("This message was withdrawn.")
    return beginning(message.text) or _("Picture")


@register.simple_tag
def every_emoji() -> tuple[str, ...]:
    return EMOJI
