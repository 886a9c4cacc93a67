"""The service record, and the GM's ways to mend it."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_page, cleaned, done, link, page
from characters.models import Character
from characters.points import corrections, deaths
from characters.points.service_record import (
    entries_of,
    missions_lived_through,
    record_lines,
    sheet_from,
)
from characters.sheets.building import sheet_of
from characters.sheets.catalogue import scales_of
from characters.sheets.edits import latest_edits
from characters.sheets.ledger import points_in_skills
from characters.sheets.partings import as_last_seen, memory_of
from characters.sheets.profile import profile_of
from characters.sheets.roster import is_privy, sheets_known_to
from characters.sheets.sheet_form import number_field, text_field
from characters.sheets.skill_lines import skill_lines
from characters.sheets.vitality import figure_of
from characters.views.dialogs import parse_id, posted, posted_count


@campaign_page
def record(
    request: HttpRequest, member: Member, character_id: UUID, mission_id: UUID | None = None
) -> HttpResponse:
    campaign = member.campaign
    found = get_object_or_404(sheets_known_to(member), id=character_id)
    (character,) = as_last_seen(member, [found])
    lived_through = missions_lived_through(character)
    after = get_object_or_404(lived_through, id=mission_id) if mission_id else None
    entries, sheet = entries_of(character, after), sheet_of(character, member)
    if memory := memory_of(member, character):
        entries = entries[: memory.ledger_lines]
    if after:
        sheet = sheet_from(entries, sheet, scales_of(campaign))
    in_skills = points_in_skills(character, sheet, entries)
    return page(
        request,
        member,
        "characters/record.html",
        character=character,
        rules=campaign.rules.sheet,
        missions=lived_through,
        after=after,
        sheet=sheet,
        in_skills=in_skills,
        granted=in_skills + sheet.unspent,
        profile=profile_of(campaign, figure_of(character, sheet.skills), {}),
        lines=[line for line in skill_lines(campaign, sheet) if line.is_bought],
        record=record_lines(campaign, entries),
        edits=latest_edits(character) if is_privy(member, character) and not after else [],
    )


def _for_the_gm(member: Member, character_id: UUID) -> Character:
    character = get_object_or_404(sheets_known_to(member), id=character_id)
    require_gm(member)
    return character


@campaign_form
def undo(request: HttpRequest, member: Member, character_id: UUID, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(_for_the_gm(member, character_id).ledger, id=entry_id)
    if request.method == "POST":
        corrections.undo_entry(by=member, entry_id=entry.id, reason=request.POST.get("reason", ""))
        return done(
            request, home=link("characters:record", member, character_id), notice=_("Undone.")
        )
    titles: dict[str, str] = {
        entry.Kind.PURCHASE: _("Undo this purchase?"),
        entry.Kind.AWARD: _("Undo this award?"),
        entry.Kind.DEATH: _("Undo this death?"),
    }
    title = titles.get(entry.kind, _("Undo"))
    return page(request, member, "characters/undo.html", title=title, entry=entry)


@campaign_form
def death(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = _for_the_gm(member, character_id)
    names = {"name": character}
    if request.method == "POST":
        chosen = request.POST.get("mission")
        deaths.record_death(
            by=member,
            character_id=character_id,
            reason=request.POST.get("reason", ""),
            mission_id=parse_id(chosen, "mission") if chosen else None,
        )
        home = link("characters:sheet", member, character_id)
        return done(request, home=home, notice=_("%(name)s has fallen.") % names)
    title = _("Record the death of %(name)s") % names
    part = deaths.part_just_played(character)
    return page(request, member, "characters/death.html", title=title, part=part)


@campaign_form
def correct(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, rules = _for_the_gm(member, character_id), member.campaign.rules.sheet
    sheet = sheet_of(character, member)
    keys = {f"skills.{line.key}": line for line in skill_lines(member.campaign, sheet)}
    form = forms.Form(posted(request), initial={name: line.level for name, line in keys.items()})
    form.fields = {name: number_field(line.name) for name, line in keys.items()}
    form.fields["reason"] = text_field(_("Reason"))
    if rules.uses_points:
        form.fields["unspent"] = number_field(_("Banked points"))
        form.initial = {**form.initial, "unspent": sheet.unspent}
    if form.is_bound:
        data = cleaned(form)
        corrections.correct_sheet(
            by=member,
            character_id=character_id,
            levels={line.key: data[name] for name, line in keys.items() if data[name] is not None},
            unspent=data.get("unspent"),
            reason=data["reason"],
            entries_seen=posted_count(request, "entries"),
        )
        home = link("characters:sheet", member, character_id)
        return done(request, home=home, notice=_("Written in the service record."))
    return page(
        request,
        member,
        "characters/correct.html",
        title=_("Correct the sheet") if rules.uses_points else _("Edit the bonuses"),
        form=form,
        levels=[form[name] for name in keys],
        rules=rules,
        entries=character.ledger.count(),
    )
