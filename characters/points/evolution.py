"""Spending banked points between missions: a player proposes, and the GM answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.sheets import STORED_LEVELS
from campaigns.games.skills import Skill
from campaigns.lib.refusals import Conflict, Invalid, Refusal, TooLarge
from campaigns.lib.text import clean_line, clean_number, clean_text, fold
from campaigns.missions import latest_mission
from campaigns.models import NAME_LIMIT, Campaign, Member
from characters.models import Character, Purchase, Status
from characters.sheets.catalogue import groups_by_skill, name_of, scales_of, skill_or_refuse
from characters.sheets.checking import (
    REASON_LIMIT,
    clean_reason,
    clean_specialties_of,
)
from characters.sheets.ledger import Kind, banked, change_level
from characters.sheets.roster import own_sheet, sheets_known_to

CITED_ROLLS_LIMIT = 20
PURCHASE_LIMIT = 1_000

State = Purchase.State


@dataclass(frozen=True)
class Proposal:
    """A request to raise a skill. It names the level to reach, so a repeat cannot buy a second."""

    skill: str
    level: int
    justification: str
    specialties: Sequence[str] = ()
    teacher_id: UUID | None = None
    course: str = ""
    cited_rolls: Sequence[UUID] = ()


def spendable(character: Character) -> int:
    """Returns the banked points that no waiting proposal holds."""
    waiting = [each for each in character.purchases.all() if each.state == State.PROPOSED]
    return max(banked(character) - sum(each.cost for each in waiting), 0)


@action
def propose_purchase(*, by: Member, character_id: UUID, proposal: Proposal) -> Purchase:
    """Proposes a purchase. If the GM trusts the table, an ordinary one is granted at once."""
    character = own_sheet(by, character_id)
    _require_leave(by.campaign, character, proposal.skill)
    if character.purchases.count() >= PURCHASE_LIMIT:
        message = _("A character has at most %(limit)d purchases, with those withdrawn.")
        raise TooLarge(message % {"limit": PURCHASE_LIMIT})
    skill = skill_or_refuse(by.campaign, proposal.skill)
    names = {"skill": name_of(skill), "level": character.level(skill.key)}
    if character.purchases.filter(skill=skill.key, state=State.PROPOSED).exists():
        raise Conflict(_("A purchase of %(skill)s is already waiting for the GM.") % names, "skill")
    rules, scale = by.campaign.rules.sheet, scales_of(by.campaign)[skill.key]
    if scale.lowest < proposal.level <= character.level(skill.key):
        raise Conflict(_("%(skill)s is already at level %(level)d.") % names, "level")
    purchase = Purchase(
        character=character,
        mission=latest_mission(by.campaign),
        skill=skill.key,
        from_level=character.level(skill.key),
        level=proposal.level,
        price=max(
            scale.price(min(proposal.level, STORED_LEVELS[-1]))
            - scale.price(character.level(skill.key)),
            0,
        )
        * rules.uses_points,
    )
    _require_affordable(by.campaign, purchase, spendable(character))
    _add_reasons(purchase, skill, proposal)
    _add_training(by, purchase, skill, proposal)
    character.purchases.filter(skill=skill.key, state=State.RETURNED).update(state=State.WITHDRAWN)
    purchase.save()
    needs_training = groups_by_skill(by.campaign)[skill.key].training
    is_paid_for = rules.uses_points and scale.is_priced
    is_trusted = by.campaign.trusts_purchases and is_paid_for and not needs_training
    if is_trusted and not teacher_warning(purchase):
        _grant(by, purchase)
    return purchase


def _require_leave(campaign: Campaign, character: Character, key: str) -> None:
    uses_points, group = campaign.rules.sheet.uses_points, groups_by_skill(campaign).get(key)
    if not (uses_points or (group and group.players_add)):
        raise Invalid(_("This game has no points to spend: the GM edits the bonuses."))
    if character.status != Status.APPROVED:
        raise Invalid(_("%(name)s is not in play.") % {"name": character})
    if campaign.mission_id and uses_points:
        raise Invalid(
            _("Points are spent between missions. Yours stay banked until this one ends.")
        )


def _require_affordable(campaign: Campaign, purchase: Purchase, points: int) -> None:
    name = name_of(skill_or_refuse(campaign, purchase.skill))
    above_the_lowest = scales_of(campaign)[purchase.skill].levels_up_to(campaign.cap)[1:]
    clean_number(purchase.level, field="level", label=name, allowed=above_the_lowest)
    if purchase.cost > points:
        message = _("Not enough points: this costs %(cost)d, and the bank has %(points)d to spend.")
        raise Invalid(message % {"cost": purchase.cost, "points": points}, "level")


def _add_reasons(purchase: Purchase, skill: Skill, proposal: Proposal) -> None:
    purchase.justification = clean_text(
        proposal.justification,
        field="justification",
        label=_("Justification"),
        limit=REASON_LIMIT,
        required=True,
    )
    purchase.specialties = clean_specialties_of(skill, proposal.specialties, "specialties")
    if len(purchase.specialties) > purchase.steps:
        message = _("%(skill)s: name one specialty per level.")
        raise Invalid(message % {"skill": name_of(skill)}, "specialties")
    if len(proposal.cited_rolls) > CITED_ROLLS_LIMIT:
        raise Invalid(_("Cite at most %(limit)d rolls.") % {"limit": CITED_ROLLS_LIMIT}, "rolls")
    purchase.cited_rolls = sorted({str(roll) for roll in proposal.cited_rolls})


def _add_training(by: Member, purchase: Purchase, skill: Skill, proposal: Proposal) -> None:
    purchase.course = clean_line(
        proposal.course, field="course", label=_("Course"), limit=NAME_LIMIT
    )
    if proposal.teacher_id:
        mates = sheets_known_to(by).exclude(id=purchase.character_id)
        purchase.teacher = mates.filter(id=proposal.teacher_id).first()
        if not purchase.teacher or not purchase.teacher.is_enlisted:
            raise Invalid(_("The teacher must be another member of the squad."), "teacher")
    _require_training(purchase, skill)


def _require_training(purchase: Purchase, skill: Skill) -> None:
    group = groups_by_skill(purchase.character.campaign).get(skill.key)
    if group and group.training and not (purchase.teacher or purchase.course):
        message = _("%(skill)s needs training: name a teacher from the squad, or a course.")
        raise Invalid(message % {"skill": name_of(skill)}, "teacher")


def teacher_warning(purchase: Purchase) -> str:
    if not (teacher := purchase.teacher):
        return ""
    names = {"name": teacher, "level": teacher.level(purchase.skill)}
    if teacher.status == Status.DEAD:
        return _("The teacher, %(name)s, is dead.") % names
    if teacher.level(purchase.skill) < purchase.level:
        return _("The teacher, %(name)s, has only level %(level)d.") % names
    return ""


def _purchase_in(by: Member, purchase_id: UUID, *states: str) -> Purchase:
    purchase = get_object_or_404(Purchase, id=purchase_id, character__campaign=by.campaign)
    purchase.character = own_sheet(by, purchase.character_id)
    if purchase.state not in states:
        raise Conflict(_("This purchase was already answered."))
    return purchase


def require_approvable(campaign: Campaign, purchase: Purchase) -> None:
    """Checks a purchase again, as the cap, bank, level or group may have changed since."""
    if purchase.character.level(purchase.skill) != purchase.from_level:
        raise Conflict(_("The skill has changed since this was proposed. Return it to the player."))
    _require_affordable(campaign, purchase, banked(purchase.character))
    _require_training(purchase, skill_or_refuse(campaign, purchase.skill))


def why_not_approvable(campaign: Campaign, purchase: Purchase) -> str:
    try:
        require_approvable(campaign, purchase)
    except Refusal as refusal:
        return str(refusal)
    return ""


@action
def approve_purchase(*, by: Member, purchase_id: UUID, comment: str = "") -> Purchase:
    require_gm(by)
    purchase = _purchase_in(by, purchase_id, State.PROPOSED)
    require_approvable(by.campaign, purchase)
    purchase.review_comment = clean_reason(comment, "comment")
    _grant(by, purchase)
    return purchase


def _grant(by: Member, purchase: Purchase) -> None:
    rows = purchase.character.skills.filter(key=purchase.skill)
    had = {fold(each) for row in rows for each in (*row.specialties, *row.spare_specialties)}
    change_level(
        by,
        purchase.character,
        Kind.PURCHASE,
        skill=purchase.skill,
        levels=purchase.steps,
        specialties=purchase.specialties,
        points=-purchase.cost,
        mission=purchase.mission,
        reason=purchase.justification,
        purchase=purchase,
    )
    # It keeps only what it added, so that undoing it takes nothing else away.
    purchase.specialties = [each for each in purchase.specialties if fold(each) not in had]
    purchase.state = State.APPROVED
    purchase.save()


@action
def return_purchase(*, by: Member, purchase_id: UUID, comment: str) -> Purchase:
    require_gm(by)
    purchase = _purchase_in(by, purchase_id, State.PROPOSED)
    purchase.review_comment = clean_reason(comment, "comment", required=True)
    purchase.state = State.RETURNED
    purchase.save()
    return purchase


@action
def withdraw_purchase(*, by: Member, purchase_id: UUID) -> Purchase:
    purchase = _purchase_in(by, purchase_id, State.PROPOSED, State.RETURNED)
    purchase.state = State.WITHDRAWN
    purchase.save()
    return purchase
