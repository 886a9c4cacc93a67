"""A sheet's skills, laid out for a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from campaigns.games.scales import Scale
from campaigns.games.sheets import Sheet
from campaigns.games.skills import Group
from campaigns.models import Campaign
from characters.rules.passages import lost_citations
from characters.sheets.catalogue import groups_of, name_of, scales_of


@dataclass(frozen=True)
class SkillLine:
    key: str
    name: str
    group: Group
    level: int
    specialties: Sequence[str]
    justification: str
    citation: str
    citation_is_lost: bool
    scale: Scale

    @property
    def group_name(self) -> str:
        return name_of(self.group)

    @property
    def is_bought(self) -> bool:
        return self.level != self.scale.start


def skill_lines(campaign: Campaign, sheet: Sheet) -> list[SkillLine]:
    """Returns every skill of the campaign, bought or not, in the order of their groups."""
    lost, scales = lost_citations(sheet), scales_of(campaign)
    return [
        SkillLine(
            skill.key,
            name_of(skill),
            group,
            sheet.skills.get(skill.key, scales[skill.key].start),
            sheet.specialties.get(skill.key, ()),
            sheet.justifications.get(skill.key, ""),
            sheet.citations.get(skill.key, ""),
            skill.key in lost,
            scales[skill.key],
        )
        for group in groups_of(campaign)
        for skill in group.skills
    ]


def cited_passages(lines: Iterable[SkillLine]) -> dict[str, str]:
    return {line.name: line.citation for line in lines if line.citation and line.is_bought}
