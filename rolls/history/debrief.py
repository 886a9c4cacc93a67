"""The debrief: who survived, the award, and each purchase beside the rolls that justify it."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.missions import latest_mission, started_missions
from campaigns.models import Member, Mission
from campaigns.web.pages import campaign_form, campaign_page, done, link, page
from characters.models import Character, LedgerEntry, Purchase, Status
from characters.points.evolution import (
    State,
    propose_purchase,
    spendable,
    teacher_warning,
    why_not_approvable,
)
from characters.points.purchase_form import PurchaseForm
from characters.sheets.building import sheet_of
from characters.sheets.catalogue import recorded_skill_names, skill_names, skill_or_refuse
from characters.sheets.ledger import Kind, with_banks
from characters.sheets.partings import as_last_seen, hide_unknown_deaths
from characters.sheets.profile import Profile, profile_of
from characters.sheets.roster import is_privy, own_sheet, sheets_known_to
from characters.sheets.skill_lines import SkillLine, skill_lines
from characters.sheets.vitality import figure_of
from characters.views.dialogs import parse_id, posted
from characters.views.powers import proposals_of
from rolls.history.debrief_evidence import cited_in, rolls_for
from rolls.log.kind import Seen


@dataclass(frozen=True)
class Case:
    purchase: Purchase
    skill: str
    cited: list[Seen]
    other_rolls: list[Seen]
    warning: str
    refusal: str = ""  # why approving it would be refused


@dataclass(frozen=True)
class Soldier:
    character: Character
    took_part: bool
    fell: bool
    award: int
    is_theirs: bool
    cases: list[Case]
    spendable: int
    choices: list[SkillLine]
    profile: Profile
    powers: dict[str, Any]  # those that were proposed


@campaign_page
def debrief(request: HttpRequest, member: Member, mission_id: UUID | None = None) -> HttpResponse:
    """Shows a mission's debrief. The latest also holds whatever still waits from earlier ones."""
    campaign = member.campaign
    closed = started_missions(campaign).exclude(closed_at=None)
    latest = closed.last()
    mission = get_object_or_404(closed, id=mission_id) if mission_id else latest
    return page(
        request,
        member,
        "rolls/history/debrief.html",
        mission=mission,
        is_latest=mission == latest,
        rules=campaign.rules.sheet,
        soldiers=_soldiers(member, mission, is_latest=mission == latest),
    )


def _soldiers(member: Member, mission: Mission | None, *, is_latest: bool) -> list[Soldier]:
    campaign = member.campaign
    parts = list(mission.participations.all()) if mission else []
    hide_unknown_deaths(member, parts)
    fell = {part.character_id: part.fell for part in parts}
    paid = LedgerEntry.objects.filter(character__in=fell, mission=mission, kind=Kind.AWARD)
    awards = dict(paid.filter(undone_by=None).values_list("character", "points"))
    cases = _cases(member, mission, is_latest=is_latest)
    soldiers = []
    sheets = with_banks(sheets_known_to(member)).prefetch_related("skills", "purchases")
    for character in as_last_seen(member, sheets):
        is_theirs = member.plays and is_privy(member, character)
        is_on_leave = is_latest and character.status == Status.APPROVED and not campaign.mission_id
        points = spendable(character) if is_on_leave else 0
        own = [case for case in cases if case.purchase.character_id == character.id]
        if character.id in fell or points or own:
            choices = _choices(member, character, points) if is_theirs and points else []
            fate = character.id in fell, fell.get(character.id, False), awards.get(character.id, 0)
            profile = profile_of(campaign, figure_of(character), {})
            powers = proposals_of(member, character) if is_latest else {}
            soldiers.append(
                Soldier(character, *fate, is_theirs, own, points, choices, profile, powers)
            )
    return sorted(soldiers, key=lambda each: (each.character.player_id != member.id, each.fell))


def _choices(member: Member, character: Character, points: int) -> list[SkillLine]:
    """Returns the skills that these points can raise by a level."""
    waiting = {each.skill for each in character.purchases.all() if each.state == State.PROPOSED}
    lines = skill_lines(member.campaign, sheet_of(character, member))
    return [
        line
        for line in lines
        if line.key not in waiting
        and line.level < line.scale.levels_up_to(member.campaign.cap)[-1]
        and line.scale.price(line.level + 1) - line.scale.price(line.level) <= points
    ]


def _cases(member: Member, mission: Mission | None, *, is_latest: bool) -> list[Case]:
    belongs = Q(mission=mission)
    if is_latest:
        belongs |= Q(state__in=[State.PROPOSED, State.RETURNED])
    purchases = list(
        Purchase.objects.filter(belongs, character__campaign=member.campaign)
        .exclude(state=State.WITHDRAWN)
        .select_related("teacher__campaign", "character__campaign")
        .prefetch_related("teacher__skills", "character__skills")
    )
    names, citations = recorded_skill_names(member.campaign), cited_in(member, purchases)
    cases = []
    for purchase in purchases:
        is_waiting = purchase.state == State.PROPOSED
        rolls = rolls_for(member, purchase) if is_waiting and member.is_gm else []
        cases.append(
            Case(
                purchase,
                names.get(purchase.skill, purchase.skill),
                cited=[seen for roll, seen in citations.items() if roll in purchase.cited_rolls],
                other_rolls=[seen for seen in rolls if str(seen.id) not in purchase.cited_rolls],
                warning=teacher_warning(purchase) if is_waiting else "",
                refusal=why_not_approvable(member.campaign, purchase) if is_waiting else "",
            )
        )
    return cases


@campaign_form
def propose(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = own_sheet(member, character_id)
    skill = skill_or_refuse(member.campaign, request.GET.get("skill", ""))
    form = PurchaseForm(member, character, skill, posted(request))
    wish = Purchase(character=character, skill=skill.key, mission=latest_mission(member.campaign))
    rolls = rolls_for(member, wish)
    if form.is_bound:
        cited = [parse_id(each, "rolls") for each in request.POST.getlist("rolls")]
        if not set(cited) <= {seen.id for seen in rolls}:
            raise Invalid(_("Choose one from the list."), "rolls")
        proposal = form.proposal(cited)
        purchase = propose_purchase(by=member, character_id=character.id, proposal=proposal)
        is_through = purchase.state == State.APPROVED
        notice = _("Purchase approved.") if is_through else _("Purchase sent to the GM.")
        return done(request, home=link("debrief:latest", member), notice=notice)
    return page(
        request,
        member,
        "rolls/history/debrief_proposal.html",
        title=_("Raise %(skill)s") % {"skill": skill_names(member.campaign)[skill.key]},
        form=form,
        rolls=rolls,
    )
