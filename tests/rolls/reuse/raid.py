"""A mission with one of everything that can be prepared, and a play that uses it all up."""

import json
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns import missions
from campaigns.pictures.places import illustrate_briefing
from characters.gear import items
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from characters.sheets.portraits import set_portrait
from rolls.combat import props, sight
from rolls.combat.wounds import set_figures
from rolls.log.places import in_scene
from rolls.maps import editing, moving
from rolls.obstacles import obstacles
from rolls.story import pieces, prepared_posts, progress_clocks, scenes
from tests.cast import Api, signed_in
from tests.pictures.samples import stored
from tests.rolls.combat.skirmish import borrow, hurt, url
from tests.rolls.play import LOW, WORST, marsh, sneaking_past, try_it
from tests.rolls.story.telling import say, scene_for

RIFLE = ItemDesign(name="Mauser", skill="atletismo", damage="2d6", range=300, capacity=5)
GRENADES = ItemDesign(name="Granada", quantity=2, damage="3d6", expendable=True)


def prepare_raid(cast):
    gm = cast.gm
    borrow(cast)
    mission = missions.prepare(by=gm, name="The raid", briefing="Take the bridge.")
    illustrate_briefing(by=gm, mission_id=mission.id, picture_ids=[stored(gm, "The orders").id])
    later = {"prepared": True, "mission_id": mission.id}
    bridge = scene_for(cast, name="The bridge", notes="They are asleep.", **later)
    cellar = scene_for(cast, cast.driver, name="The cellar", **later)
    mill = scene_for(cast, name="The mill", notes="Only if they run.", **later)
    here = {"by": gm, "scene_id": bridge.id}

    (guard,) = pieces.add_npcs(**here, name="Guarda", levels={"atencao": 3}, notes="Drunk")
    (sniper,) = pieces.add_npcs(**here, name="Sniper", levels={}, stays_hidden=True)
    pieces.add_piece(by=gm, scene_id=cellar.id, npc_id=guard.id)
    set_portrait(by=gm, character_id=guard.id, picture_ids=[stored(gm, "A helmet").id])
    set_figures(by=gm, npc_id=guard.id, maximum=14, movement=7)
    rifle, grenades = (
        items.add_item(by=gm, character_id=guard.id, design=each) for each in (RIFLE, GRENADES)
    )
    wire = obstacles.prepare(by=gm, name="The wire", terms=marsh(), gm_notes="Rusty")
    watch = obstacles.prepare(by=gm, name="The watch", terms=sneaking_past(guard))
    pieces.add_piece(**here, obstacle_id=wire.id)
    pieces.add_piece(**here, obstacle_id=watch.id, stays_hidden=True)
    design = props.Design(name="The truck", dno=20, ip=2, vulnerable_to=["collision"])
    truck = props.make_prop(by=gm, design=design, hidden=True)
    pieces.add_piece(**here, prop_id=truck.id)
    fog = prepared_posts.prepare_post(
        **here,
        text="Fog lies on the river. [[1d6]]",
        picture_ids=[stored(gm, "The river").id],
        calling=prepared_posts.Calling(everyone=True, days=2),
    )
    halt = prepared_posts.prepare_post(
        **here,
        text="Halt!",
        character_id=guard.id,
        calling=prepared_posts.Calling([cast.scout.id], days=3),
    )
    alarm = progress_clocks.add_clock(**here, name="The alarm", size=6, hidden=True)
    sight.prepare_light(bridge, "fog")
    editing.set_map(**here, picture_id=stored(gm, "From above").id, width=60)
    editing.cover(**here, area=(30, 0, 60, 40), covered=True)
    for thing, x in ((guard, 15), (sniper, 45), (truck, 30), (cast.scout, 3)):
        moving.move(**here, thing_id=thing.id, x=x, y=10)
    return SimpleNamespace(**locals())


def play_raid(cast, raid):
    """The squad takes the bridge and the cellar, and never comes to the mill."""
    gm, here, guard = cast.gm, raid.here, raid.guard
    start_mission(by=gm, mission_id=raid.mission.id)
    scenes.open_scene(**here)
    scenes.edit_scene(**here, name="Tião's bridge", notes="Tião has the key.")
    for post in (raid.fog, raid.halt):
        prepared_posts.release(by=gm, prepared_id=post.id)
    say(cast.ana, "Cover me!", cast.driver, raid.bridge)
    say(gm, "Only you see the mine.", scene=raid.bridge, to=[cast.scout])
    try_it(cast.ana, raid.wire, cast.driver, WORST, LOW)
    obstacles.close(by=gm, obstacle_id=raid.wire.id)
    with in_scene(gm, raid.bridge.id):
        sight.set_condition(by=gm, condition="darkness")
    progress_clocks.tick(by=gm, clock_id=raid.alarm.id, steps=4)
    npcs.set_hidden(by=gm, npc_id=raid.sniper.id, hidden=False)
    editing.cover(**here, area=None, covered=False)
    moving.move(**here, thing_id=guard.id, x=1, y=1)
    for item in (raid.rifle, raid.grenades, raid.grenades):
        items.spend_on_an_attack(item)
    items.add_item(by=gm, character_id=guard.id, design=ItemDesign(name="Tião's cigarettes"))
    set_portrait(by=gm, character_id=guard.id, picture_ids=[])
    hurt(cast, guard, 5)
    props.strike_prop(by=gm, prop_id=raid.truck.id, strike=props.Strike(amount="30"))
    for npc in (raid.sniper, guard):
        npcs.retire_npc(by=gm, npc_id=npc.id)
    scenes.close_scene(**here)
    scenes.open_scene(by=gm, scene_id=raid.cellar.id)
    scene_for(cast, cast.scout, name="Tião runs off")


def close_raid(cast, raid):
    close_mission(by=cast.gm, mission_id=raid.mission.id)
    missions.write_epilogue(by=cast.gm, mission_id=raid.mission.id, epilogue="All came home.")


def file_of(cast, mission):
    answer = signed_in(cast.gm).get(url(cast, "reuse:download", mission.id))
    assert answer.status_code == 200, answer.text
    return b"".join(answer.streaming_content)


def upload(cast, data, **fields):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    fields["file"] = SimpleUploadedFile("mission.json", data)
    return signed_in(cast.gm).post(url(cast, "reuse:import"), fields)


def send(cast, data, **headers):
    api = Api(cast.gm)
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return api.client.post(f"{api.root}missions/import", data, "application/json", headers=headers)
