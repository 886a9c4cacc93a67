"""The dialog for any dice: what they would do, recent rolls, and those kept on a sheet."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_page, campaign_post, cleaned, id_in, page
from characters.models import Character, Status
from characters.sheets.notation import read_formula
from rolls.checks import free, previews, shortcuts
from rolls.checks.throwing import typed_faces_of
from rolls.models import Visibility
from rolls.obstacles.forms import ThrowForm, throw_in
from rolls.obstacles.views.asking import visibilities
from rolls.obstacles.views.landing import lands_in_scene, scene_apart
from rolls.obstacles.views.rolling import show_result


@campaign_form
@lands_in_scene
def roll_free(request: HttpRequest, member: Member) -> HttpResponse:
    require_player(member)
    if request.method != "POST":
        rollers, wanted = _rollers(member), id_in(request.GET, "character")
        return page(
            request,
            member,
            "rolls/obstacles/free.html",
            title=_("Free roll"),
            visibilities=visibilities(member),
            apart=scene_apart(request, member),
            recent=shortcuts.recent_rolls(member, rollers),
            **_kept(member, rollers, next((c for c in rollers if c.id == wanted), None)),
        )
    expression = request.POST.get("expression", "")
    throw = throw_in(cleaned(ThrowForm(request.POST)), d6_only=False)
    formula = read_formula(expression, member.campaign)
    throw["dice"] = typed_faces_of(request.POST.get("dice", ""), formula)
    # The chooser shows only where skills are named, so it counts only there.
    if (sheet_id := id_in(request.POST, "sheet")) and formula.names:
        throw["character_id"] = sheet_id
    visibility = request.POST.get("visibility", "")
    entry = free.roll_free(by=member, expression=expression, visibility=visibility, **throw)
    return show_result(request, member, entry)


@campaign_page
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """Describes the typed dice. Half-typed dice are no error, so a refusal is shown as text."""
    require_player(member)
    context: dict[str, Any] = {}
    if expression := request.GET.get("expression", "").strip():
        try:
            formula = context["formula"] = free.read_free_roll(expression, member.campaign)
            sheet_id = id_in(request.GET, "sheet") if formula.names else None
            roller = free.roller_of(member, formula, sheet_id)
            context["preview"] = previews.preview(formula, roller)
            is_unseen = roller and roller.hidden and not request.GET.get("visibility")
            context["unseen"] = Visibility.SECRET.label if is_unseen else ""
        except Refusal as refusal:
            context["refusal"] = str(refusal)
    return page(request, member, "rolls/obstacles/free_preview.html", **context)


@campaign_post
def keep(request: HttpRequest, member: Member) -> HttpResponse:
    """Keeps or forgets a named roll, and answers with the dialog's list of them."""
    require_player(member)
    if not (sheet_id := id_in(request.POST, "sheet")):
        raise Invalid(_("Choose a character."), "sheet")
    if name := request.POST.get("forget"):
        shortcuts.forget_roll(by=member, character_id=sheet_id, name=name)
    else:
        name, expression = request.POST.get("name", ""), request.POST.get("expression", "")
        shortcuts.keep_roll(by=member, character_id=sheet_id, name=name, expression=expression)
    rollers = _rollers(member)
    chosen = next((each for each in rollers if each.id == sheet_id), None)
    return page(
        request, member, "rolls/obstacles/shortcuts.html#kept", **_kept(member, rollers, chosen)
    )


def _rollers(member: Member) -> list[Character]:
    """Returns whom a seat rolls for: a player's own characters, or all, NPCs first, for a GM."""
    in_play = member.campaign.characters.filter(status=Status.APPROVED).defer("backstory")
    mine = in_play if member.is_gm else in_play.filter(player=member)
    return sorted(mine, key=lambda character: not character.is_npc)


def _kept(member: Member, rollers: list[Character], chosen: Character | None) -> dict[str, Any]:
    listed = [c for c in rollers if c.is_npc or c.player_id == member.id or c == chosen]
    kept = [roll for character in listed for roll in shortcuts.named_rolls(character)]
    return {"rollers": rollers, "chosen": chosen, "kept": kept}
