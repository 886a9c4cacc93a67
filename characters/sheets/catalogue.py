"""A campaign's skills: its game's, as its house rules leave them."""

from dataclasses import replace

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.games.skills import Skill
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign


def skills_of(campaign: Campaign) -> dict[str, Skill]:
    """By key, in the order of their groups."""
    rules, moved = campaign.rules, campaign.moved_skills
    groups = rules.groups
    own = [
        Skill(
            skill["key"],
            skill["name"],
            skill.get("english", skill["name"]),
            skill["group"],
            section=groups[skill["group"]],
        )
        for skill in campaign.own_skills
    ]
    skills = [
        replace(skill, group=to, section=groups[to]) if (to := moved.get(skill.key)) else skill
        for skill in (*rules.skills, *own)
    ]
    return {skill.key: skill for group in groups for skill in skills if skill.group == group}


def skill_or_refuse(campaign: Campaign, key: str, field: str = "skill") -> Skill:
    if skill := skills_of(campaign).get(key):
        return skill
    raise Invalid(_("This campaign has no skill “%(key)s”.") % {"key": key[:40]}, field)


def in_viewer_language(portuguese: str, english: str) -> str:
    return portuguese if get_language().startswith("pt") else english


def name_of(skill: Skill) -> str:
    return in_viewer_language(skill.portuguese, skill.english)


def group_name(skill: Skill) -> str:
    return in_viewer_language(*skill.section.names)


def specialty_suggestions(skill: Skill) -> list[str]:
    return [in_viewer_language(*names) for names in skill.specialties or ()]


def skill_names(campaign: Campaign) -> dict[str, str]:
    return {key: name_of(skill) for key, skill in skills_of(campaign).items()}


def recorded_skill_names(campaign: Campaign) -> dict[str, str]:
    """For what happened in the past: with the skills that were removed since."""
    removed = {
        skill["key"]: in_viewer_language(skill["name"], skill.get("english", skill["name"]))
        for skill in campaign.removed_skills
    }
    return removed | skill_names(campaign)
