"""The buttons under a list, and what they post."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from campaigns.lib.markdown import blocks_as_html
from campaigns.lib.prose.blocks import blocks_of
from campaigns.models import Member
from campaigns.web.pages import campaign_post, done
from rolls.checks.kinds.list_roll import ListRoll
from rolls.display import jinja
from rolls.log import gate
from rolls.models import Entry
from rolls.story import list_rolls


class TextWithLists(NamedTuple):
    text: str
    is_gm: bool

    def drawn(self, address: str, guard: Callable[[], str]) -> SafeString:
        """Draws the text, with buttons that post to `address` under each of its lists."""
        blocks = blocks_of(self.text)
        lists = list_rolls.rollable_in(blocks)
        passages, start = [], 0
        for last, ending in groupby(lists, lambda each: each.last_block):
            passages.append((blocks_as_html(blocks[start : last + 1]), list(ending)))
            start = last + 1
        passages.append((blocks_as_html(blocks[start:]), []))
        buttons = {"address": address, "guard": guard, "is_gm": self.is_gm}
        return jinja.render("rolls/story/lists.jinja", passages=passages, **buttons)


@campaign_post
def roll_on_notes(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    key, secret = request.POST.get("list", ""), "secret" in request.POST
    entry = list_rolls.roll_on_notes(by=member, scene_id=scene_id, key=key, secret=secret)
    return _told(request, member, entry)


@campaign_post
def roll_on_page(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    key, secret = request.POST.get("list", ""), "secret" in request.POST
    entry = list_rolls.roll_on_page(by=member, page_id=page_id, key=key, secret=secret)
    return _told(request, member, entry)


def _told(request: HttpRequest, member: Member, entry: Entry) -> HttpResponse:
    """Shows the row at once, since the story may be out of sight."""
    roll = gate.seen_or_404(member.viewer, member.campaign_id, entry.id).content
    assert isinstance(roll, ListRoll)
    return done(request, notice=f"{roll.sides[0].total}: {Truncator(roll.row).chars(200)}")
