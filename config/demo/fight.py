"""The demo's fight by sides, on a map, while some of the party are elsewhere."""

from uuid import UUID

from characters.models import Character
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from config.demo import ground, script
from config.demo.pencil import Point
from config.demo.telling import Telling, said
from rolls.combat.acting import set_terms
from rolls.combat.turns import roll_initiative
from rolls.log.places import in_scene
from rolls.maps.editing import cover, set_map
from rolls.maps.moving import move
from rolls.models import Scene
from rolls.story import pieces


def split_party(telling: Telling, apart: script.Apart) -> None:
    cast = [telling.heroes[player].id for player in apart.players]
    scene = telling.make_scene(apart.scene, character_ids=cast)
    pieces.add_piece(by=telling.gm, scene_id=scene.id, npc_id=telling.guide.id)
    telling.play(scene, apart.posts)


def play_fight(telling: Telling, fight: script.Fight, scene: Scene, lurker: Character) -> None:
    gm, foes = telling.gm, fight.foes

    def armed_with(weapon: str) -> list[ItemDesign]:
        return [ItemDesign.of(telling.armoury[weapon])]

    telling.foes = pieces.add_npcs(
        by=gm,
        scene_id=scene.id,
        name=said(foes.name),
        levels=foes.levels,
        count=len(foes.at),
        gear=armed_with(foes.weapon),
    )
    npcs.arm(lurker, armed_with(fight.lurker.weapon))
    pieces.add_piece(by=gm, scene_id=scene.id, npc_id=lurker.id, stays_hidden=True)
    squad = {telling.heroes[player].id: spot for player, spot in fight.players_at.items()}
    enemy = {npc.id: spot for npc, spot in zip(telling.foes, foes.at, strict=True)}
    enemy[lurker.id] = fight.lurker.at
    _lay_out_map(telling, fight, scene, squad | enemy)
    with in_scene(gm, scene.id):
        # The enemy joins late, so that the players act first however the dice fall.
        for side in (squad, enemy):
            roll_initiative(by=gm, character_ids=list(side), group_alike=True, by_sides=True)
        set_terms(by=gm, difficulty=fight.difficulty, applies_damage=True)
    telling.play(scene, fight.posts)


def _lay_out_map(
    telling: Telling, fight: script.Fight, scene: Scene, spots: dict[UUID, Point]
) -> None:
    gm, picture_id = telling.gm, telling.store(ground.ground(), fight.ground)
    set_map(by=gm, scene_id=scene.id, picture_id=picture_id, width=ground.WIDTH)
    cover(by=gm, scene_id=scene.id, area=fight.covered, covered=True)
    for who, (x, y) in spots.items():
        move(by=gm, scene_id=scene.id, thing_id=who, x=x, y=y)
