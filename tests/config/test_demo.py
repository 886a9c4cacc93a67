"""The demo's story, as its first visitors meet it."""

import io
import json
import tomllib

import pytest
import tomli_w
from django.core.management import call_command
from django.utils import translation

from campaigns.games.files import shipped_file
from campaigns.games.texts import Text
from campaigns.models import Campaign
from campaigns.notebook.pages import pages_known_to
from config.demo import script, story
from config.demo.campaign import make_demo
from rolls.checks.state import figure_now
from rolls.notify.waiting import waits_for
from rolls.story.scenes import open_scene
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import battle, order
from tests.rolls.play import BEST, WORST, dice
from tests.rolls.story.telling import listed, say, texts
from tests.rolls.story.test_read_marks import stop_of

pytestmark = pytest.mark.once


def told(ruleset, language="en"):
    with translation.override(language):
        demo = make_demo(ruleset, rolls=3)
        story.tell_story(demo)
    return [demo.campaign.members.get(user=each.user) for each in (demo.gm, *demo.players)]


def command(monkeypatch, *arguments):
    monkeypatch.setattr("config.management.commands.demo.migrate_safely", lambda: None)
    printed = io.StringIO()
    call_command("demo", "--json", *arguments, stdout=printed)
    campaign = Campaign.objects.get(id=json.loads(printed.getvalue())["campaign"])
    return campaign.members.all()[:2]


@pytest.mark.parametrize(
    ("ruleset", "language", "question", "secret"),
    [
        ("vingador", "pt-br", "O que você faz?", "falhando num cilindro"),
        ("mhanan", "en", "what do you do?", "You hear your brother"),
        ("pool", "en", "What do you do?", "wet footprints"),
        ("embers", "pt-br", "O que você faz?", "a brasa no seu peito"),
        ("tide", "en", "what do you do?", "fresh ink"),
        ("dust", "en", "What do you do?", "jaguar tracks"),
    ],
)
def test_a_visitor_finds_a_story_that_waits_for_them(db, ruleset, language, question, secret):
    gm, visitor, other, *_ = told(ruleset, language)
    ahead = gm.campaign.scenes.get(status="prepared")
    scene = gm.campaign.scenes.get(status="open", has_cast=False)

    assert gm.campaign.mission.briefing
    assert any(text.endswith(question) for text in texts(visitor))
    assert secret in " ".join(texts(visitor))
    assert secret not in " ".join(texts(other))
    assert [scene["status"] for scene in listed(visitor, "scenes")] == ["open"]
    assert (
        signed_in(visitor).get(gm.campaign.pictures.earliest("created_at").url).status_code == 200
    )
    assert any(each["reply_to"] for each in listed(visitor, chat="true"))
    table = signed_in(gm).get(f"/c/{gm.campaign_id}/").text
    assert 'class="progress-clocks"' in table
    assert f"/scenes/{scene.id}/roll" in table
    assert pages_known_to(visitor).exists()
    assert visitor.characters.get().name in signed_in(visitor).get("/").text
    for seat in (gm, visitor):
        assert signed_in(seat).get(f"/c/{gm.campaign_id}/").status_code == 200

    say(visitor, "…", visitor.characters.get(), scene)
    assert listed(visitor, "obstacles") == []
    open_scene(by=gm, scene_id=ahead.id)
    assert len(listed(visitor, "obstacles")) == 2
    assert ahead.prepared_posts.exists()


def test_the_demo_opens_at_its_story_and_not_at_the_past_missions_rolls(db):
    gm, visitor, other, *_ = told("vingador")
    assert [stop_of(seat) for seat in (gm, other)] == [None, None]
    stop = gm.campaign.entries.get(id=stop_of(visitor))
    assert stop.mission_id == gm.campaign.mission.id


