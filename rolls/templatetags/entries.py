from typing import cast

from django import template
from django.template import Context, Node, NodeList
from django.template.base import Parser, Token
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rolls.gate import Seen
from rolls.rules.dice import Outcome
from rolls.rules.rulesets import TESTS
from rolls.storytelling import Die, Story, story_of

register = template.Library()


@register.filter
def story(seen: Seen) -> Story:
    return story_of(seen)


@register.tag
def shared_by_story(parser: Parser, token: Token) -> Node:
    """The part of an entry that only tells its story, `told`.

    The GM and the players mostly get the same story with different buttons. Given a list in
    `drawn_stories`, for one language and time zone, it is drawn once for all of them.
    """
    contents = parser.parse(("endshared_by_story",))
    parser.delete_first_token()
    return _SharedByStory(contents)


class _SharedByStory(Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> str:
        key = (context["entry"].id, context["told"])
        drawn = cast(list[tuple[object, str]], context.get("drawn_stories", []))
        for other, html in drawn:
            if other == key:
                return html
        # Its numbers are small and whole, and localising each is a fifth of the work.
        use_l10n, context.use_l10n = context.use_l10n, False
        html = self.nodelist.render(context)
        context.use_l10n = use_l10n
        drawn.append((key, html))
        return html


@register.filter
def faces(dice: tuple[Die, ...]) -> SafeString:
    return SafeString("".join(map(_face, dice)))


def _face(die: Die) -> str:
    pips = f" pips-{die.face}" if die.sides == 6 else ""
    dropped = " dropped" if die.dropped else ""
    return format_html('<i class="die{}{}">{}</i> ', pips, dropped, die.face)


@register.filter
def is_roll(seen: Seen) -> bool:
    return seen.kind in TESTS or seen.kind == "free"


@register.filter
def awaits_marginal(seen: Seen) -> bool:
    result = seen.result
    is_tie = seen.kind in TESTS and result.get("outcome") == Outcome.TIE
    return is_tie and TESTS[seen.kind].allows_marginal and result["marginal"] is None
