"""Finds the marks of style in a line of typed text.

A mark counts only when it has a partner. One that has none, like all other text, is shown as it
was typed. Styles are sets and never nest, so no text is too deep to show.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

_NESTING = ("spoiler", "struck", "underline", "bold", "italic", "code", "dice")  # outermost first
_MARKS = {"*": "italic", "_": "italic", "**": "bold", "__": "bold", "~~": "struck", "||": "spoiler"}
_TAGS = {"b": "bold", "i": "italic", "u": "underline", "s": "struck", "spoiler": "spoiler"}
# How far a mark looks for its partner.
IN_A_LINE = ("link", "url")
IN_A_PARAGRAPH = ("*", "_", "**", "__", "~~")
ANYWHERE = ("||", "color", "size", *_TAGS)
# What may stand just outside a mark.
_BEFORE_A_WORD = "([{\"'“‘«—–-…:,./]¿¡"
_AFTER_A_WORD = re.compile(r"""$|[\s)\]}"'”’»—–\-…:,.\[;!?]|/[\w*~]""")

_ADDRESS = r"""https?://(?:[^\s<>()\[\]|*`"“”«»]|\([^\s<>()\[\]]*\)|\[\d*\])+(?<![.,:;!?'’…~])"""
_TARGET = r"https?://(?:[^\s()\[\]]|\([^\s()\[\]]*\)|\[\d*\])+"
_SPECIAL = re.compile(
    rf"""
      (?P<dice>(?<!\\)\[\[(?:[^\[\]]|\[[^\[\]]*\])+\]\])  # a term may have a [label]
    | (?<![\w`\\])`(?P<code>[^`\s](?:[^`]*[^`\s])?)`(?![\w`])
    | (?P<link>(?<!\\)\[)(?=[^\[\]]+\]\((?P<leads_to>{_TARGET})\))
    | (?P<link_end>\]\({_TARGET}\))
    | (?<!\\)\[(?:
          (?P<tag>b|i|u|s|spoiler|url)
        | (?P<look>color|size)="?[\#+-]?\w{{1,20}}%?"?
        | url="?(?P<url>https?://[^\s"\[\]]+)"?
        | spoiler="?(?P<title>[^"\[\]]{{1,80}})"?
        | /(?P<end>b|i|u|s|spoiler|url|color|size)
      )\]
    | (?P<address>{_ADDRESS})
    | (?P<marks>[*_~|]+)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ONE_MARK = re.compile(r"(.)\1*")


class Run(NamedTuple):
    """Text that is all in the same styles. `link` is where it leads, if it is a link's text."""

    text: str
    styles: frozenset[str] = frozenset()
    link: str = ""


@dataclass(slots=True)
class Piece:
    """Text or, if it has a `mark`, what may open or close a style."""

    text: str
    style: str = ""
    mark: str = ""  # the same for both partners
    may_open: bool = False
    may_close: bool = False
    link: str = ""
    title: str = ""  # shown in the place of a tag such as [spoiler=Title]
    step: int = 0  # 1 once it is known to open, and -1 to close


def pieces_of(line: str) -> list[Piece]:
    pieces, done = [], 0
    for match in _SPECIAL.finditer(line):
        pieces += [Piece(line[done : match.start()]), *_special(match)]
        done = match.end()
    return [piece for piece in (*pieces, Piece(line[done:])) if piece.text]


def _special(match: re.Match[str]) -> Iterable[Piece]:
    typed = match[0]
    if match["marks"]:
        return _marks(match)
    if match.lastgroup in ("dice", "code", "address"):
        return [Piece(match[match.lastgroup], match.lastgroup)]
    if match["link"] or match["link_end"]:
        opens = bool(match["link"])
        return [Piece(typed, "", "link", opens, not opens, link=match["leads_to"] or "")]
    name = match["tag"] or match["look"] or match["end"] or ("url" if match["url"] else "spoiler")
    name, closes = name.lower(), bool(match["end"])
    link, title = match["url"] or "", f"{match['title']}: " if match["title"] else ""
    return [Piece(typed, _TAGS.get(name, ""), name, not closes, closes, link, title)]


def _marks(match: re.Match[str]) -> Iterator[Piece]:
    """Reads marks, which open only before a word and close only after one (never in `-_-`)."""
    before = match.string[max(match.start() - 1, 0) : match.start()].strip()
    after = match.string[match.end() : match.end() + 1].strip()
    counts = before not in (after, "\\")
    may_open = counts and bool(after) and before in _BEFORE_A_WORD
    may_close = counts and bool(before and _AFTER_A_WORD.match(match.string, match.end()))
    for run in _ONE_MARK.finditer(match[0]):
        for mark in (run[0][:2], run[1]) if run[0] in ("***", "___") else (run[0],):
            if mark in _MARKS:
                yield Piece(mark, _MARKS[mark], mark, may_open, may_close)
            else:
                yield Piece(mark)


def pair(pieces: Iterable[Piece], marks: Collection[str]) -> None:
    """Finds partners for these `marks`. Two with no word between them, as in `*-*`, are text."""
    opened: dict[str, list[tuple[Piece, int]]] = defaultdict(list)
    words = 0
    for piece in pieces:
        if not piece.mark:
            words += any(map(_is_of_a_word, piece.text))
        elif piece.mark not in marks:
            continue
        elif piece.may_close and opened[piece.mark]:
            opener, words_before = opened[piece.mark].pop()
            if words > words_before or not (piece.mark in _MARKS or opener.link):
                opener.step, piece.step = 1, -1
        elif piece.may_open:
            opened[piece.mark].append((piece, words))


def _is_of_a_word(char: str) -> bool:
    return char.isalnum() or unicodedata.category(char) == "So"  # an emoji


def runs_of(pieces: Iterable[Piece], depths: Counter[str]) -> list[Run]:
    """Turns pieces into styled runs. `depths` counts each style's open marks across lines."""
    runs, opener, inside = [], None, 0
    for piece in pieces:
        text = piece.title if piece.step else piece.text
        link = opener.link if opener else ""
        if text:
            alone = () if piece.mark or (link and piece.style == "address") else (piece.style,)
            runs.append(Run(text, frozenset(filter(None, (*+depths, *alone))), link))
        depths[piece.style] += piece.step
        # Of links inside links only the outermost counts, so that its address is written once.
        if piece.link and piece.step and not opener:
            opener = piece
        if opener and piece.mark == opener.mark:
            inside += piece.step
            opener = opener if inside else None
    return list(_joined(runs))


def _joined(runs: Iterable[Run]) -> Iterator[Run]:
    """Joins neighbours that are alike, since what needs escaping may lie across two of them."""
    for (styles, link), alike in groupby(runs, lambda run: (run.styles, run.link)):
        if styles & {"dice", "address"}:
            yield from alike
        else:
            yield Run("".join(run.text for run in alike), styles, link)


def written(
    runs: Sequence[Run], plain: Callable[[str, bool], str], styled: Callable[[str, str], str]
) -> str:
    """Writes runs as nested markup.

    `plain` takes a text and whether it is a pasted address. `styled` takes a style and the markup
    inside it.
    """
    present = frozenset().union(*(run.styles for run in runs))

    def nested(runs: Iterable[Run], styles: Sequence[str]) -> str:
        if not styles:
            return "".join(plain(run.text, "address" in run.styles) for run in runs)
        parts = []
        for has_it, inside in groupby(runs, lambda run: styles[0] in run.styles):
            text = nested(inside, styles[1:])
            parts.append(styled(styles[0], text) if has_it else text)
        return "".join(parts)

    return nested(runs, [style for style in _NESTING if style in present])
