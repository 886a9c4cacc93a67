from django import template

from campaigns.models import Campaign
from rolls.display.storytelling import percent, whole_percent
from rolls.rules.odds import chance_table

register = template.Library()
register.filter(percent)
register.filter(whole_percent)


@register.simple_tag
def chances_by_level(campaign: Campaign, lowest: int, highest: int) -> dict[int, int]:
    """Returns each level's chance, in percent, to pass the first test at a middling difficulty."""
    rules = campaign.rules
    if not (rule := rules.solo):
        return {}
    chances = chance_table(rule, tuple(range(lowest, highest + 1)), (rules.middling_difficulty,))
    return {level: min(round(p * 100), 99) for level, (p,) in chances.items() if p is not None}
