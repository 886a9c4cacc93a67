import pytest

from characters.points.missions import start_mission
from rolls.combat import wounds
from rolls.history.chapters import Beat, in_chapters
from rolls.history.chronicle import chronicle_of
from rolls.history.recap import Recap
from rolls.log.places import in_scene
from tests.rolls.combat import skirmish
from tests.rolls.history.saga import rolled, visit
from tests.rolls.story.telling import say, scene_for


@pytest.mark.parametrize(
    ("played", "told"),
    [
        # A capital is a scene, and a small letter is who acts there. M and R have a cast.
        ("C Ma Rb Ma Rb C Ca", "C:1 M:2,4 R:3,5 C:6,7"),
        ("Ca Ma Cb Ma Cb Ca", "C:1,3 M:2,4 C:5,6"),
        ("C M C", "C:1 M:2 C:3"),
        ("Ma Rb Ma Ma", "M:1,3,4 R:2"),
        ("Ma Rb Ma Rb M Mb Ma", "M:1,3 R:2,4 M:5,6,7"),
        ("Ca Ma Ca Ma Ca", "C:1 M:2 C:3 M:4 C:5"),
        ("Ca Db Ca Db Ca", "C:1,3,5 D:2,4"),
        ("C D D C", "C:1 D:2,3 C:4"),
        ("-a Ma -b Ma - -a", "-:1,3 M:2,4 -:5,6"),
        ("C Ma -a Ma - C", "C:1 M:2,3,4 C:5,6"),
    ],
)
def test_the_story_is_told_in_its_own_time(played, told):
    beats = [
        Beat(position, None if each[0] == "-" else each[0], each[1:])
        for position, each in enumerate(played.split(), 1)
    ]
    chapters = in_chapters(beats, apart={"M", "R"})
    assert told.split() == [
        f"{each.scene_id or '-'}:{','.join(map(str, each.positions))}" for each in chapters
    ]


def test_the_reunion_follows_the_mill_and_only_those_who_know_of_it_see_the_cut(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    camp = scene_for(cast, name="Camp")
    say(cast.gm, "You part.", scene=camp)
    mill = scene_for(cast, cast.driver, name="Mill")
    say(cast.ana, "I climb.", cast.driver, mill)
    say(cast.bia, "I wait.", cast.scout, camp)
    say(cast.ana, "I come down.", cast.driver, mill)
    say(cast.gm, "You meet again.", scene=camp)

    def chapters(seat):
        book = chronicle_of(seat, mission).chapters
        return [(each.scene.name, [said.text for said in each.paragraphs]) for each in book]

    assert chapters(cast.ana) == [
        ("Camp", ["You part.", "I wait."]),
        ("Mill", ["I climb.", "I come down."]),
        ("Camp", ["You meet again."]),
    ]
    assert chapters(cast.bia) == [("Camp", ["You part.", "I wait.", "You meet again."])]
    assert [each.name for each in Recap(cast.ana, mission, None).events] == ["Camp", "Mill", "Camp"]
    assert [each.name for each in Recap(cast.bia, mission, None).events] == ["Camp"]


def test_a_rolls_note_and_a_wounds_cause_are_remembered(cast):
    skirmish.borrow(cast)
    mission = start_mission(by=cast.gm, name="Ponte")
    rolled(cast.ana, cast.driver, note="Over the wall")
    wounds.hurt(by=cast.gm, character_id=cast.driver.id, amount="1d2 shrapnel", note="A mine")

    chronicle, recap = (
        visit(cast, cast.bia, page, mission.id).text for page in ("chronicle", "recap")
    )

    assert [word for word in ("Over the wall", "shrapnel", "A mine") if word not in chronicle] == []
    assert [word for word in ("shrapnel", "A mine") if word not in recap] == []


def test_two_fights_at_once_are_two_in_the_recap(cast):
    skirmish.borrow(cast)
    mission = start_mission(by=cast.gm, name="Ponte")
    places = {each: scene_for(cast, each, name=each.name) for each in (cast.driver, cast.scout)}
    for character, scene in [*places.items()] * 2:
        with in_scene(cast.gm, scene.id):
            skirmish.hurt(cast, character, 1)

    assert [each.in_words or each.name for each in Recap(cast.gm, mission, None).events] == [
        words for each in places for words in (each.name, f"Damage taken: {each.name} (2).")
    ]
