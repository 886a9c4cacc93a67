from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.pictures.tags import avatar
from rolls.display.prose import beginning
from rolls.talk.models import EMOJI, ChatMessage

register = template.Library()


@register.simple_tag
def initials_of(name: str) -> SafeString:
    return avatar(name, size="small")


@register.filter
def quoted(message: ChatMessage) -> str:
    if message.is_withdrawn:
        return _("This message was withdrawn.")
    return beginning(message.text) or _("Picture")


@register.simple_tag
def every_emoji() -> tuple[str, ...]:
    return EMOJI
