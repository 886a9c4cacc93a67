"""A fight for the secrecy comparison. In the varied performance much goes on in hiding."""

from characters.gear import items
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from rolls.checks.terms import Terms
from rolls.combat import acting, damage, dying, props, sight, turns, wounds
from rolls.combat.attacks import Shot
from rolls.combat.props import Design, Strike
from rolls.obstacles import requests, rulings
from tests.rolls.combat.skirmish import attack, battle, borrow, fight, heal, hurt
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST, dice
from tests.seeing import open_hits


def a_fight_with_and_without_the_hidden(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    borrow(cast)
    mission = start_mission(by=gm, name="The bridge")
    gate = props.make_prop(by=gm, design=Design(name="Gate", dno=20))
    sight.set_condition(by=gm, condition="fog")
    stage.beat()

    # The hidden come first, in the middle and last. The sentry's own numbers differ too.
    hidden = [_lurker(gm, number) for number in range(3)] if stage.variant else []
    if stage.variant:
        wounds.set_figures(by=gm, npc_id=cast.sentry.id, maximum=40, movement=3)
    rifle = ItemDesign(
        name="Rifle", skill="atletismo", damage=either("1d6", "3d6+2"), capacity=either(5, 9)
    )
    helmet = ItemDesign(name="Helmet", armour=either(1, 3))
    for npc in (cast.sentry, *hidden):
        for design in (rifle, helmet, *[ItemDesign(name="Plans")] * stage.variant):
            items.add_item(by=gm, character_id=npc.id, design=design)
    stage.beat()
    throws = [(cast.scout, HIGH), (cast.driver, MIDDLE), (cast.sentry, either(LOW, (2, 2, 3)))]
    lurking = zip(hidden, (BEST, (4, 5, 6), WORST), strict=False)
    fight(cast, *lurking, *throws)
    stage.glance()

    _next_in_the_open(stage, only_the_hidden=True)
    asked = attack(cast, cast.scout, cast.sentry, shot=Shot(distance=9))
    stage.glance()
    with dice(HIGH, LOW):
        requests.answer(by=cast.bia, request_id=asked.request.id)
    hurt(cast, cast.sentry, 7, hit_id=open_hits(cast.gm)[0].first_hit[0])
    heal(cast, cast.sentry, 3)
    props.strike_prop(by=gm, prop_id=gate.id, strike=Strike(amount="5"))
    stage.glance()

    if stage.variant:
        _a_skirmish_in_the_dark(cast, *hidden)
    stage.glance()

    for _turn in range(6):
        _next_in_the_open(stage)
    hurt(cast, cast.sentry, 50)
    with dice(either((1, 1), (1, 2))):
        dying.roll_dying(by=gm, character_id=cast.sentry.id)
    hurt(cast, cast.driver, 16)
    dying.roll_dying(by=gm, character_id=cast.driver.id, faces=[3, 3, 1])
    dying.pass_time(by=gm, hours=2)
    stage.crawl()

    turns.end_fight(by=gm)
    stage.glance()
    close_mission(by=gm, mission_id=mission.id)
    stage.crawl(only="debrief|history|characters:(list|missions)")


def _lurker(gm, number):
    return npcs.create_npc(by=gm, name=f"Sniper {number}", levels={"atencao": 6}, hidden=True)


def _next_in_the_open(stage, *, only_the_hidden=False):
    """One tap for the table. Bia looks before and after the GM plays whoever hides."""
    gm = stage.cast.gm
    if not only_the_hidden:
        turns.next_turn(by=gm)
        stage.glance()
    while battle(gm).current.first.character.hidden:
        for step in (turns.next_turn, turns.previous_turn, turns.next_turn):
            step(by=gm)
    stage.glance()


def _a_skirmish_in_the_dark(cast, first, second, third):
    gm, latecomer = cast.gm, _lurker(cast.gm, 3)
    fight(cast, (latecomer, MIDDLE))
    for _place in range(2):
        turns.move_up(by=gm, character_id=third.id)
    attack(cast, first, cast.driver, dice=[HIGH, LOW], shot=Shot(distance=99, overruled=True))
    duel = Terms(test="contest", skill="atletismo", reactor_id=second.id)
    attack(cast, cast.sentry, second, terms=duel, dice=[HIGH, LOW])
    for target in (cast.driver, second):
        aim = acting.Aim(target_ids=[target.id])
        shot = acting.attack_with(by=gm, character_id=first.id, aim=aim, dice=[HIGH, LOW]).attack
    rulings.void(by=gm, entry_id=damage.deal_damage(by=gm, attack_id=shot.id, amount="4")[-1].id)
    items.reload_item(by=gm, character_id=first.id, item_id=shot.item_id)
    for hit in list(open_hits(cast.gm)):
        wounds.settle_hit(by=gm, hit_id=hit.first_hit[0])
    wounds.show_hit_points(by=gm, npc_id=first.id, shown=True)
    sight.set_blind(by=gm, character_id=first.id, blind=True)
    rulings.void(by=gm, entry_id=hurt(cast, first, "2d6 ambush").id)
    heal(cast, first, 2)

    # One wakes with the rounds, one with game time, and one dies.
    for npc, faces in ((first, [6, 6, 1]), (second, [3, 3, 1]), (latecomer, [1, 1, 1])):
        hurt(cast, npc, 12)
        dying.roll_dying(by=gm, character_id=npc.id, faces=faces)
    dying.confirm_death(by=gm, character_id=latecomer.id)
    turns.leave_fight(by=gm, character_id=latecomer.id)

    cart, wall = (
        props.make_prop(by=gm, design=Design(name=f"Ambush {name}", dno=9), hidden=True)
        for name in ("cart", "wall")
    )
    crash = Strike(amount="1d6", blow="collision", other_id=wall.id)
    rulings.void(by=gm, entry_id=props.strike_prop(by=gm, prop_id=cart.id, strike=crash).id)
    props.remove_prop(by=gm, prop_id=wall.id)
