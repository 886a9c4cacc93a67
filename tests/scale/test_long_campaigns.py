"""What must cost no more after months of play than it did in the first week."""

import pytest

from rolls.archive.exporting import export
from rolls.history.index.indexing import catch_up
from rolls.story import scenes
from tests.cast import signed_in
from tests.pictures.samples import stored
from tests.rolls.history.saga import found, ids
from tests.rolls.history.test_memory import say
from tests.scale.work import queries_in, steps_in


def post_pictures(cast, count):
    for _ in range(count):
        say(cast.gm, "The map.", picture_ids=[stored(cast.gm).id])


def chat(cast, count):
    for _ in range(count):
        say(cast.gm, "A chuva abafa os passos.")
    catch_up(cast.campaign.id)


@pytest.mark.sqlite
def test_a_players_export_of_four_times_the_pictures_is_four_times_the_work(cast):
    post_pictures(cast, 10)
    few = steps_in(lambda: list(export(cast.ana)))
    post_pictures(cast, 30)

    assert steps_in(lambda: list(export(cast.ana))) < 4.5 * few


@pytest.mark.sqlite
def test_a_picture_opens_with_the_same_work_in_a_long_story(cast):
    picture, browser = stored(cast.gm), signed_in(cast.ana)
    say(cast.gm, "The map.", picture_ids=[picture.id])
    assert browser.get(picture.url).status_code == 200
    short = steps_in(lambda: browser.get(picture.url))
    chat(cast, 100)

    assert steps_in(lambda: browser.get(picture.url)) < 1.2 * short


@pytest.mark.sqlite
def test_a_search_is_the_same_work_in_a_long_story(cast):
    post = say(cast.ana, "A zarabatana some na chuva.")

    def search():
        assert found(cast.bia, q="a chuva zarabatana") == ids(post)

    chat(cast, 5)
    search()
    short = steps_in(search)
    chat(cast, 100)

    assert steps_in(search) < 1.2 * short


def test_a_search_for_five_words_makes_the_queries_of_one(cast):
    say(cast.ana, "Um de cada vez na ponte.")
    assert found(cast.bia, q="ponte")

    one = queries_in(lambda: found(cast.bia, q="ponte"))

    assert queries_in(lambda: found(cast.bia, q="um de cada vez ponte")) == one


def test_home_makes_the_same_queries_for_whispers_in_one_scene_and_in_five(cast):
    browser = signed_in(cast.ana)

    def whisper():
        scene = scenes.make_scene(by=cast.gm, name="The cellar")
        return say(cast.gm, "Run.", scene, to=[cast.driver.id])

    whispers = [whisper()]
    browser.get("/")
    one = queries_in(lambda: browser.get("/"))
    whispers += [whisper() for _ in range(4)]
    browser.get("/")

    assert queries_in(lambda: browser.get("/")) == one
    home = browser.get("/").text
    assert all(f"?scene={each.scene_id}#entry-{each.id}" in home for each in whispers)
