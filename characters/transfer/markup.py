"""Takes BBCode and HTML off a post, keeping its tables, its long texts and its line numbers."""

import html
import re
from dataclasses import dataclass, field
from functools import cached_property

from characters.transfer.numbers import is_blank
from characters.transfer.vocabulary import ABOUT_A_SKILL, LONG_TEXTS, label_of

_BOXES = {"quote", "spoiler", "code", "hide", "blockquote", "pre"}
_BREAKS = {"*", "br", "hr", "li", "p", "div", "list", "ul", "ol", "table", "h1", "h2", "h3", "h4"}
_STRIKES = {"s", "strike", "del"}
_STYLES = """b i u em strong sub sup color colour size font span center centre left right
    justify align indent url a img email highlight glow shadow tbody thead tfoot html body"""
_NAMES = "|".join(
    map(re.escape, [*_BOXES, *_BREAKS, *_STRIKES, "tr", "td", "th", *_STYLES.split()])
)
_TOKEN = re.compile(
    rf"\[(/?)({_NAMES})(?:[=: ]([^\[\]\n]{{0,300}}))?\]"
    rf"|<(/?)({_NAMES})(?:[ /][^<>\n]{{0,300}})?>|\n",
    re.I,
)
# What a copy brings along: a chat's time and sender, and the letters that Word uses as bullets.
_STAMP = r"\d[\d/.:, ]{8,24}(?:\s?[AP]M)?"
_PREFIX = re.compile(rf"^(?:(?:\[{_STAMP}\]|{_STAMP} -) [^:\n]{{1,40}}: |[ \t]*[o§Øü•·]\t)", re.M)


@dataclass
class Row:
    """A line of text, or a row of cells. `box` is the text in a box that the line introduces."""

    number: int
    text: str = ""
    cells: list[str] = field(default_factory=list)
    box: str | None = None

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold something."""
        return [c for c, cell in enumerate(self.cells) if not is_blank(cell.replace(":", ""))]

    @property
    def values(self) -> list[str]:
        return [self.cells[column] for column in self.filled]


@dataclass(frozen=True)
class _Token:
    before: str
    name: str  # of a tag, or a line end
    closes: bool = False
    title: str = ""


def _tokens(text: str) -> list[_Token]:
    tokens, position = [], 0
    for match in _TOKEN.finditer(text):
        name = (match[2] or match[5] or "\n").lower()
        before, position = text[position : match.start()], match.end()
        tokens.append(_Token(before, name, bool(match[1] or match[4]), match[3] or ""))
    tokens.append(_Token(text[position:], "\n"))
    if re.search(r"</\w+>|<br", text):
        return [_Token(_entities(t.before), t.name, t.closes, t.title) for t in tokens]
    return tokens


def _entities(text: str) -> str:
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)


def _ends_of_boxes(tokens: list[_Token]) -> dict[int, int]:
    ends: dict[int, int] = {}
    opened: dict[str, list[int]] = {name: [] for name in _BOXES}
    for index, token in enumerate(tokens):
        if token.name in _BOXES and not token.closes:
            opened[token.name].append(index)
        elif token.name in _BOXES and opened[token.name]:
            ends[opened[token.name].pop()] = index
    return ends


def _text_of(tokens: list[_Token]) -> str:
    breaks = {"\n": "\n", "br": "\n", "*": "- ", "li": "- ", "p": "\n\n"}
    return "".join(t.before + ("" if t.closes else breaks.get(t.name, "")) for t in tokens)


def _introduces_text(text: str) -> bool:
    return label_of(text) in (*LONG_TEXTS, *ABOUT_A_SKILL)


class _Rows:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.line = 1
        self.row = Row(1)
        self.in_table_row = False

    def write(self, text: str) -> None:
        if self.row.cells:
            self.row.cells[-1] += text
        else:
            self.row.text += text

    def end_row(self, *, even_if_blank: bool = False) -> None:
        if self.row.cells:
            self.row.cells = [cell.strip() for cell in self.row.cells]
            self.row.text = " ".join(self.row.cells)
        if even_if_blank or self.row.text.strip():
            self.rows.append(self.row)
        self.row = Row(self.line)

    def open_box(self, title: str) -> Row | None:
        """Returns the row that introduces a box as a long text: its title, or the line before."""
        self.end_row()
        if _introduces_text(title):
            self.rows.append(Row(self.line, title.strip("\"' ")))
            return self.rows[-1]
        before = next((row for row in reversed(self.rows[-3:]) if row.text.strip()), None)
        if before and before.box is None and not before.cells and _introduces_text(before.text):
            return before
        if title:
            self.rows.append(Row(self.line, title.strip("\"' ")))
        return None

    def take(self, token: _Token) -> None:
        self.line += token.name == "\n"
        if token.name in _STRIKES:
            self.write("~~")
        elif token.name in ("tr", "table"):
            self.end_row()
            self.in_table_row = token.name == "tr" and not token.closes
        elif self.in_table_row and token.name in ("td", "th") and not token.closes:
            self.row.cells.append("")
        elif token.name == "\n" or token.name in _BREAKS or token.name in _BOXES:
            if self.in_table_row:
                self.write("\n")
            else:
                self.end_row(even_if_blank=token.name == "\n")


def rows_of(text: str) -> list[Row]:
    tokens, rows, index = _tokens(_PREFIX.sub("", text)), _Rows(), 0
    ends = _ends_of_boxes(tokens)
    while index < len(tokens):
        token = tokens[index]
        rows.write(token.before)
        is_box = token.name in _BOXES and not token.closes and not rows.in_table_row
        if is_box and (owner := rows.open_box(token.title)) and index in ends:
            inside = tokens[index + 1 : ends[index] + 1]
            owner.box = _text_of(inside)
            rows.line += sum(each.name == "\n" for each in inside)
            rows.end_row()
            index = ends[index]
        else:
            rows.take(token)
        index += 1
    rows.end_row()
    return rows.rows
