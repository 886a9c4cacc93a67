"""The GM's dialogs that set a test: asking for one, and preparing an obstacle."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.games.playing import Rule, Rules
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.lib.text import signed
from campaigns.models import Member
from campaigns.web.pages import (
    campaign_form,
    campaign_page,
    campaign_post,
    cleaned,
    done,
    id_in,
    link,
    page,
)
from characters.sheets.catalogue import groups_by_skill, in_viewer_language, name_of, skills_of
from characters.sheets.roster import characters_known_to
from characters.sheets.state import Face, roster_of
from rolls.checks.state import figure_now
from rolls.checks.terms import chances_for, checked, matchup_now, rolled_pools, why_unable
from rolls.checks.wording import offered_tests
from rolls.log.places import in_scene, place_of, stages_of
from rolls.models import Scene, Visibility
from rolls.obstacles import attempts, briefs, obstacles, requests
from rolls.obstacles.board import Board, Present, board_of
from rolls.obstacles.forms import AskingForm, TermsForm, asking_in, terms_in
from rolls.obstacles.models import Obstacle
from rolls.obstacles.requests import Asked
from rolls.obstacles.views.landing import lands_in_scene, scene_apart, where_they_are

MOST_OPPONENTS = 6  # how many NPCs the short form offers; the whole form has all


def visibilities(member: Member) -> list[tuple[str, Any]]:
    """Lists the choices of visibility. Public is "", so a hidden NPC's roll defaults to secret."""
    allowed = [each for each in Visibility if member.is_gm or each != Visibility.SECRET]
    return [("" if each == Visibility.PUBLIC else each.value, each.label) for each in allowed]


def options_of(game: Rules, tests: Collection[Rule]) -> dict[str, Any]:
    """Returns the options and the range of modifiers that a dialog offers for these tests."""
    keys = {rule.key for rule in tests}
    # A rule's own copy of its test has the options sorted, and the game has the author's order.
    written = (test for test in game.game.tests if test.key in keys)
    options = {key: each.name for test in written for key, each in test.options.items()}
    limits = [limit for rule in tests for limit in rule.test.modifiers or ()]
    return {
        "options": [(key, in_viewer_language(*name.pair)) for key, name in options.items()],
        "modifiers": (min(limits), max(limits)) if limits else None,
    }


