"""The screens that take sheets in, and give them out as files and on paper."""

from base64 import b64encode
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.access import require_player
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.web.pages import (
    campaign_page,
    campaign_post,
    campaign_preview,
    cleaned,
    done,
    is_htmx,
    link,
    page,
    refusals_on,
)
from characters.models import Character
from characters.rules.passages import unjustified
from characters.sheets.building import sheet_of, with_every_start
from characters.sheets.catalogue import scales_of, skill_names
from characters.sheets.checking import allowed_levels, highest_level
from characters.sheets.partings import as_last_seen
from characters.sheets.profile import profile_of
from characters.sheets.roster import characters_known_to, sheets_known_to
from characters.sheets.vitality import figure_for, max_hit_points
from characters.transfer import limits
from characters.transfer.belongings import belongings_of, checked, with_gear_as_text, with_skills
from characters.transfer.files import read_file, read_text
from characters.transfer.findings import Reading
from characters.transfer.forms import ArrivalForm, SourceForm, seats_that_play
from characters.transfer.forum import as_bbcode
from characters.transfer.importing import import_sheets, is_veteran
from characters.transfer.json_files import as_json
from characters.transfer.paper import blank_parts, lay_out, paper_of
from characters.transfer.vocabulary import Vocabulary

IMPORT_PAGE = "characters/transfer/import.html"


@campaign_preview
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """Previews an import. It stores nothing, so the table need not wait while it reads."""
    require_player(member)
    if request.method != "POST":
        return page(request, member, IMPORT_PAGE, form=SourceForm())
    form = SourceForm(request.POST, request.FILES)
    if is_htmx(request):
        return _previewed(request, member, f"{IMPORT_PAGE}#preview", form)
    if form.is_valid():
        with refusals_on(form):
            return _previewed(request, member, IMPORT_PAGE, form)
    return page(request, member, IMPORT_PAGE, status=422, form=form)


def _read(form: SourceForm, member: Member) -> Reading:
    players = [seat.name for seat in seats_that_play(member)] if member.is_gm else [member.name]
    source = cleaned(form)
    vocabulary = Vocabulary(member.campaign, players, highest_level(member.campaign))
    if source["file"] is None:
        return read_text(source["text"], vocabulary)
    reading = read_file(source["file"].read(limits.FILE_BYTES + 1), vocabulary)
    if source["text"].strip():
        reading.warnings.insert(0, _("The file was read, and the pasted text was left out."))
    return reading


def _previewed(
    request: HttpRequest, member: Member, template: str, form: SourceForm
) -> HttpResponse:
    reading, seats, campaign = _read(form, member), seats_that_play(member), member.campaign
    found = {
        "offers": [_offer(member, seats, reading, n) for n in range(len(reading.sheets))],
        "warnings": list(dict.fromkeys(reading.warnings)),
        "uses_points": campaign.rules.sheet.uses_points,
    }
    return page(request, member, template, 200, form=form, **found)


def _offer(member: Member, seats: list[Member], reading: Reading, number: int) -> dict[str, Any]:
    sheet, luggage = (
        reading.sheets[number],
        checked(member, reading.belongings[number], reading.warnings),
    )
    campaign = with_skills(member.campaign, luggage.own_skills)
    names, rules = skill_names(campaign), campaign.rules.sheet
    scales, allowed = scales_of(campaign), allowed_levels(campaign, veteran=True)
    skills = [
        {
            "key": key,
            "name": name,
            "level": sheet.skills.get(key, scales[key].start),
            "levels": allowed[key],
            "specialties": sheet.specialties.get(key),
            "reason": sheet.justifications.get(key) or sheet.citations.get(key),
        }
        for key, name in names.items()
    ]
    return {
        "sheet": sheet,
        "form": ArrivalForm.offering(
            sheet, number, member, seats, reading.players[number], luggage
        ),
        "profile": profile_of(campaign, figure_for(campaign, sheet), sheet.fields),
        "veteran": is_veteran(campaign, sheet),
        "unjustified": [names[key] for key in unjustified(sheet)] if rules.justified else [],
        "skills": [each for each in skills if each["key"] in sheet.skills],
        "other_skills": [each for each in skills if each["key"] not in sheet.skills],
        "rolls": luggage.rolls,
        "portrait": luggage.portrait and b64encode(luggage.portrait.files["square"]).decode(),
    }


@campaign_post
def confirm(request: HttpRequest, member: Member) -> HttpResponse:
    seats = seats_that_play(member)
    forms = [
        ArrivalForm(request.POST, prefix=str(number), member=member, seats=seats)
        for number in range(limits.SHEETS)
        if f"{number}-wanted" in request.POST
    ]
    arrivals = [form.arrival() for form in forms if cleaned(form)["wanted"]]
    count = len(import_sheets(by=member, arrivals=arrivals))
    notice = ngettext("%(count)d sheet imported.", "%(count)d sheets imported.", count)
    return done(request, to=link("characters:list", member), notice=notice % {"count": count})


def _readable(member: Member, character_id: UUID) -> tuple[Character, Sheet]:
    """Finds a sheet that this seat may export. An NPC's levels are for GMs only."""
    known = characters_known_to(member) if member.is_gm else sheets_known_to(member)
    character = get_object_or_404(known.prefetch_related("skills"), id=character_id)
    as_last_seen(member, [character])
    sheet = sheet_of(character, member)
    if character.is_npc:
        levels = {key: character.level(key) for key in skill_names(member.campaign)}
        sheet = replace(sheet, skills=scales_of(member.campaign).raised(levels))
    return character, sheet


@campaign_page
def export(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, sheet = _readable(member, character_id)
    bbcode = as_bbcode(with_gear_as_text(sheet, character, member), Vocabulary(member.campaign))
    match request.GET.get("format"):
        case None:
            return page(
                request,
                member,
                "characters/transfer/export.html",
                title=_("Export %(name)s") % {"name": character},
                character=character,
                bbcode=bbcode,
                has_notes=bool(sheet.notes),
            )
        case "json":
            text, kind, extension = (
                as_json(
                    with_every_start(member.campaign, sheet),
                    member.campaign.ruleset,
                    belongings_of(character, sheet, member),
                ),
                "application/json",
                "json",
            )
        case "bbcode":
            text, kind, extension = bbcode, "text/plain", "txt"
        case _:
            raise Invalid(_("The format must be json or bbcode."), "format")
    filename = f"{slugify(sheet.name) or 'quartel'}.{extension}"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(
        text, content_type=f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition}
    )


def _on_paper(request: HttpRequest, member: Member, sheet: Sheet, **more: object) -> HttpResponse:
    return page(
        request,
        member,
        "characters/transfer/paper.html",
        200,
        sheet=sheet,
        rules=member.campaign.rules.sheet,
        with_annex="annex" in request.GET,
        **more,
    )


@campaign_page
def print_sheet(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, sheet = _readable(member, character_id)
    return _on_paper(
        request,
        member,
        sheet,
        character=character,
        hit_points=max_hit_points(character),
        **paper_of(member, character, sheet),
    )


@campaign_page
def blank_sheet(request: HttpRequest, member: Member) -> HttpResponse:
    return _on_paper(
        request,
        member,
        Sheet(),
        paper=lay_out(member.campaign, Sheet()),
        privy=True,
        parts_leaf=blank_parts(member.campaign),
    )
