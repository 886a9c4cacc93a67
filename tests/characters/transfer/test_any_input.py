import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.lib.refusals import Refusal, TooLarge
from campaigns.models import Campaign
from characters.sheets.checking import clean_sheet
from characters.transfer import limits
from tests.characters.transfer.reading import MHANAN, SAMPLES, VINGADOR, read, refusal_of

_WORDS = """Nome Frieza Idioma FR Habilidade Nível História Total Justificativa Especialidades Ana
    três 0 4 2,5 -1 1e99 ● ² ٣ sep= [b] [quote] [/quote] [tr] [td] [/tr] [*] <br> &#0;
    [spoiler=História] [/spoiler]"""
PIECES = st.sampled_from([*_WORDS.split(), *'\n\n\n;;,,\t|:  -()"{[\u2060'])
WORDS = st.sampled_from(["name", "skills", "sheets", "frieza", "idioma", "specialties", "\ud800"])
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)
TABLES = st.lists(st.lists(PIECES, max_size=5).map(";".join), max_size=5).map("\n".join)


@st.composite
def damaged_samples(draw):
    data = draw(st.sampled_from(sorted(SAMPLES.iterdir()))).read_bytes()
    start = draw(st.integers(0, len(data)))
    patch = draw(st.binary(max_size=3) | PIECES.map(str.encode))
    return data[:start] + patch + data[start + draw(st.integers(0, 20)) :]


INPUTS = st.one_of(
    st.binary(),
    st.text(),
    st.lists(PIECES, max_size=30).map("".join),
    TABLES,
    TABLES.map("Nome;Frieza;Idioma\nAna;1;2\n".__add__),
    DOCUMENTS.map(json.dumps),
    damaged_samples(),
)


@settings(max_examples=600)
@given(INPUTS, st.sampled_from([VINGADOR, VINGADOR, MHANAN]))
def test_any_input_gives_sheets_that_can_be_stored_or_a_refusal(data, words):
    try:
        reading = read(data, words)
    except Refusal as refusal:
        assert str(refusal).encode()
        return
    assert reading.sheets
    json.dumps(reading.warnings, ensure_ascii=False).encode()  # raises on a lone surrogate
    for sheet in reading.sheets:
        assert all(n in words.levels_of(words.skills[key]) for key, n in sheet.skills.items())
        if words is VINGADOR:
            assert clean_sheet(Campaign(), sheet) == sheet


@pytest.mark.parametrize(
    "data",
    [
        b"a" * (limits.FILE_BYTES + 1),
        "a" * (limits.CHARACTERS + 1),
        "a\n" * (limits.ROWS + 1),
        "".join(f"Nome: A{number}\nFrieza 1\n" for number in range(limits.SHEETS + 1)),
    ],
    ids=["bytes", "characters", "lines", "sheets"],
)
def test_too_much_is_refused(data):
    assert isinstance(refusal_of(data), TooLarge)


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 Frieza 4", "copy the text"),
        (b"{\\rtf1 Frieza 4}", "copy the text"),
        (b"\xff\xfeF\x00r", "damaged"),
        ("Bom dia a todos", "No skill"),
        ("[" * 100_000, "nested too deeply"),
        ('{"name": "Ana",\n"skills": {"frieza": 4,}}', "Line 2, column"),
        ('{"name": "Ana",\n"skills": {"frieza": 4,\n"frieza": 5}}', "Line 3 (frieza)"),
        ('{"name": "Ana", "kept_rolls": [{"name": "Sorte"}]}', "not the kind of value"),
        ('{"name": "Ana", "skills": {"frieza": true}}', "“true”"),
        ('{"name": "\\u0000", "skills": {"frieza": 1}}', "not text"),
        ('{"version": 3, "sheets": []}', "version 3"),
        (f"Nome: {'a' * 81}\nFrieza 4", "at most 80"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_its_cause(data, named):
    assert named in str(refusal_of(data))


def test_reading_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(limits, "READING_SECONDS", -1)
    assert isinstance(refusal_of("Frieza 4"), TooLarge)
