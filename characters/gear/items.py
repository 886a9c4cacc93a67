"""What a character carries: getting, giving, dropping, using up and reloading it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID

from django.dispatch import Signal
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib import rows
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from characters.gear.armoury import stocked_item
from characters.models import Character, Item, Status
from characters.sheets.item_designs import ITEM_LIMIT, QUANTITIES, ItemDesign, checked_design
from characters.sheets.roster import characters_known_to, is_privy, living_known_to

GearEvent = Literal["got", "gave", "dropped", "used", "reloaded"]

# The seat `by` has made this `change`. The log, which is a layer above, writes it down.
gear_changed = Signal()


@dataclass(frozen=True)
class Shift:
    """What was added to one item's counts."""

    item: UUID
    quantity: int = 0
    ammunition: int = 0


@dataclass(frozen=True)
class Change:
    event: GearEvent
    characters: Sequence[Character]  # its owner, then whoever is given it
    name: str
    quantity: int
    shifts: Sequence[Shift]


def carried_by(character: Character) -> list[Item]:
    """Returns a character's items with their numbers. For a player, use `items_known_to`."""
    carried = "character_id = %(id)s AND quantity > 0 ORDER BY created_at, id"
    return rows.select(Item, carried, id=character.id)


def armour_of(character: Character) -> int:
    """Returns a character's total armour. Each kind counts once, however many are carried."""
    return sum({item.name: item.armour for item in carried_by(character)}.values())


def own_bearer(by: Member, character_id: UUID) -> Character:
    """Finds a character whose gear this seat may handle."""
    character = get_object_or_404(characters_known_to(by), id=character_id)
    require_player(by)
    if not is_privy(by, character):
        raise Forbidden(_("This character belongs to another player."))
    if character.status == Status.DEAD and not by.is_gm:
        raise Invalid(_("%(name)s is dead.") % {"name": character.name})
    return character


def own_item(by: Member, character_id: UUID, item_id: UUID) -> tuple[Character, Item]:
    character = own_bearer(by, character_id)
    item = get_object_or_404(character.items, id=item_id)
    if not item.quantity:
        names = {"name": character.name, "item": item.name}
        raise Conflict(_("%(name)s no longer has “%(item)s”.") % names, "item")
    return character, item


@action
def add_item(*, by: Member, character_id: UUID, design: ItemDesign) -> Item:
    character = own_bearer(by, character_id)
    _refuse_a_players_numbers(by, design)
    design = checked_design(by.campaign, design)
    item = _receive(character, design)
    _tell(by, "got", [character], item, design.quantity, Shift(item.id, design.quantity))
    return item


@action
def hand_out(
    *, by: Member, item_id: UUID, character_ids: Sequence[UUID], quantity: int = 1
) -> list[Item]:
    """Gives characters copies of an item from the armoury, which never runs out."""
    design = replace(ItemDesign.of(stocked_item(by, item_id)), quantity=quantity)
    if not character_ids:
        raise Invalid(_("Choose who gets it."), "characters")
    ids = dict.fromkeys(character_ids)
    return [add_item(by=by, character_id=each, design=design) for each in ids]


@action
def edit_item(*, by: Member, character_id: UUID, item_id: UUID, design: ItemDesign) -> None:
    _character, item = own_item(by, character_id, item_id)
    _refuse_a_players_numbers(by, design, ItemDesign.of(item))
    if design.quantity != item.quantity:
        item.issued = design.quantity
    checked_design(by.campaign, design).write_on(item).save()


@action
def give_item(
    *, by: Member, character_id: UUID, item_id: UUID, to_id: UUID | None, quantity: int = 1
) -> None:
    giver, item = own_item(by, character_id, item_id)
    others = living_known_to(by).exclude(id=giver.id)
    if not (to_id and giver.is_enlisted and (taker := others.filter(id=to_id).first())):
        raise Invalid(_("Choose another character who is in play."), "to")
    if taker.apart_in != giver.apart_in:
        raise Invalid(_("%(name)s is somewhere else.") % {"name": taker.name}, "to")
    design, taken = replace(ItemDesign.of(item), quantity=quantity), _take(item, quantity)
    given = Shift(_receive(taker, design).id, quantity)
    _tell(by, "gave", [giver, taker], item, quantity, taken, given)


@action
def drop_item(*, by: Member, character_id: UUID, item_id: UUID, quantity: int = 1) -> None:
    character, item = own_item(by, character_id, item_id)
    item.issued = max(item.issued - quantity, 0)
    _tell(by, "dropped", [character], item, quantity, _take(item, quantity))


