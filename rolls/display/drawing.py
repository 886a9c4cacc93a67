"""An entry as HTML. Every roll waits for it, so its template is Jinja's, which is the faster."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache, partial
from typing import NamedTuple

from django.conf import settings
from django.template.defaultfilters import linebreaksbr
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.functional import SimpleLazyObject
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from campaigns.lib.caches import kept_up_to
from campaigns.lib.markdown import as_html
from campaigns.lib.rewording import current_rewording
from campaigns.lib.routes import path_to
from campaigns.lib.text import signed
from campaigns.pictures.tags import avatar, gallery, portrait
from campaigns.templatetags.components import icon
from rolls.checks.kinds.game_test import GameTest
from rolls.display.storytelling import summary_of
from rolls.log.gate import Seen

_TOOLS = '<div class="entry-tools'


class When(NamedTuple):
    in_full: str
    in_short: str


def draw(seen: Seen, *, is_visitor: bool = False, folded: bool = False) -> SafeString:
    """In the current language and time zone. `folded` is for the table, where a roll is a line."""
    options = is_visitor, folded, seen.for_gm and seen.content.offers_undo(seen)
    if seen.versions or seen.subject:  # No copy may outlive a post's withdrawal.
        return _drawn(seen, *options)
    wording = translation.get_language(), timezone.get_current_timezone(), current_rewording()
    # The GM's lazy reads would keep a whole page of rows alive.
    bare = replace(seen, closed_missions=set, the_dead=set) if seen.for_gm else seen
    return _kept(bare, options, wording)


@kept_up_to(megabytes=6)
def _kept(seen: Seen, options: tuple[bool, bool, bool], wording: Hashable) -> SafeString:
    """Only for an equal `Seen`, which the gate has just made: a ruling or a secret differs."""
    return _drawn(seen, *options)


def draw_for_the_table(seen: Seen, drawn: dict[Seen, str]) -> str:
    """As `draw`, folded. A GM who knows no more than a player gets that card, with other tools.

    `drawn` gathers the drawings of one language and time zone.
    """
    if seen.for_gm and (card := drawn.get(replace(seen, for_gm=False))):
        tools = _drawn(seen, False, True, seen.content.offers_undo(seen), only_tools=True)
        return card[: card.rindex(_TOOLS)] + tools.lstrip()
    drawn[seen] = draw(seen, folded=True)
    return drawn[seen]


def _drawn(
    seen: Seen, is_visitor: bool, folded: bool, offers_undo: bool, only_tools: bool = False
) -> SafeString:
    at = timezone.localtime(seen.at)
    told = SimpleLazyObject(partial(summary_of, seen)) if only_tools else summary_of(seen)
    context = {"entry": seen, "content": seen.content, "told": told, "only_tools": only_tools}
    context |= {"at": at, "when": _in_words(at)}
    context |= {"is_visitor": is_visitor, "folded": folded, "offers_undo": offers_undo}
    return SafeString(_jinja().get_template(seen.content.template).render(context))


def draw_fragment(template: str, **context: object) -> SafeString:
    """For what repeats too often for Django's templates."""
    return SafeString(_jinja().get_template(template).render(context))


def awaits_marginal(seen: Seen) -> bool:
    return isinstance(seen.content, GameTest) and seen.content.awaits_marginal(seen)


def _in_words(at: datetime) -> When:
    minute = at.replace(second=0, microsecond=0, tzinfo=None)
    return _when(minute, at.tzname(), translation.get_language())


@lru_cache(maxsize=256)
def _when(minute: datetime, zone: str | None, language: str) -> When:
    return When(f"{date_format(minute, 'DATETIME_FORMAT')} {zone}", date_format(minute, "j M H:i"))


@cache
def _jinja() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(settings.BASE_DIR / "templates"),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals = {
        "_": translation.gettext,
        "icon": icon,
        "avatar": avatar,
        "gallery": gallery,
        "portrait": portrait,
        "to_answer": translation.pgettext_lazy("verb", "Answer"),
        "to_rule": translation.pgettext_lazy("verb", "Rule"),
        "url": path_to,
    }
    jinja.filters |= {"signed": signed, "linebreaksbr": linebreaksbr}
    jinja.filters |= {
        "markdown": as_html,
        "moment": lambda at: _in_words(timezone.localtime(at)).in_short,
    }
    # Or each drawing would import it.
    jinja.globals["dice_of"] = vars(jinja.get_template("rolls/dice.jinja").module)["dice_of"]
    return jinja
