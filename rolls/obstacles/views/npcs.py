from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, link, page
from characters.gear.armoury import armoury_of
from characters.gear.items import add_item, carried_by
from characters.sheets import npcs
from characters.sheets.catalogue import name_of, scales_of, skills_of
from characters.sheets.item_designs import ItemDesign
from characters.sheets.profile import profile_of
from characters.sheets.sheet_form import option_field
from characters.sheets.vitality import figure_of
from rolls.obstacles.forms import number

USUAL_LEVEL = 3


@campaign_form
def create(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method != "POST":
        return creation_dialog(request, member)
    npcs.create_npcs(by=member, hidden="hidden" in request.POST, **typed_in(request, member))
    return done(request, home=link("table:table", member))


def creation_dialog(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    scales, skill = scales_of(campaign), campaign.rules.noticing_skill
    levels = scales[skill].npc_levels if skill else campaign.rules.sheet.npc_levels
    return page(
        request,
        member,
        "rolls/obstacles/npc_new.html",
        level=USUAL_LEVEL if USUAL_LEVEL in levels else levels[len(levels) // 2],
        levels=levels,
        title=_("New NPC"),
        skills=[
            (key, name_of(each), scales[key].npc_levels)
            for key, each in skills_of(campaign).items()
        ],
        skill=skill,
        has_one_scale=set(scales.by_skill.values()) == {campaign.rules.sheet.scale},
        rules=campaign.rules.sheet,
        armoury=armoury_of(campaign),
    )


def typed_in(request: HttpRequest, member: Member) -> dict[str, Any]:
    """Reads the dialog's fields as the arguments of `create_npcs`."""
    numbers = _numbers(request, {"level": _("Level"), "count": _("How many")})
    return {
        "name": request.POST.get("name", ""),
        "levels": {request.POST.get("skill", ""): numbers["level"]} if "level" in numbers else {},
        "count": numbers.get("count", 1),
        "notes": request.POST.get("notes", ""),
        "gear": _chosen_gear(request, member),
    }


def _chosen_gear(request: HttpRequest, member: Member) -> list[ItemDesign]:
    """Reads the ticked items of the armoury, one of each."""
    stock = {str(item.id): item for item in armoury_of(member.campaign)}
    chosen = dict.fromkeys(filter(None, request.POST.getlist("gear")))
    if not chosen.keys() <= stock.keys():
        raise Invalid(_("One of those items has left the armoury meanwhile."), "gear")
    return [replace(ItemDesign.of(stock[each]), quantity=1) for each in chosen]


@campaign_form
def edit(request: HttpRequest, member: Member, npc_id: UUID) -> HttpResponse:
    npc = npcs.gms_npc(member, npc_id)
    names = {key: name_of(skill) for key, skill in skills_of(member.campaign).items()}
    game_choices, scales = member.campaign.rules.choices, scales_of(member.campaign)
    if request.method == "POST":
        typed = _numbers(request, {f"level-{key}": name for key, name in names.items()})
        levels = {field.removeprefix("level-"): level for field, level in typed.items()}
        name, notes = request.POST.get("name", ""), request.POST.get("notes")
        choices = {key: request.POST.get(f"choices.{key}", "") for key in game_choices}
        npcs.edit_npc(
            by=member, npc_id=npc_id, name=name, levels=levels, notes=notes, choices=choices
        )
        for design in _chosen_gear(request, member):
            add_item(by=member, character_id=npc_id, design=design)
        return done(request, home=link("table:table", member))
    stored = {row.key: row.level for row in npc.skills.all()}
    taken = {f"choices.{key}": npc.choices.get(key, "") for key in game_choices}
    form = forms.Form(initial=taken, auto_id="npc-%s")
    form.fields = {
        name: option_field(choice, taken[name])
        for name, choice in zip(taken, game_choices.values(), strict=True)
    }
    return page(
        request,
        member,
        "rolls/obstacles/npc_edit.html",
        title=npc.name,
        npc=npc,
        levels=[(key, name, stored.get(key, ""), scales[key]) for key, name in names.items()],
        choices=form,
        carried=carried_by(npc),
        armoury=armoury_of(member.campaign),
        profile=profile_of(member.campaign, figure_of(npc), {}),
    )


@campaign_post
def duplicate(request: HttpRequest, member: Member, npc_id: UUID) -> HttpResponse:
    npcs.duplicate_npc(by=member, npc_id=npc_id)
    return done(request)


@campaign_post
def set_hidden(request: HttpRequest, member: Member, npc_id: UUID) -> HttpResponse:
    npcs.set_hidden(by=member, npc_id=npc_id, hidden="hidden" in request.POST)
    return done(request)


@campaign_post
def retire(request: HttpRequest, member: Member, npc_id: UUID) -> HttpResponse:
    npcs.retire_npc(by=member, npc_id=npc_id)
    return done(request)


def _numbers(request: HttpRequest, labels: dict[str, str]) -> dict[str, int]:
    """Reads the number fields that were filled in."""
    form = forms.Form(request.POST)
    form.fields = {name: number(label) for name, label in labels.items()}
    return {name: value for name, value in cleaned(form).items() if value is not None}
