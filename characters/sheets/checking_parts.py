"""Whether a sheet's choices, fields and powers can be stored."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.faults import GameError
from campaigns.games.files import checked_power
from campaigns.games.formulas import fold_name
from campaigns.games.parts import Power
from campaigns.lib.refusals import Invalid, Problem, TooLarge
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import Campaign
from campaigns.web.faults import cause_in_words
from characters.sheets.catalogue import name_of, skills_of
from characters.sheets.profile import USUAL_FIELDS, fields_of

SHORT_FIELD_LIMIT = 200
LONG_FIELD_LIMIT = 5_000
POWERS_LIMIT = 100  # on one sheet, besides those of its choices


def _require_known(keys: Iterable[str], known: Container[str], field: str) -> None:
    for key in keys:
        if key not in known:
            shown = "".join(filter(str.isprintable, key[:80]))
            raise Invalid(_("This game has nothing called “%(key)s”.") % {"key": shown}, field)


def clean_choices(
    campaign: Campaign, taken: Mapping[str, str], stored: Mapping[str, str]
) -> dict[str, str]:
    """Checks a sheet's choices. One that is `stored` may stay, even if the game has lost it."""
    choices = campaign.rules.choices
    changed = {key: option for key, option in taken.items() if stored.get(key) != option}
    _require_known(changed, choices, "choices")
    for key, option in changed.items():
        offered = {"", *(each.key for each in choices[key].options)}
        _require_known([option], offered, f"choices.{key}")
    kept = {key: option for key, option in stored.items() if key not in choices}
    return kept | {key: option for key, option in taken.items() if option}


def unmade_choices(campaign: Campaign, taken: Mapping[str, str]) -> list[Problem]:
    return [
        Problem(f"choices.{key}", _("%(label)s: choose one.") % {"label": name_of(choice)})
        for key, choice in campaign.rules.choices.items()
        if not choice.option(taken.get(key))
    ]


def clean_fields(
    campaign: Campaign, texts: Mapping[str, str], stored: Iterable[str] = ()
) -> dict[str, str]:
    fields = fields_of(campaign, {*stored, *(each.key for each in USUAL_FIELDS)})
    _require_known(texts, fields, "fields")
    cleaned = {}
    for key, text in texts.items():
        field, label = f"fields.{key}", name_of(fields[key])
        if fields[key].long:
            cleaned[key] = clean_text(text, field=field, label=label, limit=LONG_FIELD_LIMIT)
        else:
            cleaned[key] = clean_line(text, field=field, label=label, limit=SHORT_FIELD_LIMIT)
    return {key: text for key, text in cleaned.items() if text}


def require_room_for_powers(count: int) -> None:
    if count > POWERS_LIMIT:
        message = _("A sheet has at most %(limit)d powers.")
        raise TooLarge(message % {"limit": POWERS_LIMIT}, "powers")


def clean_powers(campaign: Campaign, keys: Sequence[str]) -> tuple[str, ...]:
    require_room_for_powers(len(keys))
    _require_known(keys, campaign.rules.powers, "powers")
    return tuple(dict.fromkeys(keys))


def clean_own_powers(
    campaign: Campaign, tables: Sequence[Mapping[str, Any]]
) -> tuple[dict[str, Any], ...]:
    require_room_for_powers(len(tables))
    if tables and not campaign.game.takes_powers:
        raise Invalid(_("This game has no powers."), "own_powers")
    powers = (clean_own_power(campaign, table) for table in tables)
    return tuple({power.key: power.as_table() for power in powers}.values())


def clean_own_power(campaign: Campaign, table: Mapping[str, Any]) -> Power:
    """Checks a power that a player wrote, in the shape that a game's file gives one."""
    try:
        power = checked_power(table)
        campaign.rules.check_power(power, skills_of(campaign))
    except GameError as error:
        field = error.key.removeprefix("power.").partition(".")[0]
        label = power_labels().get(field, _("Name"))
        raise Invalid(f"{label}: {cause_in_words(error)}", field) from error
    known = campaign.rules.powers.values()
    taken = {fold_name(name) for each in known for name in (each.key, *each.name.pair)}
    if taken & {fold_name(power.key), fold_name(power.name.pt)}:
        message = _("“%(name)s” is already on the list.")
        raise Invalid(message % {"name": name_of(power)}, "name")
    return power


def power_labels() -> dict[str, str]:
    return {
        "name": _("Name"),
        "text": _("What it does"),
        "cost": _("Cost"),
        "skill": _("Skill"),
        "damage": _("Damage"),
        "heals": _("Healing"),
        "gives": _("Condition that it gives"),
    }
