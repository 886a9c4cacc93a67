"""What a sheet has besides its skills, in the viewer's words: choices, values, fields, powers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.games.parts import Power, TextField
from campaigns.games.texts import Name, Text
from campaigns.models import Campaign
from characters.sheets.catalogue import in_viewer_language, name_of, skill_names
from characters.sheets.vitality import formula_in_words

# A sheet of any game keeps these when a file brings them.
USUAL_FIELDS = (
    TextField(key="idade", name=Name(pt="Idade", en="Age")),
    TextField(key="aparencia", name=Name(pt="Aparência", en="Appearance"), long=True),
)


class Described(NamedTuple):
    """One part of a game or of a sheet. `terms` is the short line beside its name."""

    key: str
    name: str
    terms: str = ""
    text: str = ""


class Number(NamedTuple):
    key: str
    name: str
    amount: int


@dataclass(frozen=True)
class Profile:
    choices: list[Described]  # the terms of each are the option that was taken
    hit_points: int
    pools: list[Number]  # the maxima of all but hit points
    values: list[Number]
    fields: list[Described]
    powers: list[Described]

    @property
    def numbers(self) -> list[Number]:
        return self.pools + self.values

    @property
    def is_empty(self) -> bool:
        return not (self.choices or self.numbers or self.fields or self.powers)


def profile_of(campaign: Campaign, figure: Figure, texts: Mapping[str, str]) -> Profile:
    """Describes a character's choices, values, pools, powers and fields, which are in `texts`."""
    rules = campaign.rules

    def number(key: str, amount: int) -> Number:
        return Number(key, in_viewer_language(*rules.label(key)), amount)

    return Profile(
        choices=described_choices(campaign, figure.choices),
        hit_points=figure.maximum(HIT_POINTS),
        pools=[number(key, figure.maximum(key)) for key in rules.pools if key != HIT_POINTS],
        values=[number(key, amount) for key, amount in figure.values.items()],
        fields=described_fields(campaign, texts),
        powers=described_powers(campaign, figure.powers.values()),
    )


def fields_of(campaign: Campaign, held: Iterable[str] = ()) -> dict[str, TextField]:
    """Returns the game's fields, and then any others that a sheet still holds."""
    usual, known = {each.key: each for each in USUAL_FIELDS}, campaign.rules.fields
    others = {
        key: usual.get(key) or TextField(key=key, name=_named_after(key), long=True)
        for key in sorted(held)
        if key not in known
    }
    return known | others


def _named_after(key: str) -> Name:
    return Name.model_construct(pt=key.capitalize(), en=key.capitalize())


def described_fields(campaign: Campaign, texts: Mapping[str, str]) -> list[Described]:
    fields = fields_of(campaign, texts).items()
    return [Described(key, name_of(each), text=texts[key]) for key, each in fields if key in texts]


def described_choices(campaign: Campaign, taken: Mapping[str, str]) -> list[Described]:
    """Describes the options taken. One that the game has since lost is named by its key."""
    described = []
    for key, choice in campaign.rules.choices.items():
        if option := choice.option(taken.get(key)):
            described.append(Described(key, name_of(choice), name_of(option), told(option.text)))
        elif key in taken:
            described.append(Described(key, name_of(choice), taken[key].capitalize()))
    return described


def described_powers(campaign: Campaign, powers: Iterable[Power]) -> list[Described]:
    skills = skill_names(campaign)
    return [
        Described(each.key, name_of(each), _terms_of(campaign, each, skills), told(each.text))
        for each in powers
    ]


def _terms_of(campaign: Campaign, power: Power, skills: Mapping[str, str]) -> str:
    """Describes a power's cost, test and effects, as in `3 Mana · test of Lore · damage 2d6`."""
    rules = campaign.rules
    terms = [f"{cost} {name_of(rules.pools[key])}" for key, cost in power.cost.items()]
    if power.skill:
        name = skills.get(power.skill) or in_viewer_language(*rules.label(power.skill))
        terms.append(_("test of %(skill)s") % {"skill": name})
    if power.damage:
        terms.append(_("%(dice)s of damage") % {"dice": formula_in_words(campaign, power.damage)})
    if power.heals:
        terms.append(_("heals %(dice)s") % {"dice": formula_in_words(campaign, power.heals)})
    if power.gives:
        terms.append(_("gives “%(name)s”") % {"name": name_of(rules.conditions[power.gives])})
    return " · ".join(terms)


def told(text: Text | None) -> str:
    return text.in_language(get_language()) if text else ""
