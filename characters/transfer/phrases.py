"""The grammar of a typed line: `ATENCAO +4`, `7 mecanica`, `Idioma: 2 (italiano) - da avó`.

A line is cut into tokens, and its shape has one character for each. The grammar is a few
patterns over that shape, so `Frieza: 4 (naufragou)` is matched as `S:N(W)`.

    S  a skill      N  a number    n  a number in words    u  "pontos", "nível"
    W  any word     e  "e", "em"   b  "porque"             *  any other mark
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.games.skills import Skill
from campaigns.lib.bbcode import JOINER
from characters.transfer.numbers import NUMERAL, UNIT
from characters.transfer.vocabulary import HEADINGS, NUMBERS, Label, Vocabulary

LONGEST_PHRASE = 2_000

_LETTER = r"[^\W\d_]"
# `2d6` and `3 ou 4` are one token, so that they are refused and not read as 2 and 3.
_SECOND_NUMBER = r"d\d+|%|(?:(?: ?[-+–=>→]{1,2} ?|, | (?:ou|or|a) )\d+){1,4}(?= ?(?:\.?$|[,;()]))"
_TOKEN = re.compile(
    r"(?<=\d) ?[⭐★]|"  # a decoration, and no second level
    rf"(?P<N>(?!{_LETTER})(?:{NUMERAL})(?:{_SECOND_NUMBER})?)|(?P<n>{NUMERAL})|(?P<u>{UNIT})"
    r"|(?P<e>(?:e|and|em|de|in|x)\b)|(?P<b>(?:porque|pois|because)\b)"
    rf"|(?P<W>{_LETTER}+|(?<={_LETTER})['’-](?={_LETTER}))|\S{JOINER}?",
    re.I,
)
_MARKS = {
    mark: same[0] for same in ["([", ")]", ",;|•·", ":=→>", "-–—−", "/&+", "."] for mark in same
}

_BRACKETS = r"(?:\((?:[^()]|\([^()]*\))*\))"
_GAP = r"[-:./*()u]{0,80}"
_OWN_LEVEL = rf":?{_BRACKETS}?{_GAP}[Nn]"
_UNKNOWN_PAIR = r"W{1,3}(?::|N(?:$|[,S]))"
# A level is followed by a mark or by another pair, so "medicina 1 semestre" is prose.
_END = rf"(?=[)*]*(?:$|[-,./:b]|e?(?:S|Nu?[-:e]?S|{_UNKNOWN_PAIR})))"
_SKILL_FIRST = rf"(?P<skills>S:?{_BRACKETS}?){_GAP}(?P<level>[Nn])u?\)?(?P<late>{_BRACKETS}?){_END}"
_ENTRIES = [
    re.compile(pattern)
    for pattern in (
        # In `4 frieza 7 mecanica` a skill would be left over, so the 4 numbers no list.
        rf"(?:N[-.)]?)?{_SKILL_FIRST}(?![-e]?S(?:{_GAP}N[-e]?S)*(?!{_OWN_LEVEL}))",
        _SKILL_FIRST,
        rf"u?(?P<level>N|\(Nu?\))u?[-:e]?"
        rf"(?P<skills>S{_BRACKETS}?(?:[,e/]+S(?!{_OWN_LEVEL}){_BRACKETS}?)*)(?P<late>){_END}",
        r"(?:N[-.)])?(?P<skills>S):[-.*]*(?P<level>)(?P<late>)(?=$|[S,])",
    )
]
_LABEL = re.compile(
    rf"(?:N[-.)])?(?P<label>[WueS][Wue/]{{0,5}}{_BRACKETS}?)"
    r"(?:[^\w(]*$|\*?(?::|-+|\.\.+:?)|(?P<bare>(?=Nu?(?:$|,)|S)))"
)
_NEED_NO_COLON = (*NUMBERS, *HEADINGS, Label.TOTAL, Label.LEVEL, Label.ASIDE)
_PARTICLES = {"da", "das", "de", "do", "dos", "e", "di", "del", "van", "von", "of", "the", "o", "a"}


def plain(line: str) -> str:
    """Takes Markdown's emphasis off a line, and makes its spaces ordinary ones."""
    line = re.sub("[\u200b\u200e\u200f\ufeff\u00ad]", "", line).replace("：", ":")
    return " ".join(re.sub(r"\*+|__+|`+|(?<!\w)_|_(?!\w)", "", line).split())


