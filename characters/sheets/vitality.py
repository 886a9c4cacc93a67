"""A stored character as the rules see it, and the game's formulas in the viewer's words."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from campaigns.games import formulas, names
from campaigns.games.figures import Figure
from campaigns.games.sheets import Sheet
from campaigns.models import Campaign
from characters.models import Character
from characters.sheets.catalogue import in_viewer_language, scales_of


def figure_for(campaign: Campaign, sheet: Sheet, *, is_npc: bool = False) -> Figure:
    rules, scales = campaign.rules, scales_of(campaign)
    own = {
        each["key"]: scales[each["key"]].unwritten_level(is_npc=is_npc)
        for each in campaign.own_skills
    }
    return Figure(
        rules,
        {**own, **sheet.skills},
        sheet.choices,
        learnt=tuple(sheet.powers),
        own_powers=tuple(rules.own_power(table, own) for table in sheet.own_powers),
        stated_hit_points=sheet.hit_points,
        is_npc=is_npc,
    )


def sheet_numbers(character: Character, levels: Mapping[str, int]) -> Sheet:
    """Returns the part of a character's sheet that the rules read, with these levels."""
    return Sheet(
        skills=levels,
        hit_points=character.max_hit_points,
        choices=character.choices,
        powers=tuple(character.powers),
        own_powers=tuple(character.own_powers),
    )


def figure_of(character: Character, levels: Mapping[str, int] | None = None) -> Figure:
    """Returns a character as the rules see it. Without `levels`, prefetch `skills` for many."""
    if levels is None:
        levels = {row.key: row.level for row in character.skills.all()}
    sheet = sheet_numbers(character, levels)
    return figure_for(character.campaign, sheet, is_npc=character.is_npc)


def max_hit_points(character: Character) -> int:
    if character.max_hit_points is not None:
        return character.max_hit_points
    return figure_of(character).maximum(names.HIT_POINTS)


def hit_points_in_words(campaign: Campaign) -> str:
    """Describes the game's default hit points, as in `10 + 2 × Endurance`."""
    return formula_in_words(campaign, campaign.game.hit_points.max)


def formula_in_words(campaign: Campaign, source: str, **more: str) -> str:
    """Writes a formula of the game with its names in the viewer's language, or as in `more`."""
    formula = formulas.parse(source, names.OF_A_SIDE | campaign.game.sheet_names)
    spellings = {"level": _("level"), "difficulty": _("difficulty")} | more
    for key in formula.names:
        if key not in spellings and key not in campaign.rules.settings:
            spellings[key] = in_viewer_language(*campaign.rules.label(key))
    return names.rewritten(source, formula.nodes, spellings).replace("*", "×")