@campaign_form
@lands_in_scene
def ask(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        data = cleaned(TermsForm(request.POST))
        asking = asking_in(cleaned(AskingForm(request.POST)), d6_only=member.campaign.rules.d6_only)
        terms = terms_in(data, member.campaign)
        with where_they_are(member, asking.character_ids):
            asked = requests.ask_anew(by=member, terms=terms, asking=asking, name=data["name"])
        return _answered(request, member, asked)
    return _terms_dialog(request, member, _("Ask for a test"), preparing=False)


@campaign_page
def ask_one(request: HttpRequest, member: Member) -> HttpResponse:
    """Offers the usual difficulties for one character's skill, or else the whole form."""
    require_gm(member)
    board, game = board_of(member), member.campaign.rules
    chosen, skill = id_in(request.GET, "character"), request.GET.get("skill", "")
    who = next((each for each in board.squad if each.id == chosen), None)
    tested = skills_of(member.campaign).get(skill)
    if not (who and tested and game.solo and game.solo.usual_difficulties) or why_unable(who):
        return redirect(f"{link('table:ask', member)}?{request.GET.urlencode()}")
    figure = figure_now(member.campaign.characters.get(id=who.id))
    in_sight = [npc for npc in board.on_stage(who.apart_in).npcs if not npc.hidden]
    return page(
        request,
        member,
        "rolls/obstacles/ask_one.html",
        title=f"{name_of(tested)} {signed(figure.number(skill))} · {who.name}",
        character=who,
        skill=skill,
        test=game.solo.key,
        chances=chances_for(figure, game.solo, skill),
        apart=scene_apart(request, member, chosen),
        opponents=in_sight[-MOST_OPPONENTS:] if game.opposed else (),
    )


@campaign_form
@lands_in_scene
def prepare(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method != "POST":
        return preparing_dialog(request, member)
    obstacle = prepared_from(request, member)
    if "reveal" in request.POST:
        obstacles.reveal(by=member, obstacle_id=obstacle.id)
    return done(request, home=link("table:table", member))


def preparing_dialog(
    request: HttpRequest, member: Member, scene: Scene | None = None
) -> HttpResponse:
    return _terms_dialog(request, member, _("New obstacle"), preparing=True, for_scene=scene)


def prepared_from(request: HttpRequest, member: Member) -> Obstacle:
    data = cleaned(TermsForm(request.POST))
    if not data["name"].strip():
        raise Invalid(_("Give the obstacle a name."), "name")
    terms = terms_in(data, member.campaign)
    return obstacles.prepare(by=member, name=data["name"], terms=terms, gm_notes=data["gm_notes"])


def _first_to_test(member: Member) -> str:
    """Returns the first skill that is no trait, since a trait such as a tier is seldom tested."""
    groups = groups_by_skill(member.campaign)
    return next((key for key, group in groups.items() if group.kind != "traits"), "")


def _terms_dialog(
    request: HttpRequest,
    member: Member,
    title: str,
    preparing: bool,
    for_scene: Scene | None = None,
) -> HttpResponse:
    board, game = board_of(member), member.campaign.rules
    chosen = id_in(request.GET, "character")
    is_secret = "secret" in request.GET
    actor = next((npc for npc in board.npcs if npc.id == chosen), None)
    apart = scene_apart(request, member, chosen)
    wanted = _wanted(board, chosen, apart)
    tested = skills_of(member.campaign) | rolled_pools(game)
    return page(
        request,
        member,
        "rolls/obstacles/ask.html",
        title=title,
        preparing=preparing,
        for_scene=for_scene,
        apart=apart,
        board=board if preparing else _offered(board, wanted, apart),
        game=game,
        tests=offered_tests(game),
        skills=[(key, name_of(skill)) for key, skill in tested.items()],
        **options_of(game, game.tests.values()),
        **_who_rolls({who: "" if is_secret else _why_not_asked(who) for who in wanted}),
        actor=actor,
        lists_npcs=is_secret,
        specialties=_specialties(member),
        skill=request.GET.get("skill") or _first_to_test(member),
        reactor=id_in(request.GET, "reactor"),
        difficulty=game.middling_difficulty if is_secret else None,
        visibility=Visibility.SECRET if is_secret else "",
        visibilities=visibilities(member),
        bonuses=game.bonuses[1:],
    )


@campaign_page
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """Shows the odds of the test that the dialog holds now."""
    require_gm(member)
    board = board_of(member)
    try:
        terms = checked(member, terms_in(cleaned(TermsForm(request.GET)), member.campaign))
        chosen = cleaned(AskingForm(request.GET))["characters"]
    except Refusal as refusal:
        return page(request, member, "rolls/obstacles/preview.html", missing=str(refusal))
    everyone = (*board.squad, *board.absent, *board.npcs)
    agents = [who for who in everyone if who.id in chosen] or board.squad
    ids = (who.id for who in agents if who.id != terms.reactor_id)
    matches = [matchup_now(member.campaign_id, terms, who) for who in ids]
    return page(
        request,
        member,
        "rolls/obstacles/preview.html",
        odds=[briefs.chances(match) for match in matches],
        visibilities={
            Visibility(match.visibility).label
            for match in matches
            if match.visibility != (terms.visibility or Visibility.PUBLIC)
        },
        reactor=matches[0].reactor if matches else None,
        reactor_skill=name_of(matches[0].reactor.skill) if matches and matches[0].reactor else "",
        repeats=terms.passive or not terms.reactor_id,
    )


@campaign_form
def ask_at(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    obstacle = obstacles.gms_obstacle(member, obstacle_id)
    if request.method == "POST":
        asking = asking_in(cleaned(AskingForm(request.POST)), d6_only=member.campaign.rules.d6_only)
        # One that has a scene, or that all can already see, stays where it is.
        is_placed = obstacle.scene_id or obstacle.revealed
        with in_scene(member, None if is_placed else id_in(request.POST, "scene")):
            asked = requests.ask(by=member, obstacle_id=obstacle_id, asking=asking)
        return _answered(request, member, asked)
    apart = obstacle.scene if obstacle.scene or obstacle.revealed else scene_apart(request, member)
    board = board_of(member)
    reasons = {
        who: attempts.why_not_now(member.campaign, obstacle.state, who) or _why_not_asked(who)
        for who in _wanted(board, id_in(request.GET, "character"), apart)
        if who.id != obstacle.reactor_id
    }
    return page(
        request,
        member,
        "rolls/obstacles/ask_at.html",
        title=obstacle.name,
        obstacle=obstacle,
        brief=board.brief(obstacle.state),
        board=_offered(board, list(reasons), apart),
        **_who_rolls(reasons),
    )


def _wanted(board: Board, chosen: UUID | None, scene: Scene | None) -> list[Face]:
    everyone = (*board.squad, *board.absent, *board.npcs)
    if chosen:
        return [who for who in everyone if who.id == chosen]
    if not scene:
        return list(board.on_stage(None).squad)
    return [who for who in board.squad if place_of(scene).includes([who.player_id])]


def _offered(board: Board, wanted: list[Face], scene: Scene | None) -> Present:
    """Returns whom the dialog offers: those on the same stage as the `wanted` characters."""
    stages = stages_of(wanted)
    present = board.on_stage(stages.pop() if len(stages) == 1 else scene.id if scene else None)
    if not (present.squad or scene):  # Everyone is apart, and a request follows them there.
        present = present._replace(squad=board.squad)
    from_elsewhere = (who for who in wanted if who in board.squad and who not in present.squad)
    return present._replace(squad=(*present.squad, *from_elsewhere))


def _specialties(member: Member) -> list[str]:
    roster = roster_of(member.campaign_id)
    known = (names for who in roster.squad for names in roster[who.id].specialties.values())
    return sorted({name for names in known for name in names})


def _why_not_asked(character: Face) -> str:
    return "" if character.is_npc else why_unable(character)


def _who_rolls(reasons: dict[Face, str]) -> dict[str, Any]:
    """Ticks who rolls. Whoever has a reason not to starts unticked, with the reason shown."""
    return {
        "wanted": list(reasons),
        "chosen": [who.id for who, reason in reasons.items() if not reason],
        "left_out": list(filter(None, reasons.values())),
    }


@campaign_post
def withdraw(request: HttpRequest, member: Member, request_id: UUID) -> HttpResponse:
    if character_id := id_in(request.POST, "character"):
        get_object_or_404(characters_known_to(member), id=character_id)
    requests.withdraw(by=member, request_id=request_id, character_id=character_id)
    return done(request)


def _answered(request: HttpRequest, member: Member, asked: Asked) -> HttpResponse:
    skipped = " ".join(asked.skipped)
    return done(request, home=link("table:table", member), notice=skipped, tone="warn")
