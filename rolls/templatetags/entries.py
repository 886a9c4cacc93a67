from django import template

from rolls.gate import Seen
from rolls.rules.dice import Outcome
from rolls.rules.rulesets import TESTS
from rolls.storytelling import Story, story_of

register = template.Library()


@register.filter
def story(seen: Seen) -> Story:
    return story_of(seen)


@register.filter
def is_roll(seen: Seen) -> bool:
    return seen.kind in TESTS or seen.kind == "free"


@register.filter
def awaits_marginal(seen: Seen) -> bool:
    result = seen.result
    is_tie = seen.kind in TESTS and result.get("outcome") == Outcome.TIE
    return is_tie and TESTS[seen.kind].allows_marginal and result["marginal"] is None
