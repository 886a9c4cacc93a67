import pytest
from django.http import Http404

from campaigns import missions
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.slices import state_of
from characters.points.missions import close_mission, start_mission
from rolls.combat import props
from rolls.log.places import in_scene
from rolls.log.state import scenes_slice
from rolls.obstacles import obstacles, rulings
from rolls.obstacles.board import board_of
from rolls.story import pieces, prepared_posts, scenes
from tests.cast import Api
from tests.rolls.combat import skirmish
from tests.rolls.history.saga import found
from tests.rolls.play import HIGH, LOW, ask, ask_at, log_of, marsh, sneaking_past, try_it
from tests.rolls.story.telling import drawn, listed, recruit, say, scene_for, texts
from tests.seeing import obstacle_cards

GOAL = {"test": "goal", "skill": "atencao", "difficulty": 2}


def names(member, path):
    return [each["name"] for each in listed(member, path)]


def statuses(member):
    return {scene["name"]: scene["status"] for scene in listed(member, "scenes")}


def test_opening_a_prepared_scene_brings_its_things_in_and_closing_clears_them_away(cast):
    gm = cast.gm
    skirmish.borrow(cast)
    gate = scene_for(cast, name="The gate", notes="They are asleep.", prepared=True)
    ready = {"by": gm, "scene_id": gate.id}
    pieces.add_npcs(**ready, name="Guarda", levels={"atencao": 3}, count=6, notes="Drunk")
    pieces.add_npcs(**ready, name="Sniper", levels={}, stays_hidden=True)
    wall = obstacles.prepare(by=gm, name="The wall", terms=marsh())
    pieces.add_piece(**ready, obstacle_id=wall.id)
    door = props.make_prop(by=gm, design=props.Design(name="Door", dno=9), hidden=True)
    pieces.add_piece(**ready, prop_id=door.id)
    opening = prepared_posts.prepare_post(**ready, text="O portão.")

    def in_view():
        objects = cast.campaign.props.filter(hidden=False).values_list("name", flat=True)
        return [*names(cast.ana, "npcs")[1:], *names(cast.ana, "obstacles"), *objects]

    assert (
        in_view(),
        statuses(cast.ana),
        len(state_of(cast.campaign.id)[scenes_slice].off_stage),
    ) == ([], {}, 9)
    with pytest.raises(Conflict, match="Open it first"):
        prepared_posts.release(by=gm, prepared_id=opening.id)
    with pytest.raises(Conflict, match="Open it first"):
        ask_at(cast, wall, cast.driver)

    scenes.open_scene(**ready)
    prepared_posts.release(by=gm, prepared_id=opening.id)
    with pytest.raises(Http404):
        prepared_posts.release(by=gm, prepared_id=opening.id)
    ask_at(cast, wall, cast.driver)
    everything = [*(f"Guarda {n}" for n in range(1, 7)), "The wall", "Door"]
    assert (in_view(), texts(cast.ana, scene=gate.id)) == (everything, ["O portão."])
    assert "asleep" not in str(listed(cast.ana, "scenes")) + str(listed(cast.ana, "npcs"))
    assert listed(gm, "npcs")[1]["notes"] == "Drunk"

    scenes.close_scene(**ready)
    assert in_view() == listed(cast.ana, "requests") == names(gm, "obstacles") == []
    with pytest.raises(Conflict, match="closed"):
        say(cast.ana, scene=gate)
    scenes.open_scene(**ready)
    assert in_view() == everything


def test_an_npc_in_two_open_scenes_stays_until_both_close(cast):
    both = [scene_for(cast, name=name) for name in "AB"]
    for scene in both:
        pieces.add_piece(by=cast.gm, scene_id=scene.id, npc_id=cast.sentry.id)
    for scene, left in zip(both, (["Sentinela"], []), strict=True):
        scenes.close_scene(by=cast.gm, scene_id=scene.id)
        assert names(cast.ana, "npcs") == left


def test_a_cast_of_three_shares_its_posts_rolls_requests_and_obstacles(cast):
    (caio, cook), (davi, medic) = recruit(cast, "caio"), recruit(cast, "davi")
    cellar = scene_for(cast, cast.driver, cook, medic)
    there = {"scene": str(cellar.id)}
    (guard,) = pieces.add_npcs(by=cast.gm, scene_id=cellar.id, name="Guarda", levels={})
    say(cast.gm, "Alto!", guard, cellar)
    Api(caio).post("rolls", GOAL | there | {"character": str(cook.id)})
    asking = GOAL | there | {"characters": [str(cast.driver.id)], "name": "The lock"}
    request = Api(cast.gm).post("requests", asking).json()["id"]
    assert Api(cast.ana).post("rolls", {"request": request}).json()["scene"] == str(cellar.id)

    assert [seen.kind for seen in log_of(davi)] == ["post", "goal", "goal"]
    assert listed(davi)[0]["name"] == "Guarda"
    assert [row.character.id for row in obstacle_cards(davi)[0].rows] == [medic.id, cast.driver.id]
    for outsider in (cast.bia, cast.spectator):
        assert log_of(outsider) == names(outsider, "obstacles") == names(outsider, "scenes") == []
        assert Api(outsider).get("posts", **there).status_code == 404
    assert Api(cast.bia).post("posts", {"text": "Oi"} | there).status_code == 404


