"""A game from a file is played with all that the built-in ones have."""

import io
import json
import re
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import translation

from campaigns.games.files import STARTERS, shipped_file
from campaigns.games.sheets import Sheet
from campaigns.group.founding import found_campaign
from campaigns.lib.refusals import Invalid
from campaigns.live.tickets import Recipient
from campaigns.models import Campaign
from characters.points.corrections import undo_entry
from characters.points.evolution import Proposal, approve_purchase, propose_purchase
from characters.sheets.building import submit_sheet
from characters.sheets.ledger import banked
from characters.sheets.review import approve
from characters.sheets.vitality import max_hit_points
from characters.transfer.files import read_text
from characters.transfer.forum import as_bbcode
from characters.transfer.vocabulary import Vocabulary
from config.demo.campaign import make_demo
from rolls.archive.importing import import_campaign
from rolls.checks.terms import Terms
from rolls.combat.turns import roll_initiative
from rolls.display.feed import read_after
from rolls.display.storytelling import summary_of
from rolls.history.fairness import fairness
from rolls.history.statistics import Statistics
from rolls.log.gate import seen_or_404
from rolls.obstacles import obstacles, rulings
from rolls.obstacles.changing_game import change_game
from tests.cast import Api, make_cast, signed_in

SAMPLES = Path(__file__).parents[1] / "campaigns/games/samples"
FILES = {file.stem: file.read_text("utf-8") for file in sorted(SAMPLES.glob("*.toml"))}
ODDS = [json.loads(line) for line in (SAMPLES / "odds.jsonl").read_text().splitlines()]
GAMES = FILES | {key: shipped_file(key) for key in STARTERS}


def playing(name, **levels):
    cast = make_cast("mhanan", levels, {}, levels)
    change_game(by=cast.gm, game_file=GAMES.get(name, name))
    return cast


def told(member, entry):
    return summary_of(seen_or_404(member.viewer, member.campaign_id, entry["id"]))


def roll(cast, test, skill, difficulty, dice=None, **more):
    body = {"test": test, "skill": skill, "difficulty": difficulty, "dice": dice}
    answer = Api(cast.gm).post("rolls", body | {"character": str(cast.driver.id)} | more)
    assert answer.status_code == 201, answer.text
    return answer.json()


@pytest.mark.once
@pytest.mark.parametrize("name", sorted({case["game"] for case in ODDS}))
def test_the_api_gives_the_odds_of_the_campaigns_game(db, name):
    api = Api(playing(name).ana)
    for case in (case for case in ODDS if case["game"].removesuffix(".toml") == name):
        numbers = {k: case[k] for k in ("level", "difficulty", "agent", "reactor") if k in case}
        odds = api.get(f"odds/{case['test']}", **numbers).json()["odds"]
        assert {key: p for key, p in odds.items() if p != "0/1"} == case["odds"]
    assert api.get("odds/goal", level=1, difficulty=1).status_code == 404
    assert api.get(f"odds/{case['test']}", level=99, difficulty=1).status_code == 422


@pytest.mark.once
@pytest.mark.parametrize("name", GAMES)
def test_every_page_opens_and_the_export_plays_elsewhere(db, name):
    demo = make_demo("", 20, GAMES[name])
    campaign, hero = demo.campaign, demo.players[0].character
    gm = campaign.members.get(user=demo.gm.user)
    skill = next(iter(campaign.game.skills))
    roll_initiative(by=gm, character_ids=[hero.id])
    pages = ["table:table", "table:rules", "history:log", "history:statistics", "debrief:latest"]
    pages += ["characters:list", "characters:new", "characters:house_rules", "table:ask"]
    urls = [reverse(page, args=[campaign.id]) for page in pages]
    sheets = ("characters:sheet", "characters:record", "transfer:print", "transfer:export")
    urls += [reverse(page, args=[campaign.id, hero.id]) for page in sheets]
    urls.append(f"{reverse('table:roll', args=[campaign.id])}?character={hero.id}&skill={skill}")
    client = signed_in(gm)
    for url in urls:
        assert client.get(url, follow=True).status_code == 200, url
    assert signed_in(hero.player).get(urls[0]).status_code == 200
    assert Statistics(gm).fairness.dice >= 20

    export = Api(gm).get("export").getvalue()
    before = Api(gm).get("rolls").json()["items"]
    campaign.delete()
    seat = import_campaign(user=demo.gm.user, file=io.BytesIO(export))
    assert Api(seat).get("rolls").json()["items"] == before
    body = {"test": seat.campaign.rules.solo.key, "skill": skill, "character": str(hero.id)}
    body["difficulty"] = seat.campaign.rules.middling_difficulty
    assert Api(seat).post("rolls", body).status_code == 201


