"""The light, the weather, game time and the scenery."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.lib.refusals import Refusal
from campaigns.models import Member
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
from rolls.checks.kinds.roll import SideFacts
from rolls.combat import dying, props, sight
from rolls.combat.borrowing import require_rule
from rolls.combat.forms import DesignForm, StrikeForm, TimeForm, design_in, strike_in
from rolls.combat.kinds.harm import Breakage, Hit
from rolls.combat.models import Prop
from rolls.combat.views.landing import battle_on_screen
from rolls.combat.wording import BLOW_NAMES, CONDITION_NAMES
from rolls.combat.wounds import roll_amount
from rolls.log.gate import seen_or_404
from rolls.obstacles.views.landing import lands_in_scene
from rolls.rules.dying import HOURS_A_DAY


@campaign_form
@lands_in_scene
def condition(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    require_rule(member.campaign, "visibility")
    if request.method == "POST":
        sight.set_condition(by=member, condition=request.POST.get("condition", ""))
        return done(request, home=link("table:table", member))
    return page(
        request,
        member,
        "rolls/combat/condition.html",
        title=_("Visibility"),
        battle=battle_on_screen(request, member),
        conditions=CONDITION_NAMES.items(),
    )


@campaign_form
@lands_in_scene
def time(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    require_rule(member.campaign, "dying")
    if request.method == "POST":
        data = cleaned(TimeForm(request.POST))
        dying.pass_time(by=member, hours=(data["days"] or 0) * HOURS_A_DAY + (data["hours"] or 0))
        return done(request, home=link("table:table", member))
    living = battle_on_screen(request, member).living
    sleepers = [fighter for fighter in living if fighter.wakes]
    return page(
        request, member, "rolls/combat/time.html", title=_("Time passes"), sleepers=sleepers
    )


@campaign_form
@lands_in_scene
def new_prop(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    require_rule(member.campaign, "scenery")
    if request.method != "POST":
        return _design_dialog(request, member, _("New object"), None)
    props.make_prop(by=member, design=_design(request), hidden="hidden" in request.POST)
    return done(request, home=link("table:table", member))


@campaign_form
def edit_prop(request: HttpRequest, member: Member, prop_id: UUID) -> HttpResponse:
    prop = props.gms_prop(member, prop_id)
    if request.method != "POST":
        return _design_dialog(request, member, prop.name, prop)
    repaired = "repaired" in request.POST
    props.edit_prop(by=member, prop_id=prop_id, design=_design(request), repaired=repaired)
    return done(request, home=link("table:table", member))


def _design(request: HttpRequest) -> props.Design:
    return design_in(cleaned(DesignForm(request.POST)), request.POST.getlist("vulnerable_to"))


def _design_dialog(
    request: HttpRequest, member: Member, title: str, prop: Prop | None
) -> HttpResponse:
    blows = BLOW_NAMES.items()
    return page(request, member, "rolls/combat/prop.html", title=title, prop=prop, blows=blows)


@campaign_post
def hide_prop(request: HttpRequest, member: Member, prop_id: UUID) -> HttpResponse:
    props.hide_prop(by=member, prop_id=prop_id, hidden="hidden" in request.POST)
    return done(request, home=link("table:table", member))


@campaign_post
def remove_prop(request: HttpRequest, member: Member, prop_id: UUID) -> HttpResponse:
    props.remove_prop(by=member, prop_id=prop_id)
    return done(request, home=link("table:table", member))


@campaign_form
@lands_in_scene
def strike(request: HttpRequest, member: Member, prop_id: UUID) -> HttpResponse:
    prop = props.gms_prop(member, prop_id)
    if request.method == "POST":
        props.strike_prop(
            by=member,
            prop_id=prop_id,
            strike=strike_in(cleaned(StrikeForm(request.POST))),
            replaces_id=id_in(request.POST, "replaces"),
        )
        return done(request, home=link("table:table", member))
    return page(
        request,
        member,
        "rolls/combat/strike.html",
        title=prop.name,
        prop=prop,
        others=member.campaign.props.filter(apart_in=prop.apart_in).exclude(id=prop.id),
        blows=BLOW_NAMES.items(),
        earlier=_earlier_strike(member, id_in(request.GET, "replaces")),
    )


def _earlier_strike(member: Member, entry_id: UUID | None) -> dict[str, Any]:
    seen = entry_id and seen_or_404(member.viewer, member.campaign_id, entry_id)
    if seen and isinstance(seen.content, Breakage):
        blow = seen.content.blow
        hits = [_as_typed(member, hit, blow) for hit in seen.content.hits]
        return {"id": seen.id, "blow": blow, "hits": hits}
    return {}


def _as_typed(member: Member, hit: Hit, blow: str) -> dict[str, Any]:
    """Rebuilds the form's values from a stored hit, so that the GM can edit it."""
    prop = member.campaign.props.filter(id=hit.prop).first()
    return {
        "prop": hit.prop,
        "amount": hit.amount,
        "final": None if hit.damage == hit.reckoned else hit.damage,
        "exploits_weakness": hit.vulnerable and not (prop and blow in prop.vulnerable_to),
    }


@campaign_page
def reckoning(request: HttpRequest, member: Member, prop_id: UUID) -> HttpResponse:
    """Shows the arithmetic of the strike that the dialog holds now."""
    props.gms_prop(member, prop_id)
    try:
        blow = strike_in(cleaned(StrikeForm(request.GET)))
        amount, side = roll_amount(blow.amount, SideFacts(), member.campaign)
        hits = props.hits_of(member, prop_id, blow, amount, id_in(request.GET, "replaces"))
        lines = [hit.arithmetic for hit in hits.values()]
        if side.dice:
            lines = [_("The dice fall when you apply it. You can then edit the final damage.")]
    except Refusal as refusal:
        lines = [str(refusal)]
    return page(request, member, "rolls/combat/reckoning.html", lines=lines)
