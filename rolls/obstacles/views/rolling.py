"""A player's rolls: asked for, at an obstacle, of their own, or free."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.lib.text import as_bonus, signed
from campaigns.models import Member
from campaigns.web.pages import (
    campaign_form,
    campaign_post,
    cleaned,
    done,
    id_in,
    is_htmx,
    link,
    page,
)
from characters.sheets.catalogue import in_viewer_language, name_of
from rolls.checks.state import figure_now
from rolls.checks.terms import chances_for, own_character, tested_or_refuse
from rolls.checks.wording import offered_tests
from rolls.log.gate import seen_by_author
from rolls.models import Entry
from rolls.obstacles import challenges, requests
from rolls.obstacles.board import board_of
from rolls.obstacles.forms import TermsForm, ThrowForm, terms_in, throw_in
from rolls.obstacles.views.asking import options_of, visibilities
from rolls.obstacles.views.landing import lands_in_scene


@campaign_post
def answer(request: HttpRequest, member: Member, request_id: UUID) -> HttpResponse:
    throw, agent_id = _throw(request, member), id_in(request.POST, "agent")
    call_id = id_in(request.POST, "call")
    requests.answer(by=member, request_id=request_id, agent_id=agent_id, call_id=call_id, **throw)
    return done(request)


@campaign_post
def attempt(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    throw = _throw(request, member)
    requests.attempt(by=member, obstacle_id=obstacle_id, **throw)
    return done(request)


@campaign_form
@lands_in_scene
def roll(request: HttpRequest, member: Member) -> HttpResponse:
    require_player(member)
    if request.method == "POST":
        data = cleaned(TermsForm(request.POST))
        terms = terms_in(
            data | {"test": request.POST.get("opposed") or data["test"]}, member.campaign
        )
        throw = _throw(request, member)
        if entries := challenges.roll_or_challenge(by=member, terms=terms, **throw):
            return show_result(request, member, entries[0])
        notice = _("Your dice are in. Waiting for the other side.")
        return done(request, home=link("table:table", member), notice=notice)
    character = own_character(member, id_in(request.GET, "character"))
    skill = tested_or_refuse(member.campaign, request.GET.get("skill", ""))
    game, figure, board = member.campaign.rules, figure_now(character), board_of(member)
    present = board.on_stage(character.apart_in)
    left_out = {character.id, *challenges.yet_to_react(member, character.id)}
    rule = game.tests.get(request.GET.get("test", ""), game.main)
    rows = character.skills.filter(key=skill.key)
    chosen = cleaned(TermsForm(request.GET))
    option = chosen["option"] if chosen["option"] in rule.test.options else ""
    modifier = min(max(chosen["modifier"] or 0, rule.modifiers[0]), rule.modifiers[-1])
    bearing = figure.footing(rule, skill.key).contributions
    return page(
        request,
        member,
        "rolls/obstacles/roll.html",
        title=f"{name_of(skill)} {signed(figure.number(skill.key))} · {character.name}",
        character=character,
        skill=skill,
        game=game,
        rule=rule,
        tests=offered_tests(game),
        chances=chances_for(figure, rule, skill.key, option, modifier),
        conditions=[
            f"{in_viewer_language(*each.names)} {as_bonus(each.amount)}"
            for each in bearing
            if each.kind == "condition"
        ],
        **options_of(member.campaign.rules, [rule]),
        opponents=[other for other in (*present.npcs, *present.squad) if other.id not in left_out],
        specialties=[name for row in rows for name in row.specialties],
        visibilities=visibilities(member),
    )


def _throw(request: HttpRequest, member: Member) -> dict[str, Any]:
    return throw_in(cleaned(ThrowForm(request.POST)), d6_only=member.campaign.rules.d6_only)


def show_result(request: HttpRequest, member: Member, entry: Entry) -> HttpResponse:
    """Shows a result in the dialog, except on the table, where the stream shows it."""
    if not is_htmx(request):
        return done(request, to=link("table:table", member))
    if "away" not in request.POST:
        return done(request, refresh=False)
    seen = seen_by_author(member, entry)
    return page(request, member, "rolls/obstacles/rolled.html", title=_("Result"), entry=seen)
