"""The two checks on a sheet: whether it can be stored, and whether it is finished."""

from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Max
from django.utils.translation import gettext as _

from campaigns.games.sheets import ANY_LEVEL, Sheet
from campaigns.games.skills import Skill
from campaigns.lib.refusals import Invalid, Problem
from campaigns.lib.text import clean_line, clean_number, clean_text, fold
from campaigns.models import NAME_LIMIT, Campaign
from characters.models import CharacterSkill, Status
from characters.rules.passages import lost_citations, unjustified
from characters.sheets.catalogue import name_of, scales_of, skill_names, skills_of
from characters.sheets.checking_parts import (
    clean_choices,
    clean_fields,
    clean_own_powers,
    clean_powers,
    require_room_for_powers,
    unmade_choices,
)
from characters.sheets.vitality import figure_for

BACKSTORY_LIMIT = 20_000
KIT_LIMIT = 5_000
REASON_LIMIT = 1_000
SPECIALTY_LIMIT = 40
HIT_POINTS = range(1, 1000)
MOVEMENT = range(1000)
BANKED_POINTS = range(1000)


def clean_sheet(campaign: Campaign, sheet: Sheet, stored: Sheet | None = None) -> Sheet:
    """Refuses only what cannot be stored, so that a draft may break the game's rules."""
    scales, skills, names = scales_of(campaign), skills_of(campaign), skill_names(campaign)
    stored = stored or Sheet()
    for part in ("skills", "justifications", "citations", "specialties"):
        for key in getattr(sheet, part):
            if key not in names:
                shown = "".join(filter(str.isprintable, key[:40]))
                raise Invalid(_("This campaign has no skill “%(key)s”.") % {"key": shown}, part)
    for key, level in sheet.skills.items():
        if level not in scales[key].draft_levels:
            allowed = scales[key].levels_up_to(campaign.cap)
            raise Invalid.listing([_level_problem(allowed, key, names[key], level)])
    specialties = {
        key: clean_specialties_of(skills[key], named, f"specialties.{key}")
        for key, named in sheet.specialties.items()
    }
    choices = clean_choices(campaign, sheet.choices, stored.choices)
    own_powers = clean_own_powers(campaign, sheet.own_powers)
    had = figure_for(campaign, Sheet(choices=choices, own_powers=own_powers)).powers
    powers = clean_powers(campaign, [key for key in sheet.powers if key not in had])
    require_room_for_powers(len(powers) + len(own_powers))
    return Sheet(
        name=clean_line(sheet.name, field="name", label=_("Name"), limit=NAME_LIMIT),
        backstory=clean_text(
            sheet.backstory, field="backstory", label=_("Backstory"), limit=BACKSTORY_LIMIT
        ),
        skills=scales.raised({key: sheet.skills[key] for key in names if key in sheet.skills}),
        justifications=_clean_reasons(sheet.justifications, "justifications", names),
        citations=_clean_reasons(sheet.citations, "citations", names),
        specialties={key: named for key, named in specialties.items() if named},
        rank=clean_line(sheet.rank, field="rank", label=_("Rank"), limit=NAME_LIMIT),
        nationality=clean_line(
            sheet.nationality, field="nationality", label=_("Nationality"), limit=NAME_LIMIT
        ),
        equipment=clean_text(
            sheet.equipment, field="equipment", label=_("Equipment"), limit=KIT_LIMIT
        ),
        notes=clean_text(sheet.notes, field="notes", label=_("Private notes"), limit=KIT_LIMIT),
        hit_points=_clean_optional(sheet.hit_points, "hit_points", _("Hit points"), HIT_POINTS),
        movement=_clean_optional(sheet.movement, "movement", _("Base movement"), MOVEMENT),
        unspent=clean_number(
            sheet.unspent, field="unspent", label=_("Banked points"), allowed=BANKED_POINTS
        ),
        choices=choices,
        fields=clean_fields(campaign, sheet.fields, stored.fields),
        powers=powers,
        own_powers=own_powers,
    )


def _clean_reasons(texts: Mapping[str, str], part: str, names: dict[str, str]) -> dict[str, str]:
    reasons = {
        key: clean_text(text, field=f"{part}.{key}", label=names[key], limit=REASON_LIMIT)
        for key, text in texts.items()
    }
    return {key: text for key, text in reasons.items() if text}


def _clean_optional(value: int | None, field: str, label: str, allowed: range) -> int | None:
    return None if value is None else clean_number(value, field=field, label=label, allowed=allowed)


