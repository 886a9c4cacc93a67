"""An item as someone describes it, the checks on that, and an item in words."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Self

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_line, clean_number
from campaigns.models import NAME_LIMIT, Campaign
from characters.models import Item
from characters.sheets.catalogue import skill_names, skill_or_refuse
from characters.sheets.notation import read_formula

QUANTITIES, RANGES = range(1, 10_000), range(1, 10_000)
CAPACITIES, ARMOURS = range(1, 1000), range(100)
DAMAGE_LIMIT = 200
ITEM_LIMIT = 100  # the most that one character may carry


@dataclass(frozen=True, kw_only=True)
class ItemDesign:
    """An item's description. Only a GM sets the fields other than the name and the quantity."""

    name: str
    quantity: int = 1
    skill: str = ""
    damage: str = ""
    range: int | None = None
    capacity: int | None = None  # shots between reloads
    ammunition: int | None = None  # shots left; None is a full load
    armour: int = 0
    expendable: bool = False  # each attack uses one up

    @classmethod
    def of(cls, item: Item) -> Self:
        return cls(**{field.name: getattr(item, field.name) for field in fields(cls)})

    @property
    def without_numbers(self) -> "ItemDesign":
        return ItemDesign(name=self.name, quantity=self.quantity)

    @property
    def has_numbers(self) -> bool:
        return self != self.without_numbers

    def write_on(self, item: Item) -> Item:
        for name, value in asdict(self).items():
            setattr(item, name, value)
        return item


def checked_design(campaign: Campaign, design: ItemDesign) -> ItemDesign:
    name = clean_line(design.name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
    clean_number(design.quantity, field="quantity", label=_("Quantity"), allowed=QUANTITIES)
    clean_number(design.armour, field="armour", label=_("Armour"), allowed=ARMOURS)
    if design.skill:
        skill_or_refuse(campaign, design.skill)
    if design.range is not None:
        clean_number(design.range, field="range", label=_("Range"), allowed=RANGES)
    capacity = design.capacity
    left = capacity if design.ammunition is None else design.ammunition
    if left is not None:
        capacity, label = max(left, 1) if capacity is None else capacity, _("Ammunition")
        clean_number(capacity, field="ammunition", label=label, allowed=CAPACITIES)
        clean_number(left, field="ammunition", label=label, allowed=range(capacity + 1))
    damage = clean_line(design.damage, field="damage", label=_("Damage"), limit=DAMAGE_LIMIT)
    if damage:
        formula = read_formula(damage, campaign, "damage")
        if formula.target or formula.repeats > 1:
            message = _("An amount is one number: leave out the repeat or the comparison.")
            raise Invalid(message, "damage")
    return replace(design, name=name, damage=damage, capacity=capacity, ammunition=left)


def numbers_in_words(campaign: Campaign, design: ItemDesign) -> str:
    """Describes an item's numbers, as in `Shooting · damage 2d6+2 · range 300 m · 4/5 shots`."""
    figures = asdict(design) | {"ammunition": design.ammunition or 0}
    parts = (
        skill_names(campaign).get(design.skill) if design.skill else "",
        design.damage and _("damage %(damage)s") % figures,
        design.range and _("range %(range)d m") % figures,
        design.capacity and _("ammunition %(ammunition)d/%(capacity)d") % figures,
        design.armour and _("armour %(armour)d") % figures,
        design.expendable and _("single use"),
    )
    return " · ".join(str(part) for part in parts if part)


def design_in_words(campaign: Campaign, design: ItemDesign) -> str:
    name = f"{design.quantity} × {design.name}" if design.quantity > 1 else design.name
    numbers = numbers_in_words(campaign, design)
    return f"{name} ({numbers})" if numbers else name
