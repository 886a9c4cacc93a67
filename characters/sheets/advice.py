"""What the builder and the GM's review say about a sheet. None of it blocks."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.games.sheets import Sheet
from campaigns.models import Campaign
from characters.models import Character, Status
from characters.rules.advice import covered_by, scattered_skills, unnamed_specialties
from characters.sheets.catalogue import name_of, scales_of, skill_names, skills_of


@dataclass(frozen=True)
class Advice:
    text: str
    tone: str = "warn"


def advice_on(campaign: Campaign, character: Character, sheet: Sheet) -> list[Advice]:
    rules, names = campaign.rules.sheet, skill_names(campaign)
    advice = [
        Advice(
            ngettext(
                "%(skill)s: %(count)d specialty is still to be named.",
                "%(skill)s: %(count)d specialties are still to be named.",
                count,
            )
            % {"skill": names[key], "count": count}
        )
        for key, count in unnamed_specialties(sheet, skills_of(campaign).values()).items()
    ]
    if character.is_enlisted:
        return advice
    advice += _unspent_in_groups(campaign, sheet)
    if not rules.uses_points:
        return advice
    left = campaign.budget - scales_of(campaign).spent(sheet.skills)
    if sheet.skills and not sheet.unspent and left > 0:
        text = ngettext(
            "%(count)d point is not spent. It goes to the bank on approval.",
            "%(count)d points are not spent. They go to the bank on approval.",
            left,
        )
        advice.append(Advice(text % {"count": left}))
    if not rules.coverage:
        return advice
    if low := scattered_skills(sheet.skills):
        text = _("Many low levels (%(skills)s). A few strong skills serve a squad better.")
        advice.append(Advice(text % _listed(low, names)))
    return advice + _squad_advice(campaign, sheet, names)


def _unspent_in_groups(campaign: Campaign, sheet: Sheet) -> Iterable[Advice]:
    for group in campaign.game.groups if sheet.skills else ():
        left = (group.points or 0) - scales_of(campaign).spent(sheet.skills, group.id)
        if left > 0:
            text = ngettext(
                "%(group)s: %(count)d point is not spent, and cannot be banked.",
                "%(group)s: %(count)d points are not spent, and cannot be banked.",
                left,
            )
            yield Advice(text % {"group": name_of(group), "count": left})


def _listed(keys: Iterable[str], names: dict[str, str]) -> dict[str, str]:
    return {"skills": ", ".join(names[key] for key in keys)}


def _squad_advice(campaign: Campaign, sheet: Sheet, names: dict[str, str]) -> list[Advice]:
    """Advises on the squad. It counts only approved sheets, since the others are private."""
    # Those who are apart count until they are back, so that no death there shows here.
    is_counted = Q(status=Status.APPROVED, apart_in=None) | Q(
        last_seen__status=Status.APPROVED, last_seen__seat=None
    )
    living = campaign.characters.filter(is_counted, player__isnull=False, player__left_at=None)
    mates = [
        {row.key: row.level for row in mate.skills.all()}
        for mate in living.prefetch_related("skills")
    ]
    if not mates:
        text = _("Agree with the others who does what: a skill wants a specialist and a backup.")
        return [Advice(text, "info")]
    gaps = [
        (
            _("The squad has nobody good at: %(skills)s."),
            covered_by(0, names, [*mates, sheet.skills]),
        ),
        (
            _("The squad has no backup for: %(skills)s."),
            covered_by(1, names, [*mates, sheet.skills]),
        ),
    ]
    return [Advice(text % _listed(keys, names), "info") for text, keys in gaps if keys]
