"""The chat's pane and the rows of reactions, as the table's scripts fetch and change them."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.pictures.attaching import chosen_pictures
from campaigns.slices import slice_of
from campaigns.web.pages import (
    campaign_form,
    campaign_page,
    campaign_post,
    cleaned,
    done,
    id_in,
    link,
    page,
)
from rolls.story.views.posts import EditForm
from rolls.talk import chat, reactions, reading
from rolls.talk.state import chat_slice


class SinceForm(forms.Form):
    since = forms.DateTimeField(required=False)


def _back_to_the_chat(request: HttpRequest, member: Member) -> HttpResponse:
    return done(request, home=link("table:table", member) + "#chat-pane")


@campaign_page
def messages(request: HttpRequest, member: Member) -> HttpResponse:
    """Gives the messages `before` one, or those changed `since` a time, or else the whole pane."""
    # The time is read first, so that the next request misses nothing.
    state, since = (
        slice_of(member.campaign_id, chat_slice),
        cleaned(SinceForm(request.GET))["since"],
    )
    before, unread = id_in(request.GET, "before"), state.unread_by(member.id)
    part = reading.changed_since(member, since) if since else None
    if before:
        part = reading.page_before(member, before)
    shown = part or reading.last_page(member, unread)
    tallies = reactions.tallies_of(member, [each.id for each in shown.messages])
    return page(
        request,
        member,
        "rolls/talk/chat.html#messages" if part else "rolls/talk/chat.html",
        shown=[(each, tallies[each.id]) for each in shown.messages],
        older=shown.more,
        first_unread=None if part else unread.first_id,
        changed_at=state.changed_at,
    )


@campaign_post
def send(request: HttpRequest, member: Member) -> HttpResponse:
    chat.send_message(
        by=member,
        text=request.POST.get("text", ""),
        reply_to_id=id_in(request.POST, "reply_to"),
        picture_ids=chosen_pictures(request, member),
    )
    return _back_to_the_chat(request, member)


@campaign_form
def change(request: HttpRequest, member: Member, message_id: UUID) -> HttpResponse:
    """Lets a message's author edit it. A GM can only withdraw it."""
    if request.method == "POST":
        edits, text = cleaned(EditForm(request.POST))["edits"], request.POST.get("text", "")
        chat.edit_message(by=member, message_id=message_id, text=text, seen_edits=edits)
        return _back_to_the_chat(request, member)
    message = chat.changeable_by(member, message_id)
    is_mine = message.by_id == member.id and member.plays
    title = _("Edit the message") if is_mine else _("Withdraw the message")
    template = "rolls/talk/change.html"
    return page(request, member, template, title=title, message=message, is_mine=is_mine)


@campaign_post
def withdraw(request: HttpRequest, member: Member, message_id: UUID) -> HttpResponse:
    chat.withdraw_message(by=member, message_id=message_id)
    return _back_to_the_chat(request, member)


@campaign_post
def mark_read(request: HttpRequest, member: Member, message_id: UUID) -> HttpResponse:
    chat.mark_read(by=member, message_id=message_id)
    return HttpResponse(status=204)


@campaign_post
def react(request: HttpRequest, member: Member, post_id: UUID) -> HttpResponse:
    """Adds or removes a reaction. The button is named `on` or `off`, and its value is the emoji."""
    is_on = "off" not in request.POST
    emoji = request.POST.get("on" if is_on else "off", "")
    reactions.react(by=member, post_id=post_id, emoji=emoji, is_on=is_on)
    return done(request, home=link("table:table", member))


@campaign_page
def changed_reactions(request: HttpRequest, member: Member) -> HttpResponse:
    changed = reactions.changed_since(member, cleaned(SinceForm(request.GET))["since"])
    return page(request, member, "rolls/talk/reactions.html", changed=changed)
