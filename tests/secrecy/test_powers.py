import pytest

from characters.sheets import npcs, powers
from rolls.obstacles.changing_game import change_game
from tests.campaigns.games.test_games import sample
from tests.secrecy.stage import leaks

pytestmark = [pytest.mark.django_db, pytest.mark.once]


def with_another_class_and_other_powers(stage):
    cast, either = stage.cast, stage.either
    change_game(by=cast.gm, game_file=sample("coroa"))
    sentry = {"by": cast.gm, "npc_id": cast.sentry.id, "name": "Sentinela"}
    choices = {"classe": either("bruxa", "soldado")}
    npcs.edit_npc(**sentry, levels={"patamar": either(2, 9)}, choices=choices)
    own = {"name": either("Grito", "Uivo"), "damage": either("1d4", "2d8")}
    powers.add_power(by=cast.gm, character_id=cast.sentry.id, own=own)
    powers.add_power(by=cast.ana, character_id=cast.driver.id, key=either("brasa", "unguento"))
    stage.crawl(
        only="api:.*(character|npc|export)|characters:(sheet|powers|record)|debrief|transfer"
    )


def test_a_player_learns_nothing_of_an_npcs_class_or_of_a_power_that_another_proposes():
    assert leaks(with_another_class_and_other_powers) == []
