from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, link, page
from rolls.obstacles.forms import number
from rolls.story import progress_clocks
from rolls.story.models import CLOCK_SIZES
from rolls.story.queries import gms_scene

_DIALOG = "rolls/story/progress_clock.html"


class SizeForm(forms.Form):
    size = number(gettext_lazy("Segments"))


@campaign_form
def create(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    gms_scene(member, scene_id)
    if request.method != "POST":
        return page(request, member, _DIALOG, title=_("New progress clock"), sizes=CLOCK_SIZES)
    progress_clocks.add_clock(
        by=member,
        scene_id=scene_id,
        name=request.POST.get("name", ""),
        size=cleaned(SizeForm(request.POST))["size"] or 0,
        hidden="hidden" in request.POST,
    )
    return done(request, home=link("story:scene", member, scene_id))


@campaign_form
def change(request: HttpRequest, member: Member, clock_id: UUID) -> HttpResponse:
    clock = progress_clocks.gms_clock(member, clock_id)
    if request.method != "POST":
        return page(request, member, _DIALOG, title=clock.name, clock=clock, sizes=CLOCK_SIZES)
    if "remove" in request.POST:
        progress_clocks.remove_clock(by=member, clock_id=clock_id)
    else:
        progress_clocks.change_clock(
            by=member,
            clock_id=clock_id,
            name=request.POST.get("name"),
            size=cleaned(SizeForm(request.POST))["size"],
            hidden={"true": True, "false": False}.get(request.POST.get("hidden", "")),
        )
    return done(request, home=link("story:scene", member, clock.scene_id))


@campaign_post
def tick(request: HttpRequest, member: Member, clock_id: UUID) -> HttpResponse:
    progress_clocks.tick(by=member, clock_id=clock_id, steps=-1 if "back" in request.POST else 1)
    return done(request)
