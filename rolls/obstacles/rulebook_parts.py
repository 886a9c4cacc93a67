"""The Rules page's lists of a game's choices, values, pools, conditions and powers."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.games.parts import Condition, Option, Pool
from campaigns.lib.text import as_bonus, signed
from campaigns.models import Campaign
from characters.sheets.catalogue import in_viewer_language, name_of
from characters.sheets.profile import Described, described_powers, told
from characters.sheets.vitality import formula_in_words


def listed_parts(campaign: Campaign) -> list[tuple[str, list[Described]]]:
    """Returns each list that is not empty, with its heading."""
    game = campaign.game
    lists = [
        *((name_of(c), [_option(campaign, each) for each in c.options]) for c in game.choices),
        (_("Groups with rules of their own"), list(_groups(campaign))),
        (_("Values"), list(_values(campaign))),
        (_("Pools"), [_pool(campaign, pool) for pool in game.pools]),
        (_("At a roll"), list(_at_a_roll(campaign))),
        (_("Conditions"), [_condition(campaign, each) for each in game.conditions]),
        (_("Powers"), described_powers(campaign, game.powers)),
    ]
    return [(heading, parts) for heading, parts in lists if parts]


def _label(campaign: Campaign, key: str) -> str:
    return in_viewer_language(*campaign.rules.label(key))


def _option(campaign: Campaign, option: Option) -> Described:
    terms = [f"{name} {signed(number)}" for name, number in option.sets.items()]
    terms += [name_of(campaign.rules.powers[key]) for key in option.powers]
    return Described(option.key, name_of(option), " · ".join(terms), told(option.text))


def _groups(campaign: Campaign) -> Iterator[Described]:
    for group in campaign.game.groups:
        scale, texts = campaign.game.scale(group), []
        if scale != campaign.game.sheet.scale:
            levels = scale.levels_up_to(campaign.cap)
            message = _("Levels go from %(low)d to %(high)d, and start at %(start)d.")
            texts.append(message % {"low": levels[0], "high": levels[-1], "start": scale.start})
            if scale.is_priced:
                points = campaign.budget if group.points is None else group.points
                costs = ", ".join(str(scale.step(n)) for n in levels[1:]) if scale.costs else 1
                message = _("You have %(points)d points. Each level in turn costs: %(costs)s.")
                texts.append(message % {"points": points, "costs": costs})
        if based := [skill for skill in group.skills if skill.base]:
            pairs = ", ".join(f"{name_of(s)} ({_label(campaign, s.base or '')})" for s in based)
            texts.append(_("Each with its base: %(skills)s.") % {"skills": pairs})
        if texts:
            yield Described(group.id, name_of(group), text=" ".join(texts))


def _values(campaign: Campaign) -> Iterator[Described]:
    for value in campaign.game.values:
        is_defence = value.key == campaign.game.sheet.defence
        text = _("It is the difficulty of an attack on the character.") if is_defence else ""
        yield Described(value.key, name_of(value), formula_in_words(campaign, value.formula), text)


def _pool(campaign: Campaign, pool: Pool) -> Described:
    refills = {
        "scene": _("It goes back to that when a scene ends."),
        "rest": _("It goes back to that after a rest."),
        "mission": _("It goes back to that when a mission ends."),
        "never": _("It never goes back to that by itself."),
    }
    texts = [_("It starts full.") if pool.starts == "full" else _("It starts empty.")]
    texts.append(refills[pool.refills])
    if pool.rolled:
        texts.append(_("It can be tested, at its present amount."))
    return Described(pool.key, name_of(pool), formula_in_words(campaign, pool.max), " ".join(texts))


def _at_a_roll(campaign: Campaign) -> Iterator[Described]:
    for test in campaign.game.tests:
        if test.modifiers:
            low, high = map(as_bonus, test.modifiers)
            terms = _("from %(low)s to %(high)s") % {"low": low, "high": high}
            yield Described(test.key, f"{name_of(test)}: {_('Modifier')}", terms)
        for key, option in test.options.items():
            dice = formula_in_words(campaign, option.own)
            yield Described(key, f"{name_of(test)}: {name_of(option)}", dice)


def _condition(campaign: Campaign, condition: Condition) -> Described:
    options = {key: each for test in campaign.game.tests for key, each in test.options.items()}
    effects = [as_bonus(condition.modifier)] if condition.modifier else []
    effects += [name_of(options[condition.option])] if condition.option else []
    terms = []
    if effects:
        skills = ", ".join(_label(campaign, key) for key in condition.skills)
        message = _("%(effect)s in %(skills)s") if skills else _("%(effect)s in every test")
        terms.append(message % {"effect": ", ".join(effects), "skills": skills})
    if condition.cannot_act:
        terms.append(_("cannot act"))
    if rounds := condition.rounds:
        terms.append(
            ngettext("for %(count)d round", "for %(count)d rounds", rounds) % {"count": rounds}
        )
    return Described(condition.key, name_of(condition), " · ".join(terms), told(condition.text))
