"""What someone wrote, for a forum, for Discord, or as bare words.

Only marks of style become tags. All else that was typed passes through the markup's `escape`.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from urllib.parse import quote

from django.utils.text import Truncator

from campaigns.lib.bbcode import JOINER
from campaigns.lib.prose.blocks import Block, blocks_of
from campaigns.lib.prose.styles import Run, written
from rolls.display.markup import Markup

_BARE = Markup("", str, link="{text}".format, quote=str, spoiler="…")
_SAFE_IN_AN_ADDRESS = "%/:?#@!$&+,;="


def converted(text: str, markup: Markup) -> str:
    parts = []
    for is_quoted, blocks in groupby(blocks_of(text), lambda block: block.is_quoted):
        passage = "\n\n".join(_block(block, markup) for block in blocks)
        parts.append(markup.quote(passage) if is_quoted else passage)
    return "\n\n".join(parts)


def bare_words(text: str) -> str:
    """Returns the text on one line, with no markup and no spoilers."""
    return " ".join(converted(text, _BARE).split())


def beginning(text: str) -> str:
    """Returns how a text starts, as bare words. It is cut last, or a long spoiler would show."""
    return Truncator(bare_words(text)).chars(100)


def _block(block: Block, markup: Markup) -> str:
    if block.shape == "break":
        return "— — —"
    lines = []
    for line in block.lines:
        cells = line.cells
        if block.shape == "heading":
            cells = [[run._replace(styles=run.styles | {"bold"}) for run in cells[0]]]
        bullet = ("◦ " if line.is_indented else "• ") if block.shape == "list" else ""
        lines.append(bullet + " · ".join(_inline(cell, markup) for cell in cells).strip())
    return markup.line_break.join(lines)


def _inline(runs: Sequence[Run], markup: Markup) -> str:
    line = ""
    for link, group in groupby(runs, lambda run: run.link):
        text = written(list(group), partial(_plain, markup), partial(_styled, markup))
        if link:
            # After an exclamation mark, Markdown would take the link for a picture.
            line += JOINER if line.endswith("!") else ""
            text = markup.link(text=text, url=quote(link, safe=_SAFE_IN_AN_ADDRESS))
        line += text
    return line


def _plain(markup: Markup, text: str, is_address: bool) -> str:
    if is_address:
        return markup.address.format(quote(text, safe=_SAFE_IN_AN_ADDRESS))
    return markup.escape(text)


def _styled(markup: Markup, style: str, text: str) -> str:
    """Wraps text in a style's marks. Spaces stay outside, or Markdown would ignore the marks."""
    if style in ("code", "dice") or not (words := text.strip()):
        return text
    form: str = getattr(markup, style)
    return text.replace(words, form.format(words), 1)
