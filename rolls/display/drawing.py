"""An entry as HTML."""

from collections.abc import Hashable
from dataclasses import replace

from django.utils import timezone, translation
from django.utils.safestring import SafeString

from campaigns.lib.caches import kept_up_to
from campaigns.lib.rewording import current_rewording
from rolls.checks.kinds.game_test import GameTest
from rolls.display import jinja
from rolls.display.storytelling import line_of, summary_of
from rolls.log.kind import Seen
from rolls.models import POST_KINDS


def draw(seen: Seen, *, is_visitor: bool = False, folded: bool = False) -> SafeString:
    """Draws an entry in the current language and time zone. A `folded` roll takes one line."""
    options = is_visitor, folded, seen.for_gm and seen.content.offers_undo(seen)
    if seen.versions or seen.subject:  # No copy may outlive a post's withdrawal.
        return _drawn(seen, *options)
    wording = translation.get_language(), timezone.get_current_timezone(), current_rewording()
    # The GM's lazy reads would keep a whole page of rows alive.
    bare = replace(seen, last_closed=lambda: None, the_dead=set) if seen.for_gm else seen
    return _kept(bare, options, wording)


@kept_up_to(megabytes=6)
def _kept(seen: Seen, options: tuple[bool, bool, bool], wording: Hashable) -> SafeString:
    """Caches a drawing by its whole `Seen`, so that a ruling or a secret gives another."""
    return _drawn(seen, *options)


def _drawn(seen: Seen, is_visitor: bool, folded: bool, offers_undo: bool) -> SafeString:
    told = summary_of(seen)
    return jinja.render(
        seen.content.template,
        entry=seen,
        content=seen.content,
        told=told,
        line=line_of(seen, told) if folded and seen.kind not in POST_KINDS else None,
        at=timezone.localtime(seen.at),
        when=jinja.in_words(seen.at),
        is_visitor=is_visitor,
        folded=folded,
        offers_undo=offers_undo,
    )


def awaits_marginal(seen: Seen) -> bool:
    return isinstance(seen.content, GameTest) and seen.content.awaits_marginal(seen)
