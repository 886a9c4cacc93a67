"""Exact odds under a campaign's game or, with no token, under the built-in games."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Query, Router, Schema

from campaigns.access import require_gm
from campaigns.games.figures import Figure, Footing, rule_for
from campaigns.games.playing import built_in_rules
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_number
from campaigns.models import Member
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, seat
from characters.sheets.in_play import figure_known_to
from characters.sheets.roster import characters_known_to
from rolls.checks.terms import check_option_and_modifier, tested_or_refuse
from rolls.rules.dying import dying_odds
from rolls.rules.odds import has_odds, odds

router = Router(tags=["odds"])

Level = Annotated[int, Query(ge=0, le=10)]
GoalDifficulty = Annotated[int, Query(ge=0, le=5)]
LevelAndBonus = Annotated[int, Query(ge=0, le=15)]
AnyNumber = Annotated[int, Query(ge=-99, le=99)]
DyingHitPoints = Annotated[int, Query(ge=-9999, le=0)]


class OddsOut(Schema):
    odds: dict[str, str]


ANSWERS = {200: OddsOut, **REFUSALS}


def as_fractions(chances: Mapping[Any, Fraction]) -> dict[str, Any]:
    return {"odds": {str(key): f"{p.numerator}/{p.denominator}" for key, p in chances.items()}}


@router.get("/odds/goal", response=ANSWERS)
def goal_odds(request: HttpRequest, level: Level, difficulty: GoalDifficulty) -> dict[str, Any]:
    return as_fractions(odds(built_in_rules()["goal"], level, difficulty))


@router.get("/odds/contest", response=ANSWERS)
def contest_odds(
    request: HttpRequest, agent: LevelAndBonus, reactor: LevelAndBonus
) -> dict[str, Any]:
    return as_fractions(odds(built_in_rules()["contest"], agent, reactor))


@router.get("/odds/check", response=ANSWERS)
def check_odds(request: HttpRequest, bonus: AnyNumber, difficulty: AnyNumber) -> dict[str, Any]:
    return as_fractions(odds(built_in_rules()["check"], bonus, difficulty))


@router.get("/odds/resisted", response=ANSWERS)
def resisted_odds(request: HttpRequest, agent: AnyNumber, reactor: AnyNumber) -> dict[str, Any]:
    return as_fractions(odds(built_in_rules()["resisted"], agent, reactor))


@router.get("/odds/dying", response=ANSWERS)
def fate_odds(request: HttpRequest, hit_points: DyingHitPoints) -> dict[str, Any]:
    return as_fractions(dying_odds(hit_points))


@router.get(f"{CAMPAIGN}/odds/{{test}}", response=ANSWERS, auth=SeatAuth())
def campaign_odds(
    request: HttpRequest,
    campaign_id: UUID,
    test: str,
    level: int | None = None,
    difficulty: int | None = None,
    agent: int | None = None,
    reactor: int | None = None,
    character: UUID | None = None,
    skill: str = "",
    option: str = "",
    modifier: int = 0,
) -> dict[str, Any]:
    """Takes `level` and `difficulty` or, against a character, `agent` and `reactor`.

    `character` and `skill`, in place of `level` or `agent`, give its odds as it stands.
    """
    member = seat(request)
    campaign = member.campaign
    if not (rule := campaign.rules.tests.get(test)):
        raise Http404
    low, high = campaign.game.any_levels
    levels = range(low, max(high, campaign.rules.sheet.levels_up_to(campaign.cap)[-1]) + 1)
    if rule.is_opposed:
        levels = range(low, levels.stop + rule.bonuses[-1])
    check_option_and_modifier(rule, option, modifier)
    name, stated = ("agent", agent) if rule.is_opposed else ("level", level)
    if character and stated is not None:
        message = _("Give “character” or “%(name)s”, and not both.") % {"name": name}
        raise Invalid(message, name)
    if character:
        figure, key = _readable(member, character), tested_or_refuse(campaign, skill).key
        own = figure.footing(rule, key, option=option, modifier=modifier)
    else:
        own = Footing(_given(name, stated, levels) + modifier, option=option)
    if rule.is_opposed:
        numbers = own.level, _given("reactor", reactor, levels)
    else:
        numbers = own.level, _given("difficulty", difficulty, rule.difficulties)
    rule = rule_for(rule, own)
    if not has_odds(rule, *numbers):
        raise Invalid(_("This test has no odds that can be worked out at these levels."))
    return as_fractions(odds(rule, *numbers))


def _readable(member: Member, character_id: UUID) -> Figure:
    character = get_object_or_404(characters_known_to(member), id=character_id)
    if character.is_npc:
        require_gm(member)
    return figure_known_to(member, character)


def _given(name: str, number: int | None, allowed: range) -> int:
    if number is None:
        raise Invalid(_("This test needs “%(name)s”.") % {"name": name}, name)
    return clean_number(number, field=name, label=name, allowed=allowed)
