"""What people write, as safe HTML: posts, briefings, backstories and the notebook."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from campaigns.lib.caches import kept_up_to
from campaigns.lib.prose.blocks import Block, blocks_of
from campaigns.lib.prose.styles import Run, written

_STYLES = {
    "spoiler": '<span class="spoiler" tabindex="0">{}</span>',
    "struck": "<s>{}</s>",
    "underline": "<u>{}</u>",
    "bold": "<strong>{}</strong>",
    "italic": "<em>{}</em>",
    "code": "<code>{}</code>",
    "dice": "<code>{}</code>",  # as it was typed, and never with a result
}
# Keyboards have no dash, so a hyphen that opens a line of dialogue is shown as one.
_OPENING_HYPHEN = re.compile(r"^--?(?= \D| $)")


@kept_up_to(megabytes=8)  # The same latest posts are drawn for one person after another.
def as_html(text: str) -> SafeString:
    return blocks_as_html(blocks_of(text))


def blocks_as_html(blocks: Sequence[Block]) -> SafeString:
    parts = []
    for is_quoted, passage in groupby(blocks, lambda block: block.is_quoted):
        html = "\n".join(map(_block, passage))
        parts.append(f"<blockquote>{html}</blockquote>" if is_quoted else html)
    return mark_safe("".join(f"{part}\n" for part in parts))


def bracketed_in(text: str) -> list[str]:
    """Returns each text that stands between `[[` and `]]`, outside code."""
    lines = (line for block in blocks_of(text) for line in block.lines) if "[[" in text else ()
    runs = (run for line in lines for cell in line.cells for run in cell)
    return [run.text[2:-2] for run in runs if "dice" in run.styles]


def _block(block: Block) -> str:
    match block.shape:
        case "break":
            return "<hr>"
        case "heading":  # Every heading goes below the page's own.
            return "\n".join(f"<h3>{_inline(line.cells[0])}</h3>" for line in block.lines)
        case "list":
            tags = {False: "<li>{}</li>", True: '<li class="inner">{}</li>'}
            items = (tags[line.is_indented].format(_inline(line.cells[0])) for line in block.lines)
            return "<ul>{}</ul>".format("\n".join(items))
        case "table":
            rows = (_row(line.cells, "td" if at else "th") for at, line in enumerate(block.lines))
            return "<table>{}</table>".format("\n".join(rows))
    lines = (_inline(_with_a_dash(line.cells[0])) for line in block.lines)
    return "<p>{}</p>".format("<br>\n".join(lines))


def _row(cells: list[list[Run]], tag: str) -> str:
    return "<tr>{}</tr>".format(" ".join(f"<{tag}>{_inline(cell)}</{tag}>" for cell in cells))


def _with_a_dash(runs: Sequence[Run]) -> list[Run]:
    return [runs[0]._replace(text=_OPENING_HYPHEN.sub("—", runs[0].text)), *runs[1:]]


def _inline(runs: Sequence[Run]) -> str:
    parts = []
    for link, group in groupby(runs, lambda run: run.link):
        html = written(list(group), _plain, lambda style, inside: _STYLES[style].format(inside))
        parts.append(_link(link, html) if link else html)
    return "".join(parts)


def _plain(text: str, is_address: bool) -> str:
    html = escape(text, quote=False)
    return _link(text, html) if is_address else html


def _link(address: str, html: str) -> str:
    return f'<a href="{escape(address)}" rel="noopener noreferrer">{html}</a>'
