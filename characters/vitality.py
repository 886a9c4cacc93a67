"""How much harm a character can take."""

from characters.models import Character
from characters.rules.sheets import SHEET_RULES


def max_hit_points(character: Character) -> int:
    """Reads `skills.all()`, so prefetch it for many characters."""
    if character.max_hit_points is not None:
        return character.max_hit_points
    rules = SHEET_RULES[character.campaign.ruleset]
    return rules.default_hit_points(character.level(rules.toughness) if rules.toughness else 0)
