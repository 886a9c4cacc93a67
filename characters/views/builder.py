"""The builder: a plain form, which static/characters/saving.js also posts as one types."""

import json
import zlib
from dataclasses import asdict
from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaigns.games.scales import SHEET_BUDGET
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.models import Campaign, Member
from campaigns.web.pages import campaign_form, campaign_page, done, is_htmx, link, page
from characters.models import Character, Status
from characters.points import traits
from characters.sheets import building
from characters.sheets.advice import Advice, advice_on
from characters.sheets.builds import levels_of_build
from characters.sheets.catalogue import in_viewer_language, scales_of
from characters.sheets.profile import Profile, profile_of
from characters.sheets.review import commented_skills
from characters.sheets.roster import own_sheet
from characters.sheets.sheet_form import SheetForm
from characters.sheets.steps import steps_of
from characters.sheets.vitality import figure_for
from characters.views.dialogs import parse_id, posted_count

UNSAVED = 0


@campaign_page
def new(request: HttpRequest, member: Member) -> HttpResponse:
    """Redirects to a new sheet's builder. The sheet is stored only with its first save."""
    player = _player(member, request.GET.get("player"))
    return HttpResponseRedirect(f"{link('characters:edit', member, uuid4())}?new={player.id}")


def _player(member: Member, seat_id: str | None) -> Member:
    return building.player_for(member, parse_id(seat_id, "player") if seat_id else None)


def _character(request: HttpRequest, member: Member, character_id: UUID) -> Character:
    if "new" in request.GET and not Character.objects.filter(id=character_id).exists():
        player = _player(member, request.GET["new"])
        return Character(
            id=character_id,
            campaign=member.campaign,
            player=player,
            revision=UNSAVED,
            movement=member.campaign.rules.sheet.movement,
        )
    return own_sheet(member, character_id)


@campaign_form
def edit(
    request: HttpRequest,
    member: Member,
    character_id: UUID,
    template: str = "characters/builder.html",
) -> HttpResponse:
    character = _character(request, member, character_id)
    if request.method != "POST":
        if character.status == Status.SUBMITTED and not member.is_gm:
            return HttpResponseRedirect(link("characters:sheet", member, character.id))
        return _builder(request, member, template, SheetForm(member, character))
    refusal, is_saved = None, False
    try:
        _save(request, member, character)
        is_saved = True
        if request.POST.get("intent") == "send":
            building.send_for_approval(by=member, character_id=character.id)
            notice = _("Sheet sent to the GM.")
            return done(request, to=link("characters:sheet", member, character.id), notice=notice)
        if request.POST.get("intent") == "trait":
            _add_trait(request, member, character)
            return done(request, to=link("characters:edit", member, character.id) + "#points")
        if request.POST.get("intent") == "powers":
            return done(request, to=link("characters:powers", member, character.id))
        if request.POST.get("intent") == "leave":
            return done(request, to=link("characters:sheet", member, character.id))
    except Refusal as caught:  # Caught here, so that a draft that cannot be sent is still saved.
        refusal = caught
    form = SheetForm(member, _character(request, member, character_id), request.POST)
    if is_htmx(request):
        return _answer_the_script(member, form, refusal, is_saved=is_saved)
    if not is_saved and not isinstance(refusal, building.StaleSheet):
        # They have not been shown what anyone else saved, so their next try must still meet it.
        form.character.revision = max(posted_count(request, "revision"), UNSAVED)
    return _builder(request, member, template, form, refusal)


def _save(request: HttpRequest, member: Member, character: Character) -> None:
    sheet = SheetForm(member, character, request.POST).posted_sheet()
    if character.revision == UNSAVED:
        building.start_draft(
            by=member, sheet=sheet, player_id=character.player_id, character_id=character.id
        )
    else:
        revision = posted_count(request, "revision")
        building.save_sheet(by=member, character_id=character.id, revision=revision, sheet=sheet)


def _add_trait(request: HttpRequest, member: Member, character: Character) -> None:
    name, group = (request.POST.get(f"trait_{part}", "") for part in ("name", "group"))
    level = traits.first_level(member.campaign, group)
    try:
        traits.add_trait(by=member, character_id=character.id, name=name, group=group, level=level)
    except Invalid as refusal:  # In this form, the field `name` is the character's.
        raise Invalid(str(refusal), "trait_name") from None


def _advice(member: Member, form: SheetForm) -> list[Advice]:
    return advice_on(member.campaign, form.character, form.sheet)


def _profile(member: Member, form: SheetForm) -> Profile:
    return profile_of(member.campaign, figure_for(member.campaign, form.sheet), {})


def _redrawn(member: Member, form: SheetForm) -> dict[str, str]:
    """Draws the parts of the builder that change with each save, by their ids."""
    context = {"advice": _advice(member, form), "profile": _profile(member, form)}
    templates = {"advice": "advice", "numbers": "numbers", "power-rows": "power_rows"}
    return {
        element: render_to_string(f"characters/{name}.html", context)
        for element, name in templates.items()
    }


def _builds(campaign: Campaign) -> list[tuple[str, str]]:
    return [
        (in_viewer_language(*build.name.pair), json.dumps(levels_of_build(campaign, build)))
        for build in campaign.game.builds
    ]


def _answer_the_script(
    member: Member, form: SheetForm, refusal: Refusal | None, *, is_saved: bool
) -> HttpResponse:
    answer = {
        "saved": is_saved,
        "revision": form.character.revision,
        "stored": form.stored_values(),
        "stale": isinstance(refusal, building.StaleSheet),
        "problems": [asdict(problem) for problem in refusal.problems] if refusal else [],
        "redrawn": _redrawn(member, form),
    }
    return JsonResponse(answer, status=refusal.status if refusal else 200)


def _builder(
    request: HttpRequest,
    member: Member,
    template: str,
    form: SheetForm,
    refusal: Refusal | None = None,
) -> HttpResponse:
    campaign, character = member.campaign, form.character
    sections, solo = form.sections(), campaign.rules.solo
    shared = [each for each in sections if each.scale.budget == SHEET_BUDGET]
    levels = shared[0].levels if shared else range(1)
    return page(
        request,
        member,
        template,
        status=refusal.status if refusal else 200,
        character=character,
        form=form,
        rules=form.rules,
        lowest=levels[0],
        highest=levels[-1],
        steps=steps_of(form),
        sections=sections,
        shares_a_budget=bool(shared) and not character.is_enlisted,
        # A level alone gives no odds where a test also reads the rest of the sheet.
        shows_chances=bool(shared and solo and not solo.sheet_names()),
        points_left=campaign.budget - scales_of(campaign).spent(form.sheet.skills),
        builds=_builds(campaign),
        profile=_profile(member, form),
        game_mark=zlib.crc32(campaign.game_file.encode()),
        open_groups=traits.open_groups(campaign),
        advice=_advice(member, form),
        commented=commented_skills(character),
        problems=refusal.problems if refusal else [],
        theirs=form.differences() if isinstance(refusal, building.StaleSheet) else [],
        can_send=character.status in (Status.DRAFT, Status.RETURNED),
    )
