"""A GM turns the game of three dice into one of a d100, in Portuguese."""

import pytest
from django.utils import translation
from django.utils.html import strip_tags

from campaigns.games.files import read_game, shipped_file, write_game
from campaigns.games.texts import Word
from campaigns.games.words import reword, words_of
from campaigns.models import Campaign
from rolls.obstacles import rulebook
from tests.cast import signed_in
from tests.rolls.game_form.test_game_form import made
from tests.rolls.game_form.test_whole_games import PORTUGUESE, refusal, row
from tests.rolls.test_any_game import playing, roll

pytestmark = pytest.mark.once

D100 = row("sheet", lowest="1", highest="100", start="20", costs="", points="") | row(
    "tests.0", own="1d100", other="nível"
)


@pytest.fixture
def gm(cast):
    return signed_in(cast.gm, hx_request="true")


def d100(gm, changes=()):
    return made(gm, "under", D100 | dict(changes), **PORTUGUESE)


def campaign_of(game):
    return Campaign(ruleset="file", game_file=write_game(game), cap=100)


def test_an_extreme_success_is_picked_from_the_list_or_written_in_portuguese(gm):
    picked = d100(gm, row("tests.0.outcomes.0", choice="within_part", number="5"))
    assert picked.tests[0].outcomes[0].when == "own.total <= other.total / 5"
    typed = "total <= nível / 5 e não natural == 100"
    written = d100(gm, row("tests.0.outcomes.0", choice="formula", when=typed))
    assert (written.tests[0].other, written.tests[0].outcomes[0].when) == ("nível", typed)


def test_a_refusal_quotes_what_was_typed(gm):
    words = refusal(gm, "under", D100 | {"tests.0.other": "nívell"}, **PORTUGUESE)
    assert "“nívell”" in words and "level" not in words


def test_the_criticals_and_their_outcomes_follow_the_dice(gm):
    test = d100(gm).tests[0]
    assert (test.criticals.best, test.criticals.worst) == (1, 100)
    assert [line.when for line in test.outcomes[:2]] == ["own.natural == 1", "own.natural == 100"]
    kept = made(gm, changes={"tests.0.own": "3d8kh2 + level"}).tests[0].criticals
    assert (kept.best, kept.worst) == (16, 2)
    stated = d100(gm, row("tests.0", noticed="stated", best="7", worst="66")).tests[0].criticals
    assert (stated.best, stated.worst) == (7, 66)


def test_dice_with_no_highest_sum_cannot_have_it_as_a_critical(gm):
    assert "no fixed least and most" in refusal(gm, "twenty", {"tests.0.own": "(level)d6"})


@pytest.mark.parametrize("language", ["en", "pt-br"])
def test_the_rules_page_names_the_new_dice(gm, language):
    game = d100(gm)
    with translation.override(language):
        how_to_play = rulebook.chapters(campaign_of(game))[0]
    text = " ".join([game.summary.in_language(language), *(p.text for p in how_to_play.passages)])
    assert text.count("1d100") == 2 and "3" not in text and "18" not in text


def test_a_page_made_from_the_tests_is_in_its_readers_language(gm):
    game = d100(gm, row("tests.0.outcomes.0", choice="formula", when="maior < 5 e total <= alvo"))
    check = rulebook.chapters(campaign_of(game.model_copy(update={"rules": ()})))[0]
    assert "1d100 against level" in check.passages[0].text
    assert check.passages[2].case == "your highest die < 5 and your total ≤ their total"


def test_the_odds_table_goes_from_the_lowest_level_to_the_highest(gm):
    *_test, rows = rulebook.odds_tables(campaign_of(d100(gm)))[0]
    assert [level for level, _chances in rows] == [1, *range(5, 101, 5)]


def test_rising_prices_are_one_formula(gm):
    game = d100(gm, {"sheet.points": "300", "sheet.costs": "1 + nível / 50"})
    assert [game.sheet.scale.step(level) for level in (21, 50, 100)] == [1, 2, 3]


def test_a_seventh_test_is_refused_as_one_too_many(gm):
    changes = {}
    for n in range(5):
        changes |= row(f"tests.n{n}", name=f"T{n}", own="1d6", other="3", against="character")
        changes |= row(f"tests.n{n}.outcomes.a", name="Vai", choice="otherwise", then="past")
    words = refusal(gm, "under", changes, **PORTUGUESE)
    assert "Testes: " in words and " 6" in words and "caracteres" not in words


@pytest.mark.parametrize(
    ("word", "written", "said"),
    [
        ("Saúde", "Pontos de vida", "Saúde"),
        ("Saúde", "PV %(now)s/%(most)s", "Saúde %(now)s/%(most)s"),
        ("Saúde", "Deixar os PV ocultos", "Deixar os pontos de saúde ocultos"),
        ("Vigor", "Perde 3 pontos de vida.", "Perde 3 pontos de vigor."),
        ("Feridas", "Deixar os PV ocultos", "Deixar as feridas ocultas"),
        ("Pontos de casco", "Os pontos de vida", "Os pontos de casco"),
    ],
)
def test_a_word_for_hit_points_is_never_made_plural(word, written, said):
    file = shipped_file("pool").replace("[look]", f'[words]\nhit_points = "{word}"\n[look]')
    assert reword(words_of(read_game(file)), "pt-br", written) == said


def test_a_team_is_feminine(gm):
    words = words_of(d100(gm, {"words.squad.name": "Equipe"}))
    assert reword(words, "pt-br", "Para todo o esquadrão") == "Para toda a equipe"
    feminine, masculine = "Trupe Gangue Legião Tribo Patentes", "Time Clã Dia Planeta Bando"
    assert all(Word.model_validate(word).is_feminine for word in feminine.split())
    assert not any(Word.model_validate(word).is_feminine for word in masculine.split())


@pytest.mark.parametrize(
    ("game", "reads"),
    [("under", "precisando de 20 ou menos"), ("tide", "precisando de 40 ou menos")],
)
def test_a_d100_roll_is_read_against_what_it_had_to_beat(gm, game, reads):
    file = write_game(d100(gm, {"tests.0.other": "dificuldade"})) if game == "under" else game
    cast = playing(file)
    skill = "reparar" if game == "tide" else "observacao"
    roll(cast, "check", skill, -20 if game == "tide" else 0, [[13]])
    page = signed_in(cast.ana, **PORTUGUESE).get(f"/c/{cast.campaign.id}/").text
    gist = page.split('class="gist-result">')[1].split("</summary>")[0]
    assert " ".join(strip_tags(gist).split()) == f"tira 13, {reads}, sucesso"
