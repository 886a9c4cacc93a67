"""What the states, fates, conditions and blows of a fight are called."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext, override, pgettext_lazy

from campaigns.games.playing import Rules
from rolls.log.line import Sequel
from rolls.rules.dying import HOURS_A_DAY, Fate
from rolls.rules.scenery import Blow
from rolls.rules.visibility import BLIND, Condition, sight

STATE_NAMES = {
    "": "",
    "down": gettext_lazy("Out of the fight"),
    "dying": pgettext_lazy("state", "Dying"),
    "doomed": gettext_lazy("Death to be confirmed"),
    "unconscious": gettext_lazy("Unconscious"),
    "fallen": pgettext_lazy("sheet", "Fallen"),
}
FATE_NAMES = {
    Fate.DEAD: gettext_lazy("Death"),
    Fate.DAYS: gettext_lazy("Gravely wounded"),
    Fate.HOURS: gettext_lazy("Badly hurt"),
    Fate.TURNS: gettext_lazy("Hurt"),
}
CONDITION_NAMES = {
    Condition.NORMAL: gettext_lazy("Clear view"),
    Condition.DIM_LIGHT: gettext_lazy("Dim light"),
    Condition.FOG: gettext_lazy("Fog"),
    Condition.BLIZZARD: gettext_lazy("Blizzard"),
    Condition.HEAVY_SMOKE: gettext_lazy("Heavy smoke"),
    Condition.SANDSTORM: gettext_lazy("Sandstorm"),
    Condition.HEAVY_RAIN: gettext_lazy("Heavy rain"),
    Condition.DARKNESS: gettext_lazy("Darkness"),
}
BLOW_NAMES = {
    Blow.PHYSICAL: gettext_lazy("Physical damage"),
    Blow.MAGICAL: gettext_lazy("Magical damage"),
    Blow.COLLISION: gettext_lazy("Collision"),
}


def wound(name: str, amount: int, *, falls: bool = False) -> tuple[str, Sequel]:
    """Tells of damage in a sentence of its own, and as what it adds to an attack's line."""
    messages = (
        _("%(name)s takes %(amount)d damage"),
        _("%(amount)d damage to %(name)s"),
        _("%(amount)d damage"),
    )
    if falls:
        messages = (
            _("%(name)s takes %(amount)d damage and goes down"),
            _("%(amount)d damage to %(name)s, who goes down"),
            _("%(amount)d damage, and %(name)s goes down"),
        )
    alone, clause, brief = (each % {"name": name, "amount": amount} for each in messages)
    return alone, Sequel(clause, brief)


def span(unit: str, count: int) -> str:
    if unit == Fate.TURNS:
        return ngettext("%(count)d turn", "%(count)d turns", count) % {"count": count}
    if unit == Fate.HOURS:
        return ngettext("%(count)d hour", "%(count)d hours", count) % {"count": count}
    return ngettext("%(count)d day", "%(count)d days", count) % {"count": count}


def game_time(hours: int) -> str:
    parts = zip((Fate.DAYS, Fate.HOURS), divmod(hours, HOURS_A_DAY), strict=True)
    return ", ".join(span(unit, count) for unit, count in parts if count)


def wakes(fate: str, wakes_in: int) -> str:
    time = span(fate, wakes_in) if fate == Fate.TURNS else game_time(wakes_in)
    return _("Wakes in %(time)s") % {"time": time}


def sight_line(condition: Condition, movement: int, *, blind: bool) -> str:
    reach = sight(condition, movement, blind=blind)
    names = {"cause": _("Blindness") if blind else CONDITION_NAMES[condition], "reach": reach}
    if reach is None:
        return _("%(cause)s: you see the whole area, and shoot as far as your weapon.") % names
    if not reach:
        return _("%(cause)s: you see nothing, and can make no ranged attack.") % names
    return _("%(cause)s: you see and shoot up to %(reach)d m.") % names


def unconscious_for(fate: str, duration: int) -> str:
    message = _("Unconscious for %(time)s, then wakes with 1 hit point.")
    return message % {"time": span(fate, duration)}


# The conditions that every game has. Any other text can be a plain tag too.
TAGS = {"in cover": gettext_noop("In cover"), "prone": gettext_noop("Prone")}
_BUILT_IN = TAGS | {BLIND: gettext_noop("Cannot see")}


def in_both_languages(message: str) -> tuple[str, str]:
    with override("pt-br"):
        return _(message), message


def condition_names(rules: Rules, key: str) -> tuple[str, str]:
    """Returns a condition's Portuguese and English names. A typed tag is its own name."""
    if condition := rules.conditions.get(key):
        return condition.name.pair
    return in_both_languages(_BUILT_IN[key]) if key in _BUILT_IN else (key, key)