def clean_reason(text: str, field: str = "reason", *, required: bool = False) -> str:
    return clean_text(text, field=field, label=_("Reason"), limit=REASON_LIMIT, required=required)


def clean_specialties_of(skill: Skill, named: Sequence[str], field: str) -> list[str]:
    """Checks a skill's specialties, and drops blanks and repeats."""
    name = name_of(skill)
    if len(named) > ANY_LEVEL[-1]:
        raise Invalid(_("%(skill)s: name one specialty per level.") % {"skill": name}, field)
    lines = [clean_line(each, field=field, label=name, limit=SPECIALTY_LIMIT) for each in named]
    if any(lines) and skill.specialties is None:
        raise Invalid(_("%(skill)s has no specialties.") % {"skill": name}, field)
    return without_repeats(lines)


def without_repeats(specialties: Iterable[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for specialty in filter(None, specialties):
        first_spellings.setdefault(fold(specialty), specialty)
    return list(first_spellings.values())


def highest_level(campaign: Campaign) -> int:
    """Returns the highest level for a veteran: the cap, or more if an approved sheet has more."""
    scales = scales_of(campaign).by_skill
    rows = CharacterSkill.objects.filter(
        character__campaign=campaign,
        character__player__isnull=False,
        character__status__in=[Status.APPROVED, Status.DEAD],
    ).exclude(key__in=[key for key, each in scales.items() if not each.follows_cap])
    return int(max(campaign.cap, rows.aggregate(level=Max("level", default=0))["level"]))


def allowed_levels(campaign: Campaign, *, veteran: bool) -> dict[str, range]:
    cap, scales = highest_level(campaign) if veteran else campaign.cap, scales_of(campaign)
    return {key: scales[key].levels_up_to(cap) for key in skills_of(campaign)}


def budget_problems(campaign: Campaign, sheet: Sheet) -> list[Problem]:
    """Returns a problem for each budget that is overspent: the sheet's, or a group's own."""
    scales, problems = scales_of(campaign), []
    if (spent := scales.spent(sheet.skills)) > campaign.budget:
        message = _("This sheet spends %(spent)d points, and the budget is %(budget)d.")
        problems.append(Problem("skills", message % {"spent": spent, "budget": campaign.budget}))
    for group in campaign.game.groups:
        spent = scales.spent(sheet.skills, group.id)
        if group.points is not None and spent > group.points:
            message = _("%(group)s: this sheet spends %(spent)d points of its %(budget)d.")
            facts = {"group": name_of(group), "spent": spent, "budget": group.points}
            problems.append(Problem("skills", message % facts))
    return problems


def require_finished(campaign: Campaign, sheet: Sheet, *, veteran: bool) -> None:
    """Refuses a sheet that breaks any rule of creation, and lists every one that it breaks."""
    rules, names = campaign.rules.sheet, skill_names(campaign)
    problems, allowed = name_problems(sheet), allowed_levels(campaign, veteran=veteran)
    problems += [
        _level_problem(allowed[key], key, names[key], level)
        for key, level in sheet.skills.items()
        if level not in allowed[key]
    ]
    problems += unmade_choices(campaign, sheet.choices)
    if not veteran:
        problems += budget_problems(campaign, sheet)
    if rules.justified:
        problems += _justification_problems(sheet, names)
    problems += specialty_problems(sheet, names)
    if problems:
        raise Invalid.listing(problems)


def name_problems(sheet: Sheet) -> list[Problem]:
    return [] if sheet.name else [Problem("name", _("Give the character a name."))]


def _level_problem(allowed: range, key: str, name: str, level: int) -> Problem:
    numbers = {"label": name, "low": allowed[0], "high": allowed[-1], "value": level}
    message = _("%(label)s must be from %(low)d to %(high)d, not %(value)d.")
    return Problem(f"skills.{key}", message % numbers)


def _justification_problems(sheet: Sheet, names: dict[str, str]) -> list[Problem]:
    lost = lost_citations(sheet)
    missing = _("%(skill)s needs a justification: write a line, or cite the backstory.")
    gone = _("%(skill)s needs a new justification: its passage is no longer in the backstory.")
    return [
        Problem(f"justifications.{key}", (gone if key in lost else missing) % {"skill": names[key]})
        for key in unjustified(sheet)
    ]


def specialty_problems(sheet: Sheet, names: dict[str, str]) -> list[Problem]:
    message = _("%(skill)s: name one specialty per level.")
    return [
        Problem(f"specialties.{key}", message % {"skill": names[key]})
        for key, named in sheet.specialties.items()
        if len(named) > max(sheet.skills.get(key, 0), 0)
    ]
