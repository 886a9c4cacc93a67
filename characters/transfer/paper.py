"""Lays a sheet out for one A4 page. What does not fit is shortened, and listed for an annex."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from campaigns.games.sheets import Sheet
from campaigns.lib.text import as_bonus, signed
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.backstory import render_markdown
from characters.sheets.catalogue import groups_by_skill, name_of, scales_of, skills_of
from characters.sheets.ledger import points_in_skills
from characters.sheets.partings import ledger_known_to
from characters.sheets.profile import Described, profile_of
from characters.sheets.roster import is_privy
from characters.sheets.vitality import figure_of
from characters.transfer.belongings import with_gear_as_text

# (Characters in a line, lines), as static/characters/transfer/paper.css gives them room.
_REASON = {"roomy": (78, 2), "tight": (78, 1), "crowded": (0, 0)}
_SPECIALTIES = (105, 2)
_KIT = (54, 5)
_CAMPAIGN = (44, 1)
_DETAIL = (30, 2)
_STORY_WIDTH, _FEWEST_STORY_LINES = 110, 6
# Heights in that stylesheet. The skills, the specialties and the backstory share what is left.
_SHARED_MM = 192.5
_ROW_MM = {"roomy": 6.2, "tight": 4.1, "crowded": 4.1}
_HEADING_MM, _GAP_MM, _STORY_LINE_MM = 5.4, 2, 4.24

_ROOMY_ROWS, _TIGHT_ROWS = 20, 30
_MOST_BOXES = 10
_SPARE_ROWS = 12


@dataclass(frozen=True)
class SkillRow:
    name: str = ""
    level: str = ""
    boxes: tuple[bool, ...] = ()
    reason: str = ""


@dataclass
class Paper:
    density: str = "roomy"
    groups: list[tuple[str, list[SkillRow]]] = field(default_factory=list)
    specialties: list[tuple[str, str]] = field(default_factory=list)
    equipment: str = ""
    notes: str = ""
    story_fits: bool = True
    shortened: list[tuple[str, str]] = field(default_factory=list)
    campaign: str = ""
    details: list[tuple[str, str]] = field(default_factory=list)
    story: str = ""
    story_opening: str = ""

    def fit(self, title: str, text: str, room: tuple[int, int]) -> str:
        """Shortens a text to its room, keeping the line breaks if they fit."""
        width, lines = room
        if not text or (lines and _lines_taken(text, width) <= lines):
            return text
        run_on = " · ".join(filter(None, map(str.strip, text.splitlines())))
        if lines and _lines_taken(run_on, width) <= lines:
            return run_on
        self.shortened.append((title, text))
        return (
            " ".join(textwrap.wrap(run_on, width, max_lines=lines, placeholder=" […]"))
            if lines
            else ""
        )


def _lines_taken(text: str, width: int) -> int:
    return sum(len(textwrap.wrap(line, width)) or 1 for line in text.splitlines())


def _reason(sheet: Sheet, key: str) -> str:
    passage = sheet.citations.get(key)
    return " ".join(filter(None, [sheet.justifications.get(key), passage and f"“{passage}”"]))


def lay_out(campaign: Campaign, sheet: Sheet, player: str = "") -> Paper:
    skills = len(skills_of(campaign))
    density = "roomy" if skills <= _ROOMY_ROWS else "tight" if skills <= _TIGHT_ROWS else "crowded"
    paper = _laid_out(campaign, sheet, player, density)
    if density == "roomy" and not paper.story_fits:
        # Narrower rows may save a page, but never at the cost of another text.
        tight = _laid_out(campaign, sheet, player, "tight")
        if tight.story_fits and tight.shortened == paper.shortened:
            return tight
    return paper


def _laid_out(campaign: Campaign, sheet: Sheet, player: str, density: str) -> Paper:
    paper = Paper(density)
    paper.campaign = paper.fit(_("Campaign"), campaign.name, _CAMPAIGN)
    paper.details = [
        (title, paper.fit(title, text, _DETAIL))
        for title, text in (
            (_("Rank"), sheet.rank),
            (_("Nationality"), sheet.nationality),
            (_("Player"), player),
        )
    ]
    _add_skills(paper, campaign, sheet)
    paper.equipment = paper.fit(_("Equipment"), sheet.equipment, _KIT)
    paper.notes = paper.fit(_("Private notes"), sheet.notes, _KIT)
    _add_story(paper, sheet.backstory)
    return paper


def _add_skills(paper: Paper, campaign: Campaign, sheet: Sheet) -> None:
    scales, skills = scales_of(campaign), skills_of(campaign).values()
    group_of = groups_by_skill(campaign)
    groups: dict[str, list[SkillRow]] = {}
    for skill in skills:
        scale = scales[skill.key]
        level, name = sheet.skills.get(skill.key, scale.start), name_of(skill)
        highest = scale.levels_up_to(campaign.cap)[-1]
        boxes = min(highest, _MOST_BOXES) if scale.is_priced and not scale.start else 0
        reason = _reason(sheet, skill.key) if level else ""
        row = SkillRow(
            name,
            level=(as_bonus if scale.shows_bonuses else signed)(level)
            if level or scale.start
            else "",
            boxes=tuple(box < level for box in range(boxes)),
            reason=paper.fit(name, reason, _REASON[paper.density]),
        )
        groups.setdefault(name_of(group_of[skill.key]), []).append(row)
        if skill.specialties is not None:
            named = ", ".join(sheet.specialties.get(skill.key, []))
            title = f"{_('Specialties')}: {name}"
            paper.specialties.append((name, paper.fit(title, named, _SPECIALTIES)))
    paper.groups = list(groups.items())
    if paper.groups:  # A short list of traits leaves lines to write more on.
        paper.groups[-1][1].extend([SkillRow()] * (_SPARE_ROWS - len(skills)))


def _add_story(paper: Paper, backstory: str) -> None:
    """Gives the backstory what is left of the page. A longer one only begins there."""
    paper.story = render_markdown(backstory)
    shown = [line for line in html.unescape(strip_tags(paper.story)).splitlines() if line.strip()]
    lines = [each for line in shown for each in textwrap.wrap(line, _STORY_WIDTH)]
    room = _lines_left(paper)
    paper.story_fits = len(lines) <= room
    if not paper.story_fits:
        paper.story_opening = textwrap.shorten(
            " ".join(lines[:room]) + " […]", _STORY_WIDTH * (room - 2), placeholder=" […]"
        )


def _lines_left(paper: Paper) -> int:
    rows = sum(len(rows) for _group, rows in paper.groups)
    taken = rows * _ROW_MM[paper.density] + len(paper.groups) * _HEADING_MM
    if paper.density == "crowded":  # Three columns, which end unevenly.
        taken = taken / 3 + 2 * _HEADING_MM
    if paper.specialties:
        taken += _HEADING_MM + _GAP_MM + len(paper.specialties) * _ROW_MM["roomy"]
    return max(_FEWEST_STORY_LINES, int((_SHARED_MM - taken) / _STORY_LINE_MM))


@dataclass(frozen=True)
class PartsLeaf:
    """The second page of a sheet, for what a game has besides skills."""

    numbers: list[Described]
    details: list[Described]
    powers: list[Described]

    def __bool__(self) -> bool:
        return bool(self.numbers or self.details or self.powers)


def blank_parts(campaign: Campaign) -> PartsLeaf:
    game = campaign.game
    numbers = [Described(each.key, name_of(each)) for each in (*game.pools, *game.values)]
    details = [Described(each.key, name_of(each)) for each in (*game.choices, *game.fields)]
    return PartsLeaf(numbers, details, [])


def paper_of(viewer: Member, character: Character, sheet: Sheet) -> dict[str, Any]:
    """Returns the context of characters/transfer/leaves.html, beside `character` and `sheet`."""
    player = character.player.name if character.player else ""
    profile = profile_of(viewer.campaign, figure_of(character), sheet.fields)
    numbers = [Described(each.key, each.name, signed(each.amount)) for each in profile.numbers]
    lines = character.ledger.filter(ledger_known_to(viewer))
    return {
        "parts_leaf": PartsLeaf(numbers, profile.choices + profile.fields, profile.powers),
        "in_skills": points_in_skills(character, sheet, lines),
        "paper": lay_out(viewer.campaign, with_gear_as_text(sheet, character, viewer), player),
        "privy": is_privy(viewer, character),
    }
