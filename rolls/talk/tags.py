"""A built-in tag, since the campaign's tabs belong to an app that cannot load this one's."""

from django import template

from campaigns.models import Member
from campaigns.slices import slice_as_loaded
from rolls.talk.state import chat_slice

register = template.Library()


@register.simple_tag
def unread_chat(member: Member) -> str:
    unread = slice_as_loaded(member.campaign, chat_slice).unread_by(member.id)
    return unread.label if unread.count else ""
