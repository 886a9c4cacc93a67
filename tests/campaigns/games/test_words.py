import re

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext, ngettext, pgettext

from campaigns.games.files import BUILT_IN, STARTERS, read_game, shipped_file, shipped_game
from campaigns.games.words import reword, words_of
from campaigns.models import Campaign
from tests.cast import make_cast, signed_in

pytestmark = pytest.mark.once

WORDS = """
[words]
squad = { pt = "Tripulação", en = "Crew" }
mission = { pt = "Golpe", en = "Operation" }
skill = { pt = "Talento", en = "Knack" }
gm = { pt = "Narradora", en = "Narrator" }
hit_points = { pt = "Feridas", en = "Wounds" }
rank = "<b>100%</b>"
"""
HEIST = shipped_file("pool").replace("[look]", WORDS + "[look]")


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [
        ("pt-br", "Esta missão já foi encerrada.", "Este golpe já foi encerrado."),
        ("pt-br", "Missões preparadas", "Golpes preparados"),
        ("pt-br", "Bloqueado para todo o esquadrão", "Bloqueado para toda a tripulação"),
        ("pt-br", "Enviar ao Mestre", "Enviar à Narradora"),
        ("pt-br", "Toque numa habilidade.", "Toque num talento."),
        ("pt-br", "Antes da primeira missão", "Antes do primeiro golpe"),
        ("pt-br", "Deixar os PV ocultos", "Deixar as feridas ocultas"),
        ("pt-br", "Uma ficha do Quartel, no quartel.", "Uma ficha do Quartel, na base."),
        ("en", "Start a mission. A skill helps.", "Start an operation. A knack helps."),
        ("en", "%(skill)s is a skill of the GM's", "%(skill)s is a knack of the Narrator's"),
        ("en", "Rank", "‹b›100％‹/b›"),
        ("en", "Permission", "Permission"),
    ],
)
def test_articles_and_adjectives_agree_with_the_games_words(language, written, said):
    assert reword(words_of(read_game(HEIST)), language, written) == said


def test_messages_are_written_in_the_words_of_vingador_negro():
    assert words_of(shipped_game("vingador")) == ()


@pytest.mark.parametrize("key", [*BUILT_IN, *STARTERS])
def test_every_shipped_game_passes_the_checks_of_an_uploaded_one(key):
    assert read_game(shipped_file(key)) == shipped_game(key)


def test_only_the_message_changes_and_only_inside_the_campaign():
    campaign, message = Campaign(ruleset="file", game_file=HEIST), "%(name)s joins the mission."
    with campaign.in_its_words():
        assert gettext(message) % {"name": "Mission"} == "Mission joins the operation."
        assert ngettext("a skill", "skills", 2) == "knacks"
        assert pgettext("tab", "Squad") == "Crew"
        with translation.override("pt-br"):
            assert gettext("Start a mission first.") == "Inicie um golpe primeiro."
    assert gettext("Squad") == "Squad"


def test_a_sorceress_does_not_enlist(db):
    cast = make_cast("mhanan", {"fr": 1}, {"int": 3}, {"fr": 2})
    client = signed_in(cast.ana, accept_language="pt-br")
    page = client.get(reverse("characters:new", args=[cast.campaign.id]), follow=True).text
    assert "Criação de personagem" in page
    assert "Aventuras" in page
    assert not any(word in page for word in ("Alistamento", "Patente", "squadrão", "Missões"))


def test_a_company_of_mhanan_meets_no_words_of_war(db):
    cast = make_cast("mhanan", {}, {}, {})
    browser, hero = signed_in(cast.gm, accept_language="pt-BR"), f"sheets/{cast.driver.id}/"
    for page in ("", "rules/", "sheets/", "sheets/import/", hero):
        text = browser.get(f"/c/{cast.campaign.id}/{page}", follow=True)
        assert text.status_code == 200
        assert not re.search("(?i)esquadrão|nome de guerra|granada", text.text), page
