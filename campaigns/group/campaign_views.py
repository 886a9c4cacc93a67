"""The pages that found, adjust, delete and restore a campaign."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.accounts.models import User
from campaigns.accounts.sessions import holding
from campaigns.group import deletion, first_steps, founding
from campaigns.group.account_views import account_form, account_post
from campaigns.group.forms import CampaignForm, SettingsForm
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, link, page


@account_form
def new(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST":
        return render(request, "campaigns/new.html", {"form": CampaignForm()})
    fields = cleaned(CampaignForm(request.POST))
    key = request.headers.get("Idempotency-Key") or request.POST.get("key", "")
    with holding(user):
        gm = founding.found_campaign(user=user, repeat_key=key, **fields)
        first_steps.begin(by=gm)
    return done(request, to=link("table:table", gm))


@campaign_post
def pass_over_step(request: HttpRequest, member: Member) -> HttpResponse:
    first_steps.pass_over(by=member, step=request.POST.get("step", ""))
    return done(request)


@campaign_post
def change_settings(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    form = SettingsForm(request.POST)
    settings = {
        name: getattr(member.campaign, name) if form.is_untouched(name) else value
        for name, value in cleaned(form).items()
    }
    founding.change_settings(by=member, **settings)
    return done(request, to=link("campaigns:people", member), notice=_("Settings saved."))


@campaign_form
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method != "POST":
        title, days = _("Delete this campaign"), deletion.KEPT_FOR.days
        return page(request, member, "campaigns/delete.html", title=title, days=days)
    deletion.delete_campaign(by=member)
    notice = _("Campaign deleted. You can restore it from this page.")
    return done(request, to=reverse("accounts:account"), notice=notice)


@account_post
def restore(request: HttpRequest, user: User, campaign_id: UUID) -> HttpResponse:
    gm = deletion.restore_campaign(user=user, campaign_id=campaign_id)
    return done(request, to=link("campaigns:people", gm), notice=_("Campaign restored."))
