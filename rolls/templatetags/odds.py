from fractions import Fraction

from django import template

from campaigns.models import Campaign
from rolls.display.storytelling import percent
from rolls.rules.odds import chance_table

register = template.Library()
register.filter("percent", percent)


@register.simple_tag
def chances_by_level(campaign: Campaign, lowest: int, highest: int) -> dict[int, int]:
    """The whole-percent chance to pass the game's first test, at its middling difficulty."""
    rules = campaign.rules
    if not (rule := rules.solo):
        return {}
    chances = chance_table(rule, tuple(range(lowest, highest + 1)), (rules.middling_difficulty,))
    return {level: min(round(p * 100), 99) for level, (p,) in chances.items() if p is not None}


@register.filter
def whole_percent(chance: Fraction | None) -> str:
    """Never rounded to a certainty that it is not."""
    if chance is None:
        return ""
    return f"{round(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)}%"
