"""A mission played by post, and then remembered: its recap, its chronicle, and search."""

import re
from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from campaigns import missions
from campaigns.notebook import pages
from characters.points.missions import close_mission, start_mission
from rolls.combat import attacks, dying, turns
from rolls.history import chronicle
from rolls.models import EntryText
from rolls.obstacles import obstacles, rulings
from rolls.obstacles.obstacles import advance_round
from rolls.obstacles.requests import Asking
from rolls.story import posts, scenes
from rolls.story.posts import Draft
from tests.campaigns.notebook.test_pages import written
from tests.cast import signed_in
from tests.characters.story import url
from tests.pictures.samples import stored
from tests.rolls.combat import skirmish
from tests.rolls.history.saga import exported, found, ids, rolled, visit
from tests.rolls.history.test_forum import copied
from tests.rolls.play import HIGH, LOW, ask_at, dice, marsh


def say(by, text, scene=None, character=None, **more):
    places = {"scene_id": scene and scene.id, "character_id": character and character.id}
    return posts.write_post(by=by, draft=Draft(text=text, **places, **more))


@pytest.fixture
def week(cast):
    gm, ana, bia = cast.gm, cast.ana, cast.bia
    mission = missions.prepare(by=gm, name="Ponte", briefing="Take the **bridge** by dawn.")
    start_mission(by=gm, mission_id=mission.id)
    road = scenes.make_scene(by=gm, name="The road")
    cellar = scenes.make_scene(by=gm, name="The cellar", character_ids=[cast.driver.id])
    say(gm, "Fog *covers* the road.", road)
    say(gm, "A radio hums downstairs.", cellar)
    say(bia, "- Who goes there?", road, cast.scout)
    say(ana, "I pocket the codebook.", cellar, cast.driver)
    say(bia, "Pizza is here!", road)
    say(ana, "I mistrust him.", road, cast.driver, to=[])
    posts.withdraw_post(by=bia, post_id=say(bia, "A blunder.", road, cast.scout).id)
    ford = obstacles.prepare(by=gm, name="The ford", terms=marsh())
    obstacles.reveal(by=gm, obstacle_id=ford.id)
    ask_at(cast, ford, cast.driver, roll_now=True, dice=[HIGH, LOW])
    rulings.void(by=gm, entry_id=rolled(ana, cast.driver, skill="medicina").id)
    say(gm, "The fog lifts.", road)
    skirmish.fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    for throws in ([HIGH, LOW], [LOW, HIGH]):
        asking = Asking(character_ids=[cast.scout.id], roll_now=True, dice=throws)
        attacks.attack(by=gm, target_id=cast.sentry.id, terms=marsh(), asking=asking)
        advance_round(by=gm)
    skirmish.hurt(cast, cast.sentry, 4)
    skirmish.hurt(cast, cast.scout, 16)
    dying.confirm_death(by=gm, character_id=cast.scout.id)
    turns.end_fight(by=gm)
    closing = url(cast, "characters:close_mission", mission.id)
    signed_in(gm).post(closing, {"epilogue": "The river *ran* on."})
    return SimpleNamespace(mission=mission, road=road)


def words_of(answer):
    assert answer.status_code == 200
    return " ".join(strip_tags(answer.text[answer.text.index("<article") :]).split())


def in_order(text, *passages):
    return re.search(".*".join(map(re.escape, passages)), text, re.S)


def test_the_recap_tells_a_mission_from_its_briefing_to_its_epilogue(cast, week):
    page = visit(cast, cast.bia, "recap", week.mission.id)
    told = words_of(page).partition("Statistics")[2]

    assert in_order(
        told,
        *("Take the bridge by dawn.", "The road With Tião.", "Fog covers the road."),
        *("The fog lifts.", "The ford", "A fight Tião against Sentinela; 3 rounds."),
        "Attacks that hit: 1 of 2. Damage taken: Tião (16), Sentinela (4). Tião died.",
        *("The fallen Tião", "Epilogue The river ran on."),
    ), told
    assert "cellar" not in page.text


