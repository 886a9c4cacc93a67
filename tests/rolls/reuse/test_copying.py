import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns import missions
from campaigns.lib.refusals import TooLarge
from campaigns.pictures.models import Picture
from characters.models import Character
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from rolls.archive.importing import import_campaign
from rolls.checks.terms import Terms
from rolls.combat import props
from rolls.combat.models import Surroundings, vitals_of
from rolls.models import Scene
from rolls.obstacles import obstacles
from rolls.reuse import originals, preparation
from rolls.reuse.copying import copy_mission, copy_scene
from rolls.story import pieces, posts, prepared_posts, scenes
from tests.cast import make_character, signed_in
from tests.pictures.samples import stored
from tests.rolls.combat.skirmish import battle, borrow, hurt, url
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.play import sneaking_past
from tests.rolls.reuse.raid import close_raid, play_raid, prepare_raid
from tests.rolls.story.telling import listed, scene_for

# Each model that refers to a mission, a scene or something carried, with the columns that travel.
CARRIED = {
    "campaigns.Mission": "name briefing",
    "pictures.BriefingPicture": "mission picture place",
    "rolls.Scene": "mission name notes",
    "combat.Surroundings": "scene condition",
    "story.Placement": "scene character obstacle prop stays_hidden",
    "story.PreparedPost": "scene character text calls_everyone days_to_answer",
    "story.PreparedPicture": "post picture place",
    "story.ProgressClock": "scene name size ticks hidden",
    "maps.Map": "scene picture width height covers",
    "maps.Spot": "map character prop x y",
    "characters.Character": "name " + " ".join(npcs.COPIED).replace("_id", ""),
    "characters.CharacterSkill": "character key level",
    "characters.Item": "character name quantity skill damage range capacity armour expendable",
    "combat.Prop": "name dno ip maker vulnerable_to weakness",
    "table.Obstacle": "scene name gm_notes " + " ".join(vars(Terms(test="", skill=""))),
}
# The other columns of those: the group's, play's, or a player's sheet's.
COLUMNS_LEFT_OUT = """
    id campaign created_at revision status number started_at opened_at closed_at epilogue
    has_cast was_for_all name_for_all has_left known_name apart_in hidden lost ammunition issued
    initiative_skill attack_skill attack_is_opposed attack_difficulty defence_skill
    mission attack revealed closed locked_for_all
    player colour short_name backstory rank nationality equipment review_comment veteran
    carried_points imported_levels fields proposed_powers declined_powers
    justification specialties spare_specialties citation"""
LEFT_OUT = """
    Campaign GameSession Participation Purchase LedgerEntry SheetEdit LastSeen Entry Clock Fight
    Combatant Vitals Harm Attack AttackTarget PropTarget Attempt Request Call PreparedCall PostCall
    ReadMark LastLook Original"""


def test_all_that_hangs_from_a_scene_is_carried_or_listed_as_left_out():
    carried = {apps.get_model(label): names for label, names in CARRIED.items()}
    hanging = {
        model.__name__
        for model in apps.get_models()
        if model not in carried and any(f.related_model in carried for f in model._meta.fields)
    }
    assert hanging == set(LEFT_OUT.split())
    for model, names in carried.items():
        listed_columns = {*names.replace("_id", "").split(), *COLUMNS_LEFT_OUT.split()}
        assert {field.name for field in model._meta.fields} - listed_columns == set(), model
    assert set(npcs.COPIED) <= set(preparation.Npc.model_fields)
    assert set(vars(Terms(test="", skill=""))) == set(preparation.Terms.model_fields)


def pieces_of(scene, kind):
    found = [(getattr(each, kind), each.stays_hidden) for each in scene.placements.all()]
    return {thing.name: (thing, stays_hidden) for thing, stays_hidden in found if thing}


