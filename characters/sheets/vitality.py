"""How much harm a character can take."""

import re

from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.games.sheets import BASE_HIT_POINTS
from campaigns.models import Campaign
from characters.models import Character
from characters.sheets.catalogue import skill_names


def max_hit_points(character: Character) -> int:
    """Reads `skills.all()`, so prefetch it for many characters."""
    levels = {row.key: row.level for row in character.skills.all()}
    stated, rules = character.max_hit_points, character.campaign.rules
    figure = Figure(rules, levels, stated_hit_points=stated, is_npc=character.is_npc)
    return figure.maximum(HIT_POINTS)


def hit_points_in_words(campaign: Campaign) -> str:
    """The game's default, such as `10 + 2 × Endurance`."""
    return formula_in_words(campaign, campaign.game.sheet.hit_points or str(BASE_HIT_POINTS))


def formula_in_words(campaign: Campaign, source: str, **more: str) -> str:
    """With its skills named in the viewer's language."""
    names = skill_names(campaign) | more
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source).replace("*", "×")