@pytest.mark.parametrize(("stays_hidden", "name"), [(False, "Guarda"), (True, "Someone")])
def test_a_cast_rolls_against_its_scenes_npc_by_name_and_nowhere_else(cast, stays_hidden, name):
    cellar = scene_for(cast, cast.driver)
    (guard,) = pieces.add_npcs(
        by=cast.gm, scene_id=cellar.id, name="Guarda", levels={}, stays_hidden=stays_hidden
    )
    with in_scene(cast.gm, cellar.id):
        door = ask(cast, sneaking_past(guard), cast.driver, name="The door").request.obstacle
    assert f"against {name}" in obstacle_cards(cast.ana)[0].brief
    assert "Guarda" not in board_of(cast.bia).brief(door.state)

    sneak = try_it(cast.ana, door, cast.driver, HIGH, LOW)
    assert name in drawn(cast.ana, sneak)
    assert log_of(cast.ana)[-1].content.sides[1].dice is None
    assert log_of(cast.bia) == found(cast.bia, q="guarda") == []

    outside = ask(cast, sneaking_past(guard), cast.scout, roll_now=True).entries[0]
    assert "Guarda" not in drawn(cast.ana, outside) + drawn(cast.bia, outside)


def test_nobody_outside_a_cast_is_asked_rolled_for_called_or_whispered_to_in_it(cast):
    cellar = scene_for(cast, cast.driver)
    there, scout = {"scene": str(cellar.id)}, str(cast.scout.id)
    for path, body in (
        ("requests", GOAL | {"characters": [scout]}),
        ("rolls", GOAL | {"character": scout}),
        *(("posts", {"text": "Ei", key: [scout]}) for key in ("to", "calls")),
    ):
        assert "outside this scene" in Api(cast.gm).post(path, body | there).text
    with pytest.raises(Invalid, match="players' characters"):
        scene_for(cast, cast.sentry)
    assert log_of(cast.gm) == []


def test_a_change_of_cast_counts_from_then_on(cast):
    cellar = scene_for(cast, cast.driver)

    def recast(*characters):
        ids = [each.id for each in characters] or None
        scenes.set_cast(by=cast.gm, scene_id=cellar.id, character_ids=ids)

    say(cast.gm, "one", scene=cellar, calls=[cast.driver])
    recast(cast.scout)
    say(cast.gm, "two", scene=cellar)
    assert (statuses(cast.ana), listed(cast.ana, "calls")) == ({"The cellar": "closed"}, [])
    with pytest.raises(Conflict, match="closed"):
        say(cast.ana, scene=cellar)
    recast()
    say(cast.gm, "three", scene=cellar)

    read = [texts(seat, scene=cellar.id) for seat in (cast.ana, cast.bia, cast.spectator)]
    assert read == [["one", "three"], ["two", "three"], ["three"]]


@pytest.mark.parametrize("visibility", ["blind", "secret"])
def test_a_roll_is_revealed_first_to_the_cast_and_then_to_the_table(cast, visibility):
    cellar = scene_for(cast, cast.driver)
    roll = GOAL | {"character": str(cast.driver.id), "scene": str(cellar.id)}
    made = Api(cast.gm).post("rolls", roll | {"visibility": visibility}).json()
    assert found(cast.ana, skill="atencao") == []

    rulings.reveal(by=cast.gm, entry_id=made["id"])
    rulings.void(by=cast.gm, entry_id=made["id"])
    shown = Api(cast.ana).get(f"rolls/{made['id']}").json()
    assert (shown["outcome"], shown["void"], shown["number"]) == (made["outcome"], True, None)
    assert (found(cast.ana, skill="atencao"), log_of(cast.bia)) == ([made["id"]], [])

    rulings.reveal(by=cast.gm, entry_id=made["id"])
    assert found(cast.bia, skill="atencao") == [made["id"]]


def test_a_scene_waits_for_its_mission_and_closes_with_it(cast):
    gm = cast.gm
    mission = missions.prepare(by=gm, name="Ponte")
    played, spare = (scene_for(cast, name=n, prepared=True, mission_id=mission.id) for n in "AB")
    with pytest.raises(Conflict, match="Start “Ponte” first"):
        scenes.open_scene(by=gm, scene_id=played.id)
    start_mission(by=gm, mission_id=mission.id)
    scenes.open_scene(by=gm, scene_id=played.id)
    wall = obstacles.prepare(by=gm, name="The wall", terms=marsh())
    pieces.add_piece(by=gm, scene_id=played.id, obstacle_id=wall.id)
    assert try_it(cast.ana, wall, cast.driver, HIGH, LOW).scene_id == played.id

    close_mission(by=gm, mission_id=mission.id)
    assert statuses(gm) == {"A": "closed", "B": "prepared"}
    with pytest.raises(Conflict, match="mission is over"):
        scenes.open_scene(by=gm, scene_id=played.id)
    assert scenes.open_scene(by=gm, scene_id=spare.id).mission is None


def test_a_stale_save_never_undoes_another_gms_notes(cast):
    scene = scene_for(cast)
    form = {"by": cast.gm, "scene_id": scene.id, "name": "A", "seen_revision": scene.revision}
    scenes.edit_scene(**form, notes="First")
    with pytest.raises(Conflict, match="changed elsewhere"):
        scenes.edit_scene(**form, notes="Second")
    assert listed(cast.gm, "scenes")[0]["notes"] == "First"