def assert_is_the_raid_as_prepared(mission):
    assert (mission.briefing, mission.epilogue, mission.started_at) == (
        "Take the bridge.",
        "",
        None,
    )
    assert [each.picture.description for each in mission.pictures.all()] == ["The orders"]
    bridge, cellar, mill = mission.scenes.order_by("created_at")
    assert [(each.name, each.notes) for each in (bridge, cellar, mill)] == [
        ("The bridge", "They are asleep."),
        ("The cellar", ""),
        ("The mill", "Only if they run."),
    ]
    assert {(each.status, each.has_cast) for each in mission.scenes.all()} == {("prepared", False)}
    assert_is_the_bridge_as_prepared(bridge)
    assert pieces_of(cellar, "character") == {"Guarda": pieces_of(bridge, "character")["Guarda"]}


def assert_is_the_bridge_as_prepared(bridge):
    people = pieces_of(bridge, "character")
    assert {name: (npc.hidden, npc.status, stays) for name, (npc, stays) in people.items()} == {
        "Guarda": (True, "approved", False),
        "Sniper": (True, "approved", True),
    }
    guard = people["Guarda"][0]
    assert (vitals_of(guard).hit_points, guard.movement, guard.level("atencao")) == (14, 7, 3)
    assert (guard.notes, guard.portrait.description) == ("Drunk", "A helmet")
    assert list(guard.items.values_list("name", "quantity", "ammunition", "damage")) == [
        ("Mauser", 1, 5, "2d6"),
        ("Granada", 2, None, "3d6"),
    ]
    (wire, wire_hides), (watch, watch_hides) = pieces_of(bridge, "obstacle").values()
    assert (wire.gm_notes, wire.closed, wire.revealed, wire_hides) == ("Rusty", False, False, False)
    assert (wire.attempts.count(), wire.scene, watch.reactor, watch_hides) == (
        0,
        bridge,
        guard,
        True,
    )
    truck = pieces_of(bridge, "prop")["The truck"][0]
    assert (truck.dno_left, truck.ip, truck.vulnerable_to) == (20, 2, ["collision"])
    fog, halt = bridge.prepared_posts.all()
    assert (fog.text, fog.calls_everyone, fog.days_to_answer) == (
        "Fog lies on the river. [[1d6]]",
        True,
        2,
    )
    assert [each.picture.description for each in fog.pictures.all()] == ["The river"]
    assert (halt.character, halt.calls.count(), halt.days_to_answer) == (guard, 0, None)
    assert list(bridge.progress_clocks.values_list("name", "size", "ticks", "hidden")) == [
        ("The alarm", 6, 0, True)
    ]
    assert Surroundings.objects.get(scene=bridge).condition == "fog"
    ground = bridge.map
    assert (ground.picture.description, ground.width, ground.height) == ("From above", 60, 40)
    assert ground.covers == [[500_000, 0, 1_000_000, 1_000_000]]
    assert {str(each.character or each.prop): (each.x, each.y) for each in ground.spots.all()} == {
        "Guarda": (250_000, 250_000),
        "Sniper": (750_000, 250_000),
        "The truck": (500_000, 250_000),
    }


@pytest.mark.parametrize("steps", [(), (play_raid,), (play_raid, close_raid)])
def test_a_mission_is_copied_as_it_was_prepared_however_far_it_was_played(cast, steps):
    raid = prepare_raid(cast)
    for step in steps:
        step(cast, raid)
    pictures = Picture.objects.count()
    assert_is_the_raid_as_prepared(
        copy_mission(by=cast.gm, mission_id=raid.mission.id, name="Again")
    )
    assert Picture.objects.count() == pictures


def test_a_played_scene_is_copied_from_its_page_into_the_next_mission(cast):
    raid = prepare_raid(cast)
    play_raid(cast, raid)
    following, gm = missions.prepare(by=cast.gm, name="Next"), signed_in(cast.gm)
    address = url(cast, "reuse:copy_scene", raid.bridge.id)
    assert address in gm.get(url(cast, "story:scene", raid.bridge.id)).text
    assert "bridge (copy)" in gm.get(address).text
    form = {"name": "The other bridge", "mission": following.id, "key": "once"}
    first, second = gm.post(address, form), gm.post(address, form)
    copy = following.scenes.get()
    assert first["Location"] == second["Location"] == url(cast, "story:scene", copy.id)
    assert copy.name == "The other bridge"
    assert_is_the_bridge_as_prepared(copy)