def looks_like_a_name(text: str) -> bool:
    words = [word.strip("\"“”'().,") for word in text.split()]
    capitalised = all(word[:1].isupper() or word in _PARTICLES for word in words)
    return (
        0 < len(words) <= 7 and capitalised and len(text) <= 60 and not re.search(r"[\d:!?]", text)
    )


class Labelled(NamedTuple):
    label: Label
    written: str
    value_at: int


@dataclass(frozen=True)
class Entry:
    """A level and the skills that have it, each with the text in its brackets."""

    level: str
    before_level: str
    skills: list[tuple[Skill, str]]
    end: int


class Phrase:
    """A line as tokens. Every position that its methods take or give counts tokens."""

    def __init__(self, line: str, words: Vocabulary) -> None:
        self.line = line = plain(line)
        self.words = words
        self.spans: list[tuple[int, int]] = []
        self.skills: dict[int, Skill] = {}
        shape: list[str] = []
        end = 0
        while token := _TOKEN.search(line, end):
            kind, end = token.lastgroup or _MARKS.get(token[0], "*"), token.end()
            if token[0][0].isalnum() and (named := words.skill_at(line, token.start())):
                kind, (self.skills[len(shape)], end) = "S", named
            shape.append(kind)
            self.spans.append((token.start(), end))
        self.shape = "".join(shape)
        self.start = self.past_marks(0)

    def __len__(self) -> int:
        return len(self.shape)

    def text(self, start: int, end: int | None = None) -> str:
        spans = self.spans[start:end]
        return self.line[spans[0][0] : spans[-1][1]] if spans else ""

    def has(self, pattern: str, at: int) -> bool:
        return bool(re.compile(pattern).match(self.shape, at))

    def past(self, pattern: str, at: int) -> int:
        match = re.compile(pattern).match(self.shape, at)
        return match.end() if match else at

    def past_marks(self, at: int) -> int:
        return self.past(r"(?:\(e?\)|\((?!N)|[^\w(])*", at)

    def is_unknown_pair(self, at: int) -> bool:
        """Tells whether something like `Tiro 3` or `Cidade: Santos` begins here."""
        return self.has(_UNKNOWN_PAIR, at)

    def label(self, at: int) -> Labelled | None:
        if match := _LABEL.match(self.shape, at):
            written = self.text(*match.span("label"))
            label = self.words.label(written)
            if label and (match["bare"] is None or label in _NEED_NO_COLON):
                return Labelled(label, written, match.end())
        return None

    def entry(self, at: int) -> Entry | None:
        matches = (pattern.match(self.shape, at) for pattern in _ENTRIES)
        if len(self.line) > LONGEST_PHRASE or not (match := next(filter(None, matches), None)):
            return None
        skills = []
        named = re.compile(rf"S:?({_BRACKETS}?)").finditer(self.shape, *match.span("skills"))
        for each in named:
            inside = (self.text(*span)[1:-1] for span in (each.span(1), match.span("late")))
            texts = [text.strip() for text in inside if not _is_a_scale(text)]
            skills.append((self.skills[each.start()], ", ".join(texts)))
        level = match.start("level")
        gap = self.line[self.spans[at][1] : self.spans[level][0]] if match["level"] else ""
        return Entry(self.text(*match.span("level")), gap, skills, match.end())

    def next_part(self, start: int, after: str = "") -> int:
        """Finds where the next level or label begins. `after` lists what may stand before it."""
        for at in range(start + 1, len(self) if len(self.line) <= LONGEST_PHRASE else 0):
            if not after or self.shape[at - 1] in after:
                entry, found = self.entry(at), self.label(at)
                if entry and not entry.level.isalpha():
                    return at
                if found and self.shape[found.value_at - 1] in ":-":
                    return at
        return len(self)


def _is_a_scale(text: str) -> bool:
    """Tells whether brackets hold only a form's `0-10`, or nothing."""
    return bool(re.fullmatch(r"\s*(?:\d+(?: ?(?:[-–]|a|to) ?\d+)?)?", text))


def is_typed(cell: str, words: Vocabulary) -> bool:
    """Tells `camuflagem 3, atletismo 2`, which has commas, from a row of a table."""
    phrase = Phrase(cell[:LONGEST_PHRASE], words)
    entry = phrase.entry(phrase.start)
    return bool(entry and entry.level) and not words.meaning(cell)