def test_levels_are_bought_at_the_games_prices(db):
    cast = playing("vinte-lados")
    with pytest.raises(Invalid, match="spends 18 points, and the budget is 14"):
        submit_sheet(by=cast.ana, sheet=Sheet("Ari", skills={"vigor": 5, "forca": 5}))
    hero = submit_sheet(by=cast.ana, sheet=Sheet("Ari", skills={"vigor": 4}))
    hero = approve(by=cast.gm, character_id=hero.id)
    assert (banked(hero), max_hit_points(hero)) == (8, 16)
    purchase = propose_purchase(
        by=cast.ana, character_id=hero.id, proposal=Proposal("vigor", 5, "Ran.")
    )
    approve_purchase(by=cast.gm, purchase_id=purchase.id)
    assert (banked(hero), hero.level("vigor")) == (5, 5)
    undo_entry(by=cast.gm, entry_id=hero.ledger.last().id)
    assert (banked(hero), hero.level("vigor")) == (8, 4)


def test_a_skill_left_alone_stays_at_the_lowest_level(db):
    cast = playing("abaixo")
    hero = submit_sheet(by=cast.ana, sheet=Sheet("Ari", skills={"primeiros socorros": 12}))
    hero = approve(by=cast.gm, character_id=hero.id)
    assert (banked(hero), hero.level("vigor"), max_hit_points(hero)) == (14, 8, 8)
    purchase = propose_purchase(
        by=cast.ana, character_id=hero.id, proposal=Proposal("vigor", 10, "Ran.")
    )
    approve_purchase(by=cast.gm, purchase_id=purchase.id)
    assert (banked(hero), sum(line.levels for line in hero.ledger.filter(skill="vigor"))) == (
        12,
        10,
    )


@pytest.mark.once
@pytest.mark.parametrize("name", ["abaixo", "vinte-lados"])
def test_a_sheet_comes_back_from_a_forum_post(db, name):
    campaign = playing(name).campaign
    sheet = Sheet("Ari", skills={"vigor": campaign.rules.sheet.start + 4})
    vocabulary = Vocabulary(campaign)
    reading = read_text(as_bbcode(sheet, vocabulary), vocabulary)
    assert (reading.sheets, reading.warnings) == ([sheet], [])


@pytest.mark.once
def test_a_wide_range_of_difficulties_is_offered_in_round_numbers():
    rules = Campaign(ruleset="file", game_file=GAMES["vinte-lados"]).rules
    assert rules.offered_difficulties == [5, 10, 15, 20, 25, 30]
    assert rules.has_other_difficulties


def test_a_pool_is_thrown_with_physical_dice_and_the_gm_rules_on_it(db):
    skill = next(iter(playing_skills("punhado")))
    cast = playing("punhado", **{skill: 3})
    entry = roll(cast, "parada", skill, 2, [[10, 6, 2]])
    assert (entry["test"], entry["sides"][0]["total"], "frozen" in entry) == ("parada", 2, False)
    assert told(cast.ana, entry).tone == "good"
    assert "Counts the dice showing 6 or more." in told(cast.ana, entry).lines
    worst = cast.campaign.rules.solo.outcomes[-1]
    rulings.overrule(by=cast.gm, entry_id=entry["id"], outcome=worst)
    assert told(cast.ana, entry).icon == "burst"
    typed = {"test": "parada", "skill": skill, "difficulty": 2, "character": cast.driver.id}
    url = reverse("table:roll", args=[cast.campaign.id])
    assert "each die of 3d10" in signed_in(cast.gm).post(url, typed | {"dice": "10 6"}).text
    assert signed_in(cast.gm).post(url, typed | {"dice": "10 6 10"}).status_code == 302


def playing_skills(name):
    return Campaign(ruleset="file", game_file=GAMES[name]).game.skills


def test_a_concealed_pool_does_not_show_its_size(db):
    cast = playing("pool", potencia=7)
    against = {"reactor": {"character": str(cast.sentry.id)}}
    entry = roll(cast, "contest", "potencia", None, **against)
    (seen,) = Api(cast.bia).get("rolls").json()["items"]
    assert len(entry["sides"][1]["dice"]) == 7
    assert seen["sides"][1].keys() <= {"character", "name", "npc", "skill"}