def test_the_originals_move_with_the_campaign(cast):
    raid = prepare_raid(cast)
    play_raid(cast, raid)
    close_raid(cast, raid)
    user = cast.gm.user
    gm = import_campaign(user=user, file=as_file(taken_away(cast)))
    assert_is_the_raid_as_prepared(copy_mission(by=gm, mission_id=raid.mission.id, name="Again"))


def test_a_scene_that_opens_in_its_prepared_light_leaves_the_others_in_theirs(cast):
    borrow(cast)
    road, gm = scene_for(cast, name="The road", prepared=True), signed_in(cast.gm)
    address = url(cast, "story:scene", road.id)
    assert gm.post(address, {"name": "The road", "light": "noon"}).status_code == 422
    gm.post(address, {"name": "The road", "light": "fog"})
    assert '<option value="fog" selected>' in gm.get(address).text
    assert battle(cast.ana).condition == "normal"
    scenes.open_scene(by=cast.gm, scene_id=road.id)
    assert battle(cast.ana).condition == "fog"


def test_what_is_prepared_for_a_scene_that_is_already_open_is_copied_too(cast):
    gm = cast.gm
    borrow(cast)
    mission = start_mission(by=gm, name="Made up")
    here = {"by": gm, "scene_id": scene_for(cast, name="The inn").id}
    (host,) = pieces.add_npcs(**here, name="Host", levels={})
    pieces.add_piece(
        **here, prop_id=props.make_prop(by=gm, design=props.Design(name="Bar", dno=5)).id
    )
    first = prepared_posts.prepare_post(**here, text="Welcome.", character_id=host.id)
    second = prepared_posts.prepare_post(**here, text="A first draft.")
    prepared_posts.release(by=gm, prepared_id=first.id)
    prepared_posts.rewrite_prepared(by=gm, prepared_id=second.id, text="Closing time.")
    pieces.add_npcs(**here, name="Drunk", levels={})
    hurt(cast, host, 3)
    close_mission(by=gm, mission_id=mission.id)
    inn = copy_mission(by=gm, mission_id=mission.id, name="Again").scenes.get()
    assert [each.text for each in inn.prepared_posts.all()] == ["Welcome.", "Closing time."]
    assert list(map(str, inn.placements.all())) == ["Host", "Drunk", "Bar"]
    assert vitals_of(pieces_of(inn, "character")["Host"][0]).lost == 0


def test_an_npc_that_was_retired_before_play_stays_out(cast):
    gate = scene_for(cast, prepared=True)
    here = {"by": cast.gm, "scene_id": gate.id}
    mistake, _kept = pieces.add_npcs(**here, name="Guarda", levels={}, count=2)
    npcs.retire_npc(by=cast.gm, npc_id=mistake.id)
    assert list(pieces_of(copy_scene(**here, name="Before"), "character")) == ["Guarda 2"]
    scenes.open_scene(**here)
    assert list(pieces_of(copy_scene(**here, name="After"), "character")) == ["Guarda 2"]


def test_a_speaker_from_elsewhere_comes_along_and_is_still_named(cast):
    here = {"by": cast.gm, "scene_id": scene_for(cast, prepared=True).id}
    prepared_posts.prepare_post(**here, text="Halt!", character_id=cast.sentry.id)
    copy = copy_scene(**here, name="Again")
    scenes.open_scene(by=cast.gm, scene_id=copy.id)
    prepared_posts.release(by=cast.gm, prepared_id=copy.prepared_posts.get().id)
    assert "Sentinela" in str(listed(cast.ana))


def test_what_is_about_a_players_character_stays_behind(cast):
    here = {"by": cast.gm, "scene_id": scene_for(cast, prepared=True).id}
    prepared_posts.prepare_post(**here, text="I am afraid.", character_id=cast.scout.id)
    duel = obstacles.prepare(by=cast.gm, name="Past Tião", terms=sneaking_past(cast.scout))
    pieces.add_piece(**here, obstacle_id=duel.id)
    copy = copy_scene(**here, name="Again")
    assert (copy.prepared_posts.count(), copy.placements.count()) == (0, 0)


