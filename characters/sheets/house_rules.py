"""A campaign's own numbers and skills. A change applies from now on: approved sheets stand."""

from collections.abc import Mapping
from uuid import uuid4

from django.http import Http404
from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.sheets import ANY_LEVEL
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_line, clean_number, fold
from campaigns.models import Campaign, Member
from characters.models import CharacterSkill, Purchase
from characters.sheets.catalogue import name_of, scales_of, skill_or_refuse, skills_of

BUDGETS = range(1, 501)
CAPS = range(1, ANY_LEVEL.stop)
AWARDS = range(101)
OWN_SKILLS_LIMIT = 60
REMOVED_SKILLS_KEPT = 1_000
SKILL_NAME_LIMIT = 30


@action
def set_points(*, by: Member, budget: int, cap: int, award: int, trusts_purchases: bool) -> None:
    require_gm(by)
    campaign = by.campaign
    sheet = campaign.game.sheet
    budgets = range(BUDGETS.start, max(BUDGETS[-1], sheet.points or 0) + 1)
    caps = range(max(CAPS.start, sheet.start), max(CAPS[-1], sheet.levels[1]) + 1)
    awards = range(max(AWARDS[-1], sheet.award) + 1)
    campaign.budget, campaign.cap, campaign.award = (
        clean_number(budget, field="budget", label=_("Starting points"), allowed=budgets),
        clean_number(cap, field="cap", label=_("Highest level"), allowed=caps),
        clean_number(award, field="award", label=_("Mission award"), allowed=awards),
    )
    campaign.trusts_purchases = trusts_purchases
    campaign.save()


@action
def set_borrowing(*, by: Member, dying: bool, visibility: bool, scenery: bool) -> None:
    require_gm(by)
    campaign = by.campaign
    if not campaign.game.may_borrow:
        raise Invalid(_("This game already has these rules."))
    campaign.borrows_dying = dying
    campaign.borrows_visibility = visibility
    campaign.borrows_scenery = scenery
    campaign.save()


@action
def move_skills(*, by: Member, groups: Mapping[str, str]) -> None:
    """Moves skills between groups. `groups` maps each skill's key to its new group."""
    require_gm(by)
    campaign = by.campaign
    for key, group in groups.items():
        skill = skill_or_refuse(campaign, key)
        _require_group(campaign, group)
        if not may_move(campaign, key, group):
            message = _("%(skill)s cannot move to a group with other levels or prices.")
            raise Invalid(message % {"skill": name_of(skill)}, f"group.{key}")
    moved = campaign.moved_skills | dict(groups)
    campaign.own_skills = [
        own | {"group": moved.get(own["key"], own["group"])} for own in campaign.own_skills
    ]
    campaign.moved_skills = {
        skill.key: moved[skill.key]
        for group in campaign.game.groups
        for skill in group.skills
        if moved.get(skill.key, group.id) != group.id
    }
    campaign.save()


def may_move(campaign: Campaign, skill: str, to: str) -> bool:
    """Whether a skill can move to a group, which must have its scale so that no sheet changes."""
    scales = {group.id: campaign.game.scale(group) for group in campaign.game.groups}
    return scales.get(to) == scales_of(campaign)[skill]


def _require_group(campaign: Campaign, group: str) -> None:
    if group not in campaign.game.group_keys:
        raise Invalid(_("Choose one of this game’s groups."), "group")


def _clean_name(campaign: Campaign, name: str, own_key: str = "") -> str:
    name = clean_line(name, field="name", label=_("Name"), limit=SKILL_NAME_LIMIT, required=True)
    others = [skill for skill in skills_of(campaign).values() if skill.key != own_key]
    if any(fold(name) in map(fold, skill.name.pair) for skill in others):
        raise Invalid(_("“%(name)s” is already on the list.") % {"name": name}, "name")
    return name


@action
def add_skill(*, by: Member, name: str, group: str) -> str:
    """Adds a skill of the campaign's own, and returns its key, which never changes."""
    require_gm(by)
    return append_skill(by.campaign, name, group)


def append_skill(campaign: Campaign, name: str, group: str, key: str = "") -> str:
    if len(campaign.own_skills) >= OWN_SKILLS_LIMIT:
        message = _("A campaign adds at most %(limit)d skills of its own.")
        raise TooLarge(message % {"limit": OWN_SKILLS_LIMIT})
    name = _clean_name(campaign, name)
    _require_group(campaign, group)
    key = key or slugify(name)[:SKILL_NAME_LIMIT]
    if not key or key in skills_of(campaign):
        key += uuid4().hex[:8]
    campaign.own_skills = [*campaign.own_skills, {"key": key, "name": name, "group": group}]
    campaign.save()
    return key


def _own_skill(campaign: Campaign, key: str) -> dict[str, str]:
    own_skills: list[dict[str, str]] = campaign.own_skills
    for own in own_skills:
        if own["key"] == key:
            return own
    raise Http404


@action
def rename_skill(*, by: Member, key: str, name: str) -> None:
    require_gm(by)
    own = _own_skill(by.campaign, key)
    own["name"] = _clean_name(by.campaign, name, key)
    own.pop("english", None)
    by.campaign.save()


@action
def remove_skill(*, by: Member, key: str) -> None:
    require_gm(by)
    campaign = by.campaign
    own = _own_skill(campaign, key)
    rows = CharacterSkill.objects.filter(character__campaign=campaign, key=key)
    waiting = Purchase.objects.filter(
        character__campaign=campaign, skill=key, state=Purchase.State.PROPOSED
    )
    start = scales_of(campaign)[key].start
    holders = {str(row.character) for row in rows.exclude(level=start).select_related("character")}
    holders |= {str(each.character) for each in waiting.select_related("character")}
    if holders:
        names = {"skill": own["name"], "names": ", ".join(sorted(holders))}
        raise Conflict(_("%(skill)s is still on these sheets: %(names)s.") % names)
    rows.delete()
    # No undone death may bring back a purchase of it.
    Purchase.objects.filter(character__campaign=campaign, skill=key).update(
        withdrawn_by_death=False
    )
    campaign.own_skills.remove(own)
    campaign.removed_skills = [*campaign.removed_skills, own][-REMOVED_SKILLS_KEPT:]
    campaign.moved_skills.pop(key, None)
    campaign.save()
