"""A backstory as safe HTML, with the passages that justify skills marked."""

import html
import re
from collections.abc import Mapping
from itertools import pairwise

from django.utils.safestring import SafeString, mark_safe

from campaigns.lib.markdown import as_html
from characters.rules.passages import letters_of

_TAG = re.compile(r"""(<(?:[^>"]|"[^"]*")*>)""")


def render_markdown(text: str, passages: Mapping[str, str] | None = None) -> SafeString:
    """Marks each of `passages` that it finds, and writes its key after it as a label."""
    pieces = _pieces(text)
    texts = [html.unescape(piece) for piece in pieces[::2]]
    spans = _spans("".join(texts), passages or {})
    offset = 0
    for index, piece in enumerate(texts):
        pieces[2 * index] = _marked(piece, offset, spans)
        offset += len(piece)
    return mark_safe("".join(pieces))


def _pieces(text: str) -> list[str]:
    """Splits the rendered text into pieces that are text and tags in turn."""
    return _TAG.split(as_html(text))


def _spans(shown: str, passages: Mapping[str, str]) -> list[tuple[int, int, str]]:
    places = [place for place, char in enumerate(shown) if char.isalnum()]
    story, spans = letters_of(shown), []
    for label, passage in passages.items():
        letters = letters_of(passage)
        if letters not in story:  # It holds what is not shown, such as a link's address.
            letters = letters_of(html.unescape("".join(_pieces(passage)[::2])))
        if letters and (start := story.find(letters)) >= 0:
            spans.append((places[start], places[start + len(letters) - 1] + 1, label))
    return spans


def _marked(text: str, offset: int, spans: list[tuple[int, int, str]]) -> str:
    if not text.strip():
        return text
    edges = {edge - offset for start, end, _ in spans for edge in (start, end)}
    cuts = sorted({0, len(text)} | {edge for edge in edges if 0 < edge < len(text)})
    parts = []
    for left, right in pairwise(cuts):
        part = html.escape(text[left:right])
        is_cited = any(start <= offset + left < end for start, end, _ in spans)
        parts.append(f"<mark>{part}</mark>" if is_cited else part)
        parts += [
            f'<span class="cited-for">{html.escape(label)}</span>'
            for _, end, label in spans
            if end == offset + right
        ]
    return "".join(parts)