@action
def use_item(*, by: Member, character_id: UUID, item_id: UUID, quantity: int = 1) -> None:
    character, item = own_item(by, character_id, item_id)
    _tell(by, "used", [character], item, quantity, _take(item, quantity))


@action
def reload_item(*, by: Member, character_id: UUID, item_id: UUID) -> None:
    character, item = own_item(by, character_id, item_id)
    if item.capacity is None:
        raise Invalid(_("“%(item)s” takes no ammunition.") % {"item": item.name}, "item")
    if not (missing := item.capacity - (item.ammunition or 0)):
        raise Conflict(_("“%(item)s” is fully loaded.") % {"item": item.name}, "item")
    item.ammunition = item.capacity
    item.save()
    _tell(by, "reloaded", [character], item, 1, Shift(item.id, ammunition=missing))


def apply(
    by: Member, character_id: UUID, item_id: UUID, *, change: str, quantity: int, to_id: UUID | None
) -> None:
    """Makes the change to an item that a form or the API names."""
    if change == "give":
        give_item(by=by, character_id=character_id, item_id=item_id, to_id=to_id, quantity=quantity)
    elif change == "reload":
        reload_item(by=by, character_id=character_id, item_id=item_id)
    elif change in ("drop", "use"):
        part_with = drop_item if change == "drop" else use_item
        part_with(by=by, character_id=character_id, item_id=item_id, quantity=quantity)
    else:
        raise Invalid(_("Choose what to do with it."), "change")


def spend_on_an_attack(item: Item) -> None:
    """Uses up a shot or, of something like a grenade, the thing itself."""
    if item.ammunition == 0:
        raise Invalid(_("“%(item)s” is empty. Reload it first.") % {"item": item.name}, "item")
    if item.ammunition:
        item.ammunition -= 1
    elif item.expendable:
        item.issued = max(item.issued, item.quantity)
        item.quantity -= 1
    rows.update(item, "ammunition", "issued", "quantity")


def refund_an_attack(item: Item) -> None:
    if item.capacity:
        item.ammunition = min((item.ammunition or 0) + 1, item.capacity)
    elif item.expendable:
        item.quantity += 1
    item.save()


def take_back(campaign: Campaign, shifts: Sequence[Shift]) -> None:
    """Undoes one change, and leaves those made since."""
    for shift in shifts:
        if not (item := campaign.items.exclude(character=None).filter(id=shift.item).first()):
            raise Http404
        item.quantity -= shift.quantity
        item.issued = max(item.issued - max(shift.quantity, 0), item.quantity)
        if item.ammunition is not None:
            item.ammunition -= shift.ammunition
        if item.quantity < 0 or (item.ammunition or 0) < 0:
            message = _("“%(item)s” has been used or passed on since. Undo that first.")
            raise Conflict(message % {"item": item.name})
        _require_countable(item)
        item.save()


def _refuse_a_players_numbers(by: Member, *designs: ItemDesign) -> None:
    if not by.is_gm and any(design.has_numbers for design in designs):
        raise Forbidden(_("Only the GM sets an item's numbers."))


def _receive(character: Character, design: ItemDesign) -> Item:
    """Gives a character an item. It joins an identical pile, unless it holds ammunition."""
    carried = carried_by(character)
    for item in carried:
        if not item.capacity and replace(ItemDesign.of(item), quantity=design.quantity) == design:
            item.quantity += design.quantity
            _require_countable(item)
            break
    else:
        if len(carried) >= ITEM_LIMIT:
            message = _("A character carries at most %(limit)d different items.")
            raise TooLarge(message % {"limit": ITEM_LIMIT})
        item = design.write_on(Item(campaign_id=character.campaign_id, character=character))
    item.issued = max(item.issued, item.quantity)
    item.save()
    return item


def _require_countable(item: Item) -> None:
    allowed = range(QUANTITIES.stop)
    clean_number(item.quantity, field="quantity", label=_("Quantity"), allowed=allowed)


def _take(item: Item, quantity: int) -> Shift:
    allowed = range(1, item.quantity + 1)
    item.quantity -= clean_number(quantity, field="quantity", label=_("Quantity"), allowed=allowed)
    item.save()
    return Shift(item.id, -quantity)


def _tell(
    by: Member, event: GearEvent, who: list[Character], item: Item, quantity: int, *shifts: Shift
) -> None:
    """Announces a change of gear, unless the sheet is not yet approved, and so is private."""
    if who[0].is_enlisted:
        gear_changed.send(None, by=by, change=Change(event, who, item.name, quantity, shifts))