# The throws are Tião's listening, five initiatives, and then Amadeu's shot and Tião's.
@pytest.mark.parametrize(
    ("throws", "narration", "standing"),
    [
        (
            [BEST, WORST, *[WORST] * 3, BEST, BEST, BEST, WORST, BEST, BEST, WORST, (6, 6)],
            "The whistle drops",
            1,
        ),
        ([WORST, BEST, *[BEST] * 5, WORST, BEST, WORST, BEST], "The shot goes wide", 3),
        (
            [(2, 3, 4), (4, 4, 5), *[BEST] * 5, (4, 4, 4), (3, 3, 4), (2, 3, 4), (4, 4, 4)],
            "The shot goes wide",
            3,
        ),
    ],
    ids=["two fall", "both miss", "all tie"],
)
def test_however_the_dice_fall_the_fight_waits_for_the_visitor_alone(
    db, throws, narration, standing
):
    with translation.override("en"):
        demo = make_demo(rolls=0)
        with dice(*throws):
            story.tell_story(demo)
    gm, visitor = (demo.campaign.members.get(user=each.user) for each in (demo.gm, demo.players[0]))
    fight = battle(gm)

    assert narration in texts(visitor)[-1]
    assert (fight.by_sides, fight.round) == (True, 1)
    assert [each.character.name for each in fight.acting] == ["Conceição"]
    soldiers = [each for each in fight.order if each.character.name.startswith("Soldier")]
    assert sum(each.can_act for each in soldiers) == standing
    assert [item.kind for item in waits_for(gm) if item.kind != "news"] == ["move"]  # the crypt's


def test_the_visitor_knows_nothing_of_the_sniper_or_of_what_olga_hears_in_the_crypt(db):
    gm, visitor, _scout, olga, _sergeant = told("vingador")
    chapel = gm.campaign.scenes.get(name="The chapel")

    def placed(seat):
        return len(Api(seat).get(f"scenes/{chapel.id}/map").json()["positions"])

    assert (placed(gm), placed(visitor)) == (7, 6)
    assert set(order(gm)) - set(order(visitor)) == {"Sniper"}
    assert ["my father" in " ".join(texts(seat)) for seat in (olga, visitor)] == [True, False]


def test_the_horror_demo_has_cost_someone_sanity_and_the_doctor_nerve(db):
    *_others, doctor, healer = (seat.characters.first() for seat in told("tide"))

    assert figure_now(healer).pool("sanidade") == (86, 90)
    assert set(figure_now(healer).conditions) == {"insone", "sereno"}
    assert figure_now(doctor).pool("nervos") == (5, 6)


def test_the_gm_narrates_what_the_dice_said(db):
    gm, *_ = told("mhanan")
    (roll,) = (each for each in listed(gm, "rolls") if each.get("post"))

    assert ("Borba reads aloud" in " ".join(texts(gm))) == (roll["outcome"] == "success")


def test_in_a_game_of_contests_alone_the_roll_is_against_the_guide(db):
    game = tomllib.loads(shipped_file("pool"))
    game["tests"] = {key: test for key, test in game["tests"].items() if "difficulties" not in test}
    demo = make_demo("", 3, tomli_w.dumps(game))
    story.tell_story(demo)

    (roll,) = (each for each in listed(demo.campaign.members.first(), "rolls") if each.get("post"))
    assert [side["name"] for side in roll["sides"]] == ["Borba", "Zefa"]


def test_a_program_can_start_its_own_mission_and_ask_at_a_prepared_obstacle(db, monkeypatch):
    gm, player = command(monkeypatch)
    asked = {
        "obstacle": listed(gm, "obstacles")[0]["id"],
        "characters": [str(player.characters.get().id)],
    }

    assert texts(player)
    assert not battle(gm).order
    assert not gm.campaign.scenes.filter(has_cast=True).exists()
    assert Api(gm).post("missions", {"name": "Patrulha"}).status_code == 201
    assert Api(gm).post("requests", asked).status_code == 201


def test_a_number_of_rolls_is_the_whole_log(db, monkeypatch):
    gm, _player = command(monkeypatch, "--rolls", "5")

    assert gm.campaign.entries.count() == 5


@pytest.mark.parametrize("file", sorted(script.STORIES.iterdir()), ids=lambda file: file.stem)
def test_every_passage_is_in_both_languages(file):
    def passages(value):
        if isinstance(value, Text):
            yield value
        elif isinstance(value, script.Value | tuple):
            for part in value:
                yield from passages(part)

    sentences = [each for each in passages(script.read_script(file.stem)) if " " in each.pt]

    assert len(sentences) > 10
    assert [each.pt for each in sentences if each.pt == each.en] == []
