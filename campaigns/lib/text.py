"""What people type, made safe to store on both engines and easy to compare."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid

# Control characters and lone surrogates: PostgreSQL refuses some, and none is text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
# Word pastes its line breaks as vertical tabs, and its page breaks as form feeds.
_LINE_BREAK = re.compile("\r\n?|[\v\f]")
# Composing joins at most four characters into one, as in the Greek ᾂ.
_MOST_JOINED = 4
# Longer than a password, so that none is ever composed in pieces.
_LONGEST_RUN = 256
# Combining marks are among the characters that are neither Latin-1 nor part of a word.
_MARKS = re.compile(rf"[^\w\x00-\xff]{{1,{_LONGEST_RUN}}}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def composed(text: str) -> str:
    """Returns Unicode's NFC in linear time. Use it in place of `unicodedata.normalize`.

    That sorts each run of combining marks in quadratic time, so a run that is longer than any
    writing has is given to it in pieces. No mark is lost.
    """
    cuts = [run.end() for run in _MARKS.finditer(text) if len(run[0]) == _LONGEST_RUN]
    pieces = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


def clean_text(value: str, *, field: str, label: str, limit: int, required: bool = False) -> str:
    names = {"label": label, "limit": limit}
    if _UNPRINTABLE.search(value):
        raise Invalid(_("%(label)s: remove the characters that are not text.") % names, field)
    text = _LINE_BREAK.sub("\n", value).strip()
    if len(text) <= limit * _MOST_JOINED:
        text = composed(text)
    if len(text) > limit:
        raise Invalid(_("%(label)s: use at most %(limit)d characters.") % names, field)
    if required and not text:
        raise Invalid(_("%(label)s: fill this in.") % names, field)
    return text


def clean_line(value: str, *, field: str, label: str, limit: int, required: bool = False) -> str:
    text = clean_text(value, field=field, label=label, limit=limit, required=required)
    return " ".join(text.split())


def clean_number(value: int, *, field: str, label: str, allowed: range) -> int:
    if value not in allowed:
        names = {"label": label, "low": allowed[0], "high": allowed[-1], "value": value}
        raise Invalid(
            _("%(label)s must be from %(low)d to %(high)d, not %(value)d.") % names, field
        )
    return value


def fold(text: str) -> str:
    """Drops accents and letter case, so that `atencao` meets `ATENÇÃO`."""
    # A character at a time, so that the marks, which are dropped anyway, are never sorted.
    return _NOT_ASCII.sub(lambda match: _without_accents(match[0]), text).casefold()


@lru_cache(maxsize=4096)
def _without_accents(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character)
    return "".join(part for part in parts if not unicodedata.combining(part))


def signed(number: int) -> str:
    """Writes a number with a true minus sign, in place of a hyphen."""
    return str(number).replace("-", "−")


def as_bonus(number: int) -> str:
    return signed(number) if number < 0 else f"+{number}"
