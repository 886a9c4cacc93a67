"""A campaign's armoury: its game's starting list, as the GM has changed it and added to it."""

from uuid import UUID, uuid5

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.game import StockItem
from campaigns.lib.refusals import TooLarge
from campaigns.models import Campaign, Member
from characters.models import Item
from characters.sheets.catalogue import in_viewer_language, skills_of
from characters.sheets.item_designs import ItemDesign, checked_design
from characters.sheets.vitality import formula_in_words

ARMOURY_LIMIT = 200


def armoury_of(campaign: Campaign) -> list[Item]:
    """Returns the armoury. One of the game's items has a row only once the GM changes it."""
    starting = (_from_the_game(campaign, each) for each in campaign.game.armoury)
    stored = campaign.items.filter(character=None)
    return [item for item in {i.id: i for i in (*starting, *stored)}.values() if item.quantity]


def _from_the_game(campaign: Campaign, stock: StockItem) -> Item:
    skills = skills_of(campaign)
    return Item(
        id=uuid5(campaign.id, stock.name.pt),
        campaign=campaign,
        name=in_viewer_language(stock.name.pt, stock.name.en),
        skill=next((key for key in stock.skills if key in skills), ""),
        damage=stock.damage and formula_in_words(campaign, stock.damage),
        range=stock.range,
        capacity=stock.ammunition,
        ammunition=stock.ammunition,
        armour=stock.armour,
        expendable=stock.expendable,
    )


def stocked_item(by: Member, item_id: UUID | None) -> Item:
    require_gm(by)
    for item in armoury_of(by.campaign):
        if item.id == item_id:
            return item
    raise Http404


@action
def stock(*, by: Member, design: ItemDesign, item_id: UUID | None = None) -> Item:
    """Adds to the armoury or, with `item_id`, changes it. What was handed out stays as it is."""
    require_gm(by)
    if not item_id and len(armoury_of(by.campaign)) >= ARMOURY_LIMIT:
        message = _("The armoury holds at most %(limit)d items.")
        raise TooLarge(message % {"limit": ARMOURY_LIMIT})
    item = stocked_item(by, item_id) if item_id else Item(campaign=by.campaign)
    checked_design(by.campaign, design).write_on(item).save()
    return item


@action
def unstock(*, by: Member, item_id: UUID) -> None:
    item = stocked_item(by, item_id)
    item.quantity = 0
    item.save()
