"""A campaign's skills: its game's, as its house rules leave them."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.game import Switch, Test
from campaigns.games.scales import Scales
from campaigns.games.skills import Group, Skill
from campaigns.games.texts import Keyed
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign


def groups_of(campaign: Campaign) -> tuple[Group, ...]:
    """Returns the game's groups, with the skills that the campaign has moved or added to each."""
    groups = campaign.game.groups
    if not (campaign.moved_skills or campaign.own_skills):
        return groups
    placed = [(skill, group.id) for group in groups for skill in group.skills]
    placed += [
        (Skill.named(own["key"], own["name"], own.get("english", own["name"])), own["group"])
        for own in campaign.own_skills
    ]
    members: dict[str, list[Skill]] = {group.id: [] for group in groups}
    for skill, group_key in placed:
        members[campaign.moved_skills.get(skill.key) or group_key].append(skill)
    return tuple(group.model_copy(update={"skills": tuple(members[group.id])}) for group in groups)


def skills_of(campaign: Campaign) -> dict[str, Skill]:
    """Returns the campaign's skills by key, in the order of their groups."""
    return {skill.key: skill for group in groups_of(campaign) for skill in group.skills}


def groups_by_skill(campaign: Campaign) -> dict[str, Group]:
    return {skill.key: group for group in groups_of(campaign) for skill in group.skills}


def scales_of(campaign: Campaign) -> Scales:
    return campaign.rules.scales_with(campaign.own_skills)


def skill_or_refuse(campaign: Campaign, key: str, field: str = "skill") -> Skill:
    if skill := skills_of(campaign).get(key):
        return skill
    raise Invalid(_("This campaign has no skill “%(key)s”.") % {"key": key[:40]}, field)


def in_viewer_language(portuguese: str, english: str) -> str:
    return portuguese if get_language().startswith("pt") else english


def name_of(named: Keyed | Group | Test | Switch) -> str:
    return named.name.in_language(get_language())


def specialty_suggestions(skill: Skill) -> list[str]:
    return [name.in_language(get_language()) for name in skill.specialties or ()]


def skill_names(campaign: Campaign) -> dict[str, str]:
    return {key: name_of(skill) for key, skill in skills_of(campaign).items()}


def recorded_skill_names(campaign: Campaign) -> dict[str, str]:
    """Returns the skills' names, with those removed since, for showing past events."""
    removed = {
        skill["key"]: in_viewer_language(skill["name"], skill.get("english", skill["name"]))
        for skill in campaign.removed_skills
    }
    return removed | skill_names(campaign)
