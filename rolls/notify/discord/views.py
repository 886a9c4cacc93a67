from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.lib.addresses import SharedLink
from campaigns.models import Member
from campaigns.web.pages import campaign_form, cleaned, done, link, page
from rolls.history.views.copying import site_of
from rolls.notify.discord import hooks, outbox
from rolls.notify.discord.models import Hook
from rolls.notify.discord.webhook import Trouble

SHOWN_AT_ONCE = 10


class SkipForm(forms.Form):
    post = forms.IntegerField(min_value=0, max_value=2**62)


class SwitchesForm(forms.Form):
    sends_posts = forms.BooleanField(required=False)
    sends_rolls = forms.BooleanField(required=False)


@campaign_form
def discord(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        return done(request, to=link("history:discord", member), notice=_change(request, member))
    hook = Hook.objects.filter(campaign=member.campaign).first()
    return page(
        request,
        member,
        "rolls/notify/discord/hook.html",
        hook=hook,
        site=SharedLink(site_of(request)),
        **(_outbox_of(hook) if hook else {}),
    )


def _outbox_of(hook: Hook) -> dict[str, Any]:
    messages = hook.messages.select_related("entry__subject").order_by("id")
    waiting = messages.filter(waiting__in=[True])
    stuck = list(messages.filter(is_set_aside=True)[:SHOWN_AT_ONCE])
    if hook.trouble == Trouble.REJECTED:
        stuck[:0] = waiting[:1]
    return {
        "waiting": waiting.count(),
        "stuck": [
            (message, _without_its_link(outbox.content_of(hook, message))) for message in stuck
        ],
    }


def _without_its_link(content: str) -> str:
    return content.rsplit("\n", 1)[0].strip()


def _change(request: HttpRequest, member: Member) -> str:
    match request.POST.get("do"):
        case "choose":
            hooks.choose_what_goes(by=member, **cleaned(SwitchesForm(request.POST)))
            return _("Saved.")
        case "retry":
            hooks.try_again(by=member)
            return _("Trying again.")
        case "discard":
            hooks.discard_waiting(by=member)
            return _("The waiting posts were discarded.")
        case "skip":
            hooks.skip_message(by=member, message_id=cleaned(SkipForm(request.POST))["post"])
            return _("That post was skipped.")
        case "remove":
            hooks.remove_hook(by=member)
            return _("Nothing more goes to Discord.")
    hooks.save_hook(by=member, address=request.POST.get("address", ""), site=site_of(request))
    return _("Saved. A first message is on its way to the channel.")
