"""A fight by sides. In the varied performance, hidden snipers fight on the enemy's."""

from characters.sheets import npcs
from rolls.combat import acting, turns
from rolls.story.post_turns import PlannedAttack, Turn
from tests.rolls.combat.skirmish import fight, hurt
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, WORST
from tests.rolls.story.telling import say


def by_sides_with_and_without_snipers(stage):
    cast, gm = stage.cast, stage.cast.gm
    snipers = [
        npcs.create_npc(by=gm, name=f"Sniper {number}", levels={}, hidden=True)
        for number in range(2 if stage.variant else 0)
    ]
    stage.beat()
    lurking = zip(snipers, (BEST, WORST), strict=False)
    throws = (cast.scout, HIGH), (cast.sentry, MIDDLE), (cast.driver, LOW)
    fight(cast, *lurking, *throws, by_sides=True)
    stage.crawl(only="story:.*turn")
    turns.next_turn(by=cast.bia)
    stage.glance()

    # One sniper goes first, and Back takes that turn back.
    for sniper in snipers[:1]:
        turns.next_turn(by=gm, character_id=sniper.id)
        turns.previous_turn(by=gm)
    stage.glance()
    aim = acting.Aim(target_ids=[cast.driver.id])
    shots = [PlannedAttack(each.id, aim, dice=[LOW, HIGH]) for each in (cast.sentry, *snipers)]
    say(gm, "Shots ring out.", turn=Turn(attacks=shots, ends=True))
    stage.glance()

    # With the sentry down, the snipers are all that is left of the enemy.
    hurt(cast, cast.sentry, 50)
    turns.next_turn(by=gm)
    stage.glance()
    if snipers:
        turns.next_turn(by=gm)
    stage.glance()
