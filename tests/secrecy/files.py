"""A scripted game under rules from a file, whose dice and numbers are nothing like the built-in."""

from campaigns.games.files import shipped_file
from characters.points.missions import start_mission
from characters.sheets import npcs
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.obstacles.changing_game import change_game
from tests.rolls.play import ask_at, dice, on_the_table, try_it

# The difficulty is in the player's own formula, and the size of a pool is its level.
GAME = shipped_file("pool").replace('own = "(level)d6>=4"', 'own = "2d6 + level - difficulty"', 1)


def with_other_concealed_numbers_in_a_game_from_a_file(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    change_game(by=gm, game_file=GAME)
    start_mission(by=gm, name="The bridge")
    npcs.edit_npc(by=gm, npc_id=cast.sentry.id, name="Sentinela", levels={"vigilia": either(2, 4)})
    test = cast.campaign.rules.solo.key
    terms = Terms(test=test, skill="camuflagem", difficulty=either(1, 3), concealed=True)
    cliff = on_the_table(cast, terms, "The cliff")
    ask_at(cast, cliff, cast.scout)
    stage.glance()

    try_it(cast.bia, cliff, cast.scout, (6, 6))
    against = {"reactor_id": cast.sentry.id, "reactor_skill": "vigilia"}
    with dice((6,) * 7, either((1, 2), (4, 1, 1, 3))):
        bluff = Terms(test="contest", skill="camuflagem", **against)
        roll(by=cast.bia, character_id=cast.scout.id, terms=bluff)
    stage.crawl(only="api:.*(roll|export|obstacle|request)|history|table:(table|rules|request)")
