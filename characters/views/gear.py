"""A character's items, and the armoury."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_gm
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
from characters.gear import armoury, items
from characters.models import Character, Item, Status
from characters.sheets.catalogue import skill_names
from characters.sheets.item_designs import ItemDesign, numbers_in_words
from characters.sheets.likeness import alike, likeness
from characters.sheets.partings import items_known_to
from characters.sheets.roster import characters_known_to, is_privy, living_known_to
from characters.sheets.state import roster_of


class ItemForm(forms.Form):
    """The form of an item. It only reads types, and the actions check the values."""

    name = forms.CharField(label=gettext_lazy("Name"), required=False)
    quantity = forms.IntegerField(label=gettext_lazy("Quantity"), required=False)
    skill = forms.CharField(label=gettext_lazy("Skill"), required=False)
    damage = forms.CharField(label=gettext_lazy("Damage"), required=False)
    range = forms.IntegerField(label=gettext_lazy("Range"), required=False)
    capacity = forms.IntegerField(label=gettext_lazy("Ammunition"), required=False)
    ammunition = forms.IntegerField(label=gettext_lazy("Shots left"), required=False)
    armour = forms.IntegerField(label=gettext_lazy("Armour"), required=False)
    expendable = forms.BooleanField(required=False)


def _design(request: HttpRequest) -> ItemDesign:
    data = cleaned(ItemForm(request.POST))
    return ItemDesign(**{name: value for name, value in data.items() if value is not None})


def gear_of(member: Member, character: Character) -> dict[str, Any]:
    """Returns the context of characters/gear/carried.html, beside `character`."""
    may_act = member.is_gm or character.status != Status.DEAD
    return {
        "gear": [
            (item_id, design, numbers_in_words(member.campaign, design))
            for item_id, design in items_known_to(member, character)
        ],
        "handles_gear": member.plays and may_act and is_privy(member, character),
    }


def _home(member: Member, character: Character) -> str:
    if character.is_npc:
        return link("characters:armoury", member)
    return link("characters:sheet", member, character.id)


def _in_play(member: Member) -> list[Character]:
    known = living_known_to(member)
    return sorted(known, key=lambda character: character.is_npc)


def _takers(member: Member) -> list[tuple[str, list[Character]]]:
    """Lists who can be given an item. NPCs that are alike also get one choice for them all."""
    everyone, takers = _in_play(member), []
    for group in alike(everyone):
        if len(group) > 1:
            takers.append((f"{likeness(group[0])} × {len(group)}", group))
        takers += [(each.name_in_short, [each]) for each in group]
    return takers


def _stock_lines(member: Member) -> list[tuple[Item, str]]:
    stocked = armoury.armoury_of(member.campaign) if member.is_gm else []
    return [(item, numbers_in_words(member.campaign, ItemDesign.of(item))) for item in stocked]


def _dialog(request: HttpRequest, member: Member, name: str, **context: Any) -> HttpResponse:
    skills = skill_names(member.campaign).items()
    return page(request, member, f"characters/gear/{name}.html", skills=skills, **context)


@campaign_form
def new_item(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = items.own_bearer(member, character_id)
    if request.method != "POST":
        title = _("An item for %(name)s") % {"name": character}
        return _dialog(request, member, "new", title=title, stock=_stock_lines(member))
    if stock_id := id_in(request.POST, "stock"):
        items.hand_out(by=member, item_id=stock_id, character_ids=[character_id])
    else:
        items.add_item(by=member, character_id=character_id, design=_design(request))
    return done(request, home=_home(member, character))


@campaign_form
def item(request: HttpRequest, member: Member, character_id: UUID, item_id: UUID) -> HttpResponse:
    character, found = items.own_item(member, character_id, item_id)
    if request.method != "POST":
        design = ItemDesign.of(found)
        roster = roster_of(member.campaign_id).seen_by(member.seat)
        at_hand = (each for each in _in_play(member) if each != character)
        others = [each for each in at_hand if roster[each.id].face.apart_in == character.apart_in]
        return _dialog(
            request,
            member,
            "item",
            title=found.name,
            item=design,
            numbers=numbers_in_words(member.campaign, design),
            others=others if character.is_enlisted else [],
        )
    if change := request.POST.get("change"):
        quantity, to_id = _design(request).quantity, id_in(request.POST, "to")
        items.apply(member, character_id, item_id, change=change, quantity=quantity, to_id=to_id)
    else:
        design = _design(request)
        items.edit_item(by=member, character_id=character_id, item_id=item_id, design=design)
    return done(request, home=_home(member, character))


@campaign_page
def armoury_page(request: HttpRequest, member: Member) -> HttpResponse:
    """Shows the armoury, and what each NPC carries, since an NPC has no sheet."""
    require_gm(member)
    npcs = characters_known_to(member).filter(player=None, status=Status.APPROVED)
    carried: dict[UUID | None, list[tuple[UUID, ItemDesign, str]]] = {}
    for each in member.campaign.items.filter(character__in=npcs, quantity__gt=0):
        design = ItemDesign.of(each)
        line = each.id, design, numbers_in_words(member.campaign, design)
        carried.setdefault(each.character_id, []).append(line)
    return page(
        request,
        member,
        "characters/gear/armoury.html",
        stock=_stock_lines(member),
        npcs=[(npc, carried.get(npc.id, [])) for npc in npcs],
    )


@campaign_form
def stock(request: HttpRequest, member: Member, item_id: UUID | None = None) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        armoury.stock(by=member, design=_design(request), item_id=item_id)
        return done(request, home=link("characters:armoury", member))
    found = armoury.stocked_item(member, item_id) if item_id else None
    title = found.name if found else _("New item")
    return _dialog(request, member, "stock", title=title, item=found, is_stock=True)


@campaign_post
def unstock(request: HttpRequest, member: Member, item_id: UUID) -> HttpResponse:
    armoury.unstock(by=member, item_id=item_id)
    return done(request, home=link("characters:armoury", member))


@campaign_form
def hand_out(request: HttpRequest, member: Member, item_id: UUID) -> HttpResponse:
    found = armoury.stocked_item(member, item_id)
    if request.method != "POST":
        return _dialog(request, member, "hand_out", title=found.name, others=_takers(member))
    words = " ".join(request.POST.getlist("characters")).split()
    chosen = (id_in({"id": each}, "id") for each in dict.fromkeys(words))
    ids, quantity = list(filter(None, chosen)), _design(request).quantity
    items.hand_out(by=member, item_id=item_id, character_ids=ids, quantity=quantity)
    notice = _("“%(item)s” was handed out.") % {"item": found.name}
    return done(request, home=link("characters:armoury", member), notice=notice)
