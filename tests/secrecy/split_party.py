"""Ana goes to the mill. Bia stays on the road, and must not tell what happens there."""

from characters.gear import items
from characters.points.missions import start_mission
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from rolls.combat import acting, damage, dying, props, sight, turns
from rolls.log.places import in_scene
from rolls.story import pieces, scenes
from tests.rolls.combat.skirmish import borrow, fight, hurt
from tests.rolls.play import HIGH, LOW, MIDDLE, ask, dice, marsh
from tests.rolls.story.telling import say, scene_for


def with_and_without_a_fight_apart(stage):
    cast, gm = stage.cast, stage.cast.gm
    borrow(cast)
    design = ItemDesign(name="Rifle", damage="1d6", range=50, capacity=5)
    rifle = items.add_item(by=gm, character_id=cast.driver.id, design=design)
    start_mission(by=gm, name="The bridge")
    road = scene_for(cast, name="The road")
    say(gm, "Halt!", cast.sentry, road)
    with in_scene(gm, road.id):
        ask(cast, marsh(), cast.driver)
    loft = scene_for(cast, cast.driver, cast.scout, name="The loft")
    scenes.set_cast(by=gm, scene_id=loft.id, character_ids=[cast.driver.id])
    stage.glance()

    if stage.variant:
        scenes.edit_scene(by=gm, scene_id=loft.id, name="The ambush", notes="")
        _a_death_at_the_mill(cast, rifle)
    hurt(cast, cast.scout, 2)
    stage.crawl()


def _a_death_at_the_mill(cast, rifle):
    gm, driver = cast.gm, cast.driver
    mill = scene_for(cast, driver, name="The ambush")
    (sniper,) = pieces.add_npcs(by=gm, scene_id=mill.id, name="Sniper", levels={})
    npcs.duplicate_npc(by=gm, npc_id=sniper.id)
    fight(cast, (driver, HIGH), (sniper, MIDDLE), (cast.sentry, LOW))
    with in_scene(gm, mill.id):
        props.make_prop(by=gm, design=props.Design(name="The sniper's door", dno=5))
        sight.set_condition(by=gm, condition="fog")
        acting.set_terms(by=gm, difficulty=1, applies_damage=True)
    with dice(HIGH, LOW, (4,)):
        aim = acting.Aim(target_ids=[cast.sentry.id])
        shot = acting.attack_with(by=cast.ana, character_id=driver.id, aim=aim)
        damage.deal_damage(by=cast.ana, attack_id=shot.attack.id)
    turns.next_turn(by=cast.ana)
    with in_scene(gm, mill.id):
        turns.next_turn(by=gm)
        turns.next_turn(by=gm)
    npcs.retire_npc(by=gm, npc_id=cast.sentry.id)
    items.drop_item(by=cast.ana, character_id=driver.id, item_id=rifle.id)
    hurt(cast, driver, 40, note="The sniper")
    dying.confirm_death(by=gm, character_id=driver.id)
