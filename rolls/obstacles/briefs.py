"""A test's terms and odds in words, before the roll. A player's never hold a concealed number."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.lib.text import as_bonus, signed
from campaigns.models import Seat
from characters.sheets.catalogue import name_of
from characters.sheets.state import CharacterState, Face, Roster
from rolls.checks.terms import Matchup, tested_in
from rolls.obstacles.values import ObstacleState
from rolls.rules import odds

Naming = Callable[[CharacterState], str]


class Chances(NamedTuple):
    character: Face
    to_win: Fraction | None  # None where the game's odds cannot be worked out
    by_outcome: tuple[tuple[str, Fraction], ...]
    forecast: odds.Forecast

    @property
    def rounds(self) -> float | None:
        return None if self.forecast.rounds is None else float(self.forecast.rounds)


def chances(match: Matchup, named: Naming = lambda character: character.name) -> Chances:
    terms, (own, other), rule = match.terms, match.modifiers, match.rule
    if not odds.has_odds(rule, own, other):
        return Chances(match.agent.character.face, None, (), odds.Forecast(None, Fraction()))
    language = get_language()
    names = {key: name.in_language(language) for key, name in rule.test.outcome_names.items()}
    for outcome, side in (("agent", match.agent), ("reactor", match.reactor)):
        if side and outcome in names:
            names[outcome] = _("%(name)s wins") % {"name": named(side.character)}
    return Chances(
        match.agent.character.face,
        agents_chance(match),
        tuple((names[outcome], chance) for outcome, chance in odds.odds(rule, own, other).items()),
        odds.forecast(rule, own, other, passive=terms.passive, marginal=bool(terms.marginal)),
    )


def agents_chance(match: Matchup) -> Fraction | None:
    if not odds.has_odds(match.rule, *match.modifiers):
        return None
    return odds.chance_to_win(match.rule, *match.modifiers, marginal=bool(match.terms.marginal))


def reactors_chance(match: Matchup) -> Fraction | None:
    if not odds.has_odds(match.rule, *match.modifiers):
        return None
    by_outcome = odds.odds(match.rule, *match.modifiers)
    return sum((by_outcome[outcome] for outcome in match.rule.losses), Fraction())


def brief(roster: Roster, seat: Seat, obstacle: ObstacleState, named: Naming) -> str:
    """Says the test in one line. Only a GM reads the reactor's level, and whether it is passive."""
    terms = obstacle.terms
    reactor = roster[terms.reactor_id] if terms.reactor_id else None
    skill = name_of(tested_in(roster, terms.skill))
    parts = [f"{skill} ({terms.specialty})" if terms.specialty else skill]
    if terms.bonus:
        parts[0] += f" +{terms.bonus}"
    if terms.modifier:
        parts[0] += f" {as_bonus(terms.modifier)}"
    rule = roster.rules.tests.get(terms.test)
    if rule and (option := rule.test.options.get(terms.option)):
        parts.append(option.name.in_language(get_language()))
    if reactor:
        parts.append(_("against %(name)s") % {"name": named(reactor)})
    elif seat.is_gm or not (terms.concealed or obstacle.is_blind):
        parts.append(_("difficulty %(number)d") % {"number": terms.difficulty})
    if reactor and seat.is_gm and not obstacle.has_lost_its_reactor:
        level = signed(reactor.figure.number(terms.reactor_skill))
        bonus = f" +{terms.reactor_bonus}" if terms.reactor_bonus else ""
        parts.append(f"{name_of(tested_in(roster, terms.reactor_skill))} {level}{bonus}")
        parts.append(_("passive") if terms.passive else _("active"))
    if terms.marginal is not None:
        parts.append(_("a tie passes") if terms.marginal else _("no marginal success"))
    return " · ".join(parts)