def test_withdrawing_a_released_post_erases_its_original_too(cast):
    here = {"by": cast.gm, "scene_id": scene_for(cast, prepared=True).id}
    picture = stored(cast.gm)
    wrong = prepared_posts.prepare_post(**here, text="My password", picture_ids=[picture.id])
    prepared_posts.prepare_post(**here, text="Fog.")
    scenes.open_scene(**here)
    posts.withdraw_post(
        by=cast.gm, post_id=prepared_posts.release(by=cast.gm, prepared_id=wrong.id).id
    )
    assert "My password" not in str(exported(cast.gm))
    assert not Picture.objects.exists()
    assert [each.text for each in copy_scene(**here, name="Again").prepared_posts.all()] == ["Fog."]


def test_a_copy_that_does_not_fit_leaves_nothing(cast, monkeypatch):
    raid = prepare_raid(cast)
    before = Character.objects.count(), Scene.objects.count()
    monkeypatch.setattr(obstacles, "MAX_IN_PLAY", 3)
    with pytest.raises(TooLarge, match="“The bridge”: “The watch”: There are already 3 obstacles"):
        copy_mission(by=cast.gm, mission_id=raid.mission.id, name="Again")
    assert (Character.objects.count(), Scene.objects.count()) == before
    assert cast.campaign.missions.count() == 1


def test_a_copy_is_discarded_with_its_scenes_and_spares_what_is_used_elsewhere(cast):
    raid, gm = prepare_raid(cast), signed_in(cast.gm)
    copy = copy_mission(by=cast.gm, mission_id=raid.mission.id, name="By mistake")
    bridge = copy.scenes.get(name="The bridge")
    sniper = pieces_of(bridge, "character")["Sniper"][0]
    pieces.add_piece(by=cast.gm, scene_id=scene_for(cast, prepared=True).id, npc_id=sniper.id)
    villain = make_character(cast.campaign, "The colonel", {}, hidden=True)
    Character.objects.filter(id=villain.id).update(created_at=raid.mission.created_at)
    pieces.add_piece(by=cast.gm, scene_id=bridge.id, npc_id=villain.id)
    address = url(cast, "reuse:discard", copy.id)
    assert address in gm.get(url(cast, "characters:edit_mission", copy.id)).text
    assert gm.post(address).status_code == 302
    left = sorted(each["name"] for each in listed(cast.gm, "npcs"))
    assert left == ["Guarda", "Sentinela", "Sniper", "Sniper", "The colonel"]
    campaign = cast.campaign
    assert [each.count() for each in (campaign.scenes, campaign.obstacles, campaign.props)] == [
        4,
        2,
        1,
    ]
    assert_is_the_bridge_as_prepared(copy_scene(**raid.here, name="Still whole"))
    start_mission(by=cast.gm, mission_id=raid.mission.id)
    assert gm.post(url(cast, "reuse:discard", raid.mission.id)).status_code == 409


def test_discarding_the_copy_of_a_scene_leaves_nothing_of_it_at_the_table(cast):
    raid, campaign = prepare_raid(cast), cast.campaign

    def at_the_table():
        return listed(cast.gm, "npcs"), campaign.obstacles.count(), campaign.props.count()

    before, copy = at_the_table(), copy_scene(**raid.here, name="By mistake")
    assert signed_in(cast.gm).post(url(cast, "story:discard_scene", copy.id)).status_code == 302
    assert at_the_table() == before


def test_a_prepared_missions_briefing_shows_its_styles_and_not_their_marks(cast):
    missions.prepare(by=cast.gm, name="Dawn", briefing="At **six** sharp")
    assert "<strong>six</strong>" in signed_in(cast.gm).get(url(cast, "characters:missions")).text


def test_reading_a_mission_takes_no_more_queries_for_more_scenes(cast):
    raid = prepare_raid(cast)

    def queries():
        with CaptureQueriesContext(connection) as made:
            originals.of_mission(raid.mission)
        return len(made)

    before = queries()
    copy_scene(**raid.here, name="Again", mission_id=raid.mission.id)
    assert queries() == before
