"""Debian 12 has Python 3.11.2, whose possessive quantifiers and atomic groups match wrongly."""

import re
import tokenize
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = ("campaigns", "characters", "config", "rolls", "scripts")
# Since Python 3.12, an f-string is several tokens.
TEXTS = {tokenize.STRING, getattr(tokenize, "FSTRING_MIDDLE", tokenize.STRING)}


def is_unsafe(pattern):
    operators = re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", "a", pattern)
    return bool(re.search(r"(?:[*+?]|\{[\d,]+\})\+|\(\?>", operators))


@pytest.mark.parametrize("pattern", ["a++", "[ab]*+", "(a)?+", "a{1,3}+", "(?>a)"])
def test_each_broken_construct_is_noticed(pattern):
    assert is_unsafe(pattern)


def test_no_pattern_needs_a_newer_python_than_debians():
    found = []
    for path in (path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")):
        with tokenize.open(path) as file:
            texts = [each for each in tokenize.generate_tokens(file.readline) if each.type in TEXTS]
        found += [f"{path}:{each.start[0]}" for each in texts if is_unsafe(each.string)]
    assert found == []
