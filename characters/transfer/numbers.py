"""Levels as people and spreadsheets write them."""

import re
from decimal import Decimal

from campaigns.lib.text import fold

_SPELT = (
    "zero um dois tres quatro cinco seis sete oito nove dez",
    "zero one two three four five six seven eight nine ten",
)
_NUMBER_OF = {word: number for words in _SPELT for number, word in enumerate(words.split())}
_FILLED = "●★■◆⬤⭐"
_SPELT_NUMBER = "|".join([*_NUMBER_OF, "três"])

UNIT = r"(?:pontos?|pts?|points?|n[ií]ve(?:l|is)|levels?|nvl?|lvl?)(?![^\W\d_])\.?"
# What may be meant as a level. `whole_number` says whether it is one.
NUMERAL = (
    r"(?:[-+−–＋－]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?½?(?: ?(?:/|de|of) ?\d+)?"
    rf"|[{_FILLED}]\ufe0f?(?:(?: ?[{_FILLED}○☆□◇◯]\ufe0f?)+|(?=\s*$))|(?:{_SPELT_NUMBER})\b)"
)
_NUMERAL = re.compile(rf"(?:{UNIT} ?)?[(\[']?({NUMERAL})[)\]]?(?: ?{UNIT})?", re.I)
_DECIMAL = re.compile(r"([-+]?\d{1,9}(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?)(?: ?(?:/|de|of) ?(\d+))?")


def is_blank(text: str) -> bool:
    """Whether a text is empty, or only a dash that stands for nothing."""
    return not text.strip(" \t-–—_.")


def is_numeral(text: str) -> bool:
    return bool(_NUMERAL.fullmatch(text.strip()))


def whole_number(text: str) -> int | None:
    """Reads `4`, `+04`, `4,0`, `4/10`, `quatro` or `●●●●○` as 4, and `2,5` or `1/2` as None."""
    match = _NUMERAL.fullmatch(text.strip())
    if not match:
        return None
    numeral = fold(match[1])
    if numeral[0] in _FILLED:
        return sum(map(numeral.count, _FILLED))
    if numeral in _NUMBER_OF:
        return _NUMBER_OF[numeral]
    parts = _DECIMAL.fullmatch(re.sub("[−–]", "-", numeral).replace(",", "."))
    if not parts or parts[2] in ("0", "1", "2", "3", "4"):
        return None
    number = Decimal(parts[1])
    return int(number) if number == number.to_integral_value() else None
