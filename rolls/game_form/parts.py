"""The fields that the form has for each part of a sheet."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from rolls.game_form.slots import (
    Amounts,
    Number,
    Numbers,
    OneOf,
    Prices,
    Prose,
    Reference,
    References,
    SheetFormula,
    Slot,
    Tick,
)


@dataclass(frozen=True)
class Kind:
    """A list of a game's file, such as its pools."""

    key: str
    title: StrOrPromise
    add: StrOrPromise
    hint: StrOrPromise = ""
    slots: tuple[Slot, ...] = ()
    holds: "Kind | None" = None


_TESTED = ("skills", "pools")
_ROLLED = ("skills", "values", "pools", "settings", "level")
_TEXT = Prose("text", _("What players read"))

COSTS = Prices("costs", _("Price of each level"), _("1 1 2 3, or level * 2"), ("level",))
OWN_COSTS = Prices("costs", _("Its own prices"), kinds=("level",))
BASE = Reference("base", _("Rests on"), _("Rests on"), ("skills",))
OF_THE_SHEET = (
    SheetFormula("hit_points", _("Hit points")),
    SheetFormula("initiative", _("Initiative"), kinds=_ROLLED),
    Reference("defence", _("Attacks roll against"), kinds=("values", *_TESTED, "settings")),
)

OPTIONS = Kind(
    "options",
    _("Options"),
    _("Add an option"),
    slots=(
        _TEXT,
        Numbers("sets", _("Numbers that formulas can use"), _("vital 10, aura 2")),
        References("powers", _("Powers that it gives"), kinds=("powers",)),
    ),
)
KINDS = (
    Kind(
        "choices",
        _("Choices"),
        _("Add a choice"),
        _("A sheet takes one option of each, such as a class or a people."),
        holds=OPTIONS,
    ),
    Kind(
        "values",
        _("Values"),
        _("Add a value"),
        _("Numbers that follow from the rest of the sheet, such as a defence."),
        (SheetFormula("formula", _("Formula")),),
    ),
    Kind(
        "pools",
        _("Pools"),
        _("Add a pool"),
        _("Points that are spent and regained, such as mana or sanity."),
        (
            SheetFormula("max", _("The most that it holds")),
            OneOf(
                "starts",
                pgettext_lazy("pool", "It starts"),
                options={
                    "full": pgettext_lazy("pool", "Full"),
                    "empty": pgettext_lazy("pool", "Empty"),
                },
            ),
            OneOf(
                "refills",
                _("It goes back to that"),
                options={
                    "mission": _("When a mission ends"),
                    "rest": _("After a rest"),
                    "scene": _("When a scene ends"),
                    "never": pgettext_lazy("pool", "Never"),
                },
            ),
            Tick("rolled", _("It can be tested, like a skill")),
        ),
    ),
    Kind(
        "conditions",
        _("Conditions"),
        _("Add a condition"),
        _("States that a character can be put in, such as shaken or asleep."),
        (
            _TEXT,
            Number("modifier", _("Added to tests")),
            References(
                "skills", _("Only in tests of"), _("Any skill"), _TESTED, none_means_all=True
            ),
            Reference("option", _("Option that it forces"), kinds=("switches",)),
            Number("rounds", _("Rounds that it lasts"), _("Until it is removed")),
            Tick("cannot_act", _("The character cannot act")),
        ),
    ),
    Kind(
        "powers",
        _("Powers"),
        pgettext_lazy("game form", "Add a power"),
        _("Spells, moves and feats. Fill in only what each one needs."),
        (
            _TEXT,
            Amounts("cost", _("What it spends"), _("Mana 2"), ("pools",)),
            Reference("skill", _("Skill that it tests"), kinds=_TESTED),
            SheetFormula("damage", _("Damage"), kinds=_ROLLED),
            SheetFormula("heals", _("What it heals"), kinds=_ROLLED),
            Reference("gives", _("Condition that it gives"), kinds=("conditions",)),
        ),
    ),
    Kind(
        "fields",
        _("Texts on the sheet"),
        _("Add a text"),
        _("What players write in, such as an age or an appearance."),
        (Tick("long", _("It takes several lines")),),
    ),
)