def test_the_gms_recap_marks_a_split_party_and_copies_without_it(cast, week):
    page = visit(cast, cast.gm, "recap", week.mission.id)
    forum = dict(page.context["posts"])["BBCode"]

    assert "The cellar The table does not know of this" in words_of(page)
    assert "The road With Tião." in words_of(page)
    assert "The road The table does not know all of this With Conceição." in words_of(page)
    assert in_order(forum, "[b]bridge[/b]", "[quote]Fog covers", "A fight", "[i]ran[/i]")
    assert "cellar" not in forum and "radio" not in forum


def test_shots_with_no_initiative_are_a_fight_and_a_later_fall_is_not(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    asking = Asking(character_ids=[cast.scout.id], roll_now=True, dice=[HIGH, LOW])
    attacks.attack(by=cast.gm, target_id=cast.sentry.id, terms=marsh(), asking=asking)
    skirmish.hurt(cast, cast.sentry, 2)
    for _round in range(2):
        advance_round(by=cast.gm)
    skirmish.hurt(cast, cast.driver, 1)

    events = visit(cast, cast.ana, "recap", mission.id).context["recap"].events

    assert [event.name for event in events] == ["A fight", "Casualties"]


def test_the_chronicle_gives_each_scene_a_chapter_in_the_readers_own_view(cast, week):
    anas, bias = (
        words_of(visit(cast, seat, "chronicle", week.mission.id)) for seat in (cast.ana, cast.bia)
    )

    assert in_order(
        anas,
        *("Take the bridge", "The road Fog covers the road. Tião — Who goes there?"),
        *("The cellar", "A radio hums", "Conceição I pocket", "The road"),
        *("in a whisper to the GM I mistrust him.", "The ford", "Success", "The fog lifts."),
        *("Initiative", "Tião has fallen"),
        *("The fallen Tião", "The river ran on."),
    ), anas
    assert not [word for word in ("Pizza", "blunder", "withdr", "Medicine") if word in anas]
    assert not [word for word in ("cellar", "codebook", "mistrust") if word in bias]
    assert "The ford" not in visit(cast, cast.ana, "chronicle", week.mission.id, dice="no").text


def test_a_map_posted_with_no_words_is_in_the_chronicle(cast):
    mission, picture = start_mission(by=cast.gm, name="Ponte"), stored(cast.gm)
    say(cast.gm, "", picture_ids=[picture.id])

    page = visit(cast, cast.ana, "chronicle", mission.id).text

    assert picture.url in page and 'class="throw' not in page


def test_a_long_chronicle_comes_in_parts_that_lose_and_repeat_nothing(cast, week, monkeypatch):
    def paragraphs(book):
        return [each.id for chapter in book.chapters for each in chapter.paragraphs]

    whole = paragraphs(chronicle.chronicle_of(cast.ana, week.mission))
    monkeypatch.setattr(chronicle, "PART_ENTRIES", 4)
    read, start = [], ""
    while start is not None:
        page = visit(cast, cast.ana, "chronicle", week.mission.id, **{"from": start})
        read, start = read + paragraphs(page.context["book"]), page.context["book"].next
        assert ("The river" in page.text) == (start is None)

    assert read == whole and len(whole) > 8


def test_the_epilogue_can_be_mended_but_not_over_another_gms(cast, week):
    gm, address = signed_in(cast.gm), url(cast, "history:epilogue", week.mission.id)
    opened = {"base": "The river *ran* on."}

    assert gm.post(address, opened | {"epilogue": "It froze."}).status_code == 302
    assert gm.post(address, opened | {"epilogue": "It dried."}).status_code == 409
    assert "It froze." in signed_in(cast.ana).get(url(cast, "debrief:latest")).text
    assert exported(cast.ana)["missions"][0]["epilogue"] == "It froze."


def test_an_epilogue_that_is_too_long_leaves_the_mission_open(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    closing = url(cast, "characters:close_mission", mission.id)

    assert signed_in(cast.gm).post(closing, {"epilogue": "a" * 10_001}).status_code == 422
    with pytest.raises(missions.Conflict):
        missions.write_epilogue(by=cast.gm, mission_id=mission.id, epilogue="Too soon.")
    close_mission(by=cast.gm, mission_id=mission.id)


def test_search_finds_what_a_post_says_now(cast):
    post = say(cast.ana, "A _NÉVOA_ cobre o pântano, 100% 🎲", character=cast.driver)
    say(cast.bia, "Que enevoado.")
    for words in ("nevoa", "pântano conceicao", "PANT cobre", "%", "🎲"):
        assert found(cast.bia, q=words) == ids(post), words
    assert found(cast.bia, q="nevoa", character=cast.scout.id) == []

    posts.edit_post(by=cast.ana, post_id=post.id, text="O sol cobre o pântano.")
    assert (found(cast.bia, q="nevoa"), found(cast.bia, q="sol")) == ([], ids(post))

    posts.withdraw_post(by=cast.ana, post_id=post.id)
    assert found(cast.gm, q="cobre") == found(cast.ana, q="sol") == []


@pytest.mark.parametrize("word", ["codebook", "mistrust", "cellar"])
def test_search_finds_a_whisper_or_a_split_party_only_for_those_in_it(cast, week, word):
    assert found(cast.ana, q=word) == found(cast.gm, q=word) != []
    assert found(cast.bia, q=word) == []


def test_search_finds_briefings_epilogues_and_the_notebook(cast, week):
    written(cast.ana, "O barqueiro", "Blá. " * 50 + "Knows the **river** well.")
    written(cast.gm, "O espião", "Waits at the river.", is_shown=False)
    removed = written(cast.ana, "River")
    pages.set_removed(by=cast.ana, page_id=removed.id, is_removed=True)
    missions.prepare(by=cast.gm, name="Next", briefing="Cross the river.")

    def finds(seat, words):
        return {each.title: each for each in visit(cast, seat, "log", q=words).context["finds"]}

    assert list(finds(cast.bia, "dawn bridge")) == ["Ponte"]
    assert list(finds(cast.bia, "river")) == ["O barqueiro", "Ponte"]
    assert re.fullmatch(r"….{50,70} river well\.", finds(cast.bia, "river")["O barqueiro"].excerpt)
    marked = [title for title, find in finds(cast.gm, "river").items() if find.is_the_gms]
    assert marked == ["O espião", "Next"]


def test_a_permalink_does_not_vouch_for_a_post_whose_text_was_edited_in_the_database(cast):
    post = say(cast.ana, "I run.")
    assert "outside Quartel" not in visit(cast, cast.bia, "entry", post.id).text
    salt = EntryText.objects.get().salt
    EntryText.objects.all().delete()
    EntryText.objects.create(entry=post, post=post, salt=salt, text="I stay.")

    assert "outside Quartel" in visit(cast, cast.bia, "entry", post.id).text


def test_a_post_copies_to_a_forum_as_it_now_reads_and_its_round_with_its_roll(cast):
    with dice([3]):
        post = say(cast.ana, "Erro [[1d6]]", character=cast.driver)
    posts.edit_post(by=cast.ana, post_id=post.id, text="**Fogo!** [img]x[/img]\n\n- Corram.")
    say(cast.ana, "Segredo", character=cast.driver, to=[])

    text = copied(cast, cast.bia, "entry", post.id).replace("\u2060", "·")
    whole = copied(cast, cast.gm, "round")

    assert text.startswith("[b]Conceição[/b]\n[b]Fogo![/b] [·img]x[·/img]\n\n- Corram.\n[url=")
    assert in_order(whole, "Fogo!", "(1d6): 3")
    assert not [word for word in ("Segredo", "Erro", "edited") if word in whole]
