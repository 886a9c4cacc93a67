import re
from dataclasses import replace

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from campaigns.games.sheets import Sheet
from campaigns.models import Campaign
from characters.sheets.checking import clean_sheet
from characters.transfer.forum import as_bbcode
from characters.transfer.json_files import as_json
from characters.transfer.vocabulary import Vocabulary
from tests.characters.transfer.reading import only_sheet, read

OWN = ["Armas (pesadas)", "1º socorros", "Tiro", "Tiro 2", "Arte: pintura, [b]", "História"]
CAMPAIGNS = [
    Campaign(
        ruleset=ruleset,
        own_skills=[{"key": f"own{n}", "name": name, "group": group} for n, name in enumerate(OWN)],
    )
    for ruleset, group in (("vingador", "combat"), ("mhanan", "traits"))
]
TRAPS = st.sampled_from(
    [
        *("Frieza: 9", "Nome: Outro", "História", "Medicina;3", "[/quote]", "[b]", "<br>", "&amp;"),
        *("Ana", " e ", "Medicina", "3", "**", "```", "Ã§", "Total", "Idade: 3", "três"),
        *'\n\n ,;|()-:/"_\t\u2060\u00a0\u200b',
    ]
)


def texts(limit):
    return st.lists(TRAPS | st.text(max_size=3), max_size=6).map(
        lambda parts: re.sub("[\x00-\x08\x0b-\x1f\x7f]", "", "".join(parts))[:limit]
    )


@st.composite
def sheets(draw):
    campaign = draw(st.sampled_from(CAMPAIGNS))
    words = Vocabulary(campaign)
    keys = st.sampled_from(list(words.skills))
    levels = words.levels_of(next(iter(words.skills.values())))
    specialties = st.dictionaries(st.just("idioma"), st.lists(texts(30), max_size=3))
    sheet = Sheet(
        name=draw(texts(60)),
        rank=draw(texts(60)),
        nationality=draw(texts(60)),
        backstory=draw(texts(200)),
        equipment=draw(texts(200)),
        notes=draw(texts(200)),
        skills=draw(st.dictionaries(keys, st.sampled_from(levels), max_size=6)),
        justifications=draw(st.dictionaries(keys, texts(200), max_size=2)),
        citations=draw(st.dictionaries(keys, texts(200), max_size=2)),
        specialties=draw(specialties) if "idioma" in words.skills else {},
        fields=draw(st.dictionaries(st.just("idade"), texts(60))),
        hit_points=draw(st.none() | st.integers(1, 999)),
        movement=draw(st.integers(0, 999)),
        unspent=draw(st.integers(0, 9)),
    )
    return clean_sheet(campaign, sheet), words


@given(sheets())
def test_json_gives_the_same_sheet_back(case):
    sheet, words = case
    assert only_sheet(as_json(sheet, "vingador"), words) == sheet


@pytest.mark.parametrize("language", ["en", "pt-br"])
@given(sheets())
def test_bbcode_gives_the_same_sheet_back_without_its_private_notes(language, case):
    sheet, words = case
    with translation.override(language):
        post = as_bbcode(sheet, words)
    assert only_sheet(post, words) == replace(sheet, notes="")


@pytest.mark.parametrize("language", ["en", "pt-br"])
@pytest.mark.parametrize("campaign", CAMPAIGNS, ids=["vingador", "mhanan"])
def test_our_own_bbcode_raises_no_warning(campaign, language):
    words = Vocabulary(campaign)
    sheet = Sheet(name="Ana", skills=dict.fromkeys(words.skills, 1), backstory="Nasceu.")
    with translation.override(language):
        assert read(as_bbcode(sheet, words), words).warnings == []


def test_a_players_text_opens_no_tag_on_the_forum():
    text = "[img]x[/img]"
    sheet = Sheet(text, text, {"idioma": 1}, {"idioma": text}, {"idioma": [text]}, rank=text)
    assert not re.search(r"\[/?img", as_bbcode(sheet, Vocabulary(Campaign())))