def test_a_roll_arrives_live_in_the_games_words(db):
    game = GAMES["abaixo"].replace("[sheet]", '[words]\ngm = "Keeper"\n[sheet]')
    cast = playing(game.replace('other = "difficulty"', 'other = "1d4 + difficulty"'), vigor=12)
    roll(cast, "teste", "vigor", 1)
    reader = Recipient(cast.ana.viewer, "html", "en", "UTC")
    assert b"<b>Keeper</b>" in read_after(cast.campaign.id, 0, [reader]).frames[reader]


def test_a_test_may_be_called_like_a_kind_of_entry(db):
    cast = playing(GAMES["abaixo"].replace("tests.teste", "tests.void"), vigor=12)
    entry = roll(cast, "void", "vigor", 1, [[4, 4, 3]])
    assert (entry["test"], entry["outcome"], entry["void"]) == ("void", "sucesso", False)


def test_a_change_of_game_leaves_the_past_as_it_was(db):
    cast = playing("abaixo", labia=12)
    entry = roll(cast, "teste", "labia", 0, [[1, 1, 1]])
    obstacles.prepare(
        by=cast.gm, name="Gate", terms=Terms(test="teste", skill="labia", difficulty=1)
    )
    story = told(cast.ana, entry)
    assert change_game(by=cast.gm, ruleset="vingador") == ["Gate"]
    assert (told(cast.ana, entry), story.verdict) == (story, "Sucesso decisivo")
    rulings.overrule(by=cast.gm, entry_id=entry["id"], outcome="falha")
    assert told(cast.ana, entry).verdict == "Falha"
    assert roll(cast, "goal", "labia", 3)["sides"][0]["level"] == 12
    assert (cast.campaign.budget, cast.campaign.cap) == (32, 10)
    assert (
        signed_in(cast.gm).get(reverse("table:table", args=[cast.campaign.id])).status_code == 200
    )


@pytest.mark.once
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("award = 2", "award = ", "at line 7: this is not TOML"),
        ("award = 2", "awrad = 2", "“sheet.awrad”: a game has no such key"),
        ('own = "3d6"', 'own = "3d6 + luck"', "“tests.teste.own”: at position 7, “luck” is not"),
        ("tests.teste", "tests.free", "Quartel uses “free” itself"),
        ("tests.teste", f"tests.{'t' * 21}", "at most 20 characters"),
    ],
)
def test_a_bad_file_is_refused_with_its_key_or_line(cast, old, new, said):
    bad = {"user": cast.gm.user, "name": "X", "game_file": GAMES["abaixo"].replace(old, new)}
    with pytest.raises(Invalid, match=re.escape(said)):
        found_campaign(**bad)
    with translation.override("pt-br"), pytest.raises(Invalid, match="No arquivo do jogo"):
        found_campaign(**bad)


@pytest.mark.once
def test_a_new_campaign_may_take_a_starting_game(cast):
    client, url = signed_in(cast.gm), reverse("campaigns:new")
    assert "A Fistful" in client.get(url).text
    client.post(url, {"name": "Heist", "ruleset": "pool", "own_skills": ["tiro"]})
    made = Campaign.objects.get(name="Heist")
    assert (made.game_file, made.budget, made.cap, made.own_skills) == (GAMES["pool"], 20, 8, [])


@pytest.mark.once
def test_the_demo_names_a_file_that_it_cannot_read(db):
    with pytest.raises(CommandError, match=r"nowhere\.toml"):
        call_command("demo", ruleset="nowhere.toml")


def test_a_d20_is_judged_by_its_own_degrees_of_freedom():
    # The tables give 30.144 for 19 degrees of freedom at 5%, and this comes to 30.16.
    assert fairness([100 + n for n in (38, -38, 8, -8)] + [100] * 16).chance == pytest.approx(
        0.05, abs=0.001
    )


def test_no_code_asks_which_game_it_is():
    asks = re.compile(
        r"""["'](vingador|mhanan)["']|\.ruleset (==|!=|in) |\[[\w.]*ruleset\]|terms\.rule\b"""
    )
    # What lists the games, the demo's own stories, and the check of an import's columns.
    lists = {"files.py", "models.py", "troupes.py", "campaign.py", "importing.py"}
    found = [
        str(file)
        for folder in ("campaigns", "characters", "rolls", "config", "templates", "static")
        for file in (settings.BASE_DIR / folder).rglob("*")
        if file.suffix in (".py", ".html", ".jinja", ".js", ".css") and file.name not in lists
        if not {"migrations", "vendor"} & set(file.parts)
        if asks.search(file.read_text("utf-8"))
    ]
    assert found == []
