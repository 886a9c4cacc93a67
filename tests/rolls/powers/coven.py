"""A table that plays a game with classes, mana, powers and conditions."""

import json
from pathlib import Path

from characters.models import Character
from rolls.obstacles import rulings
from rolls.obstacles.changing_game import change_game
from tests.cast import Api, make_cast

SAMPLES = Path(__file__).parents[2] / "campaigns/games/samples"
CASES = [json.loads(line) for line in (SAMPLES / "sheets.jsonl").read_text().splitlines()]
LIA = CASES[0]["sheet"]["skills"]
MORE = """
[[pools]]
name = "Fúria"
max = "3"
starts = "empty"
refills = "scene"

[[conditions]]
name = "Atordoado"
cannot_act = true
rounds = 2

[[conditions]]
name = "Inspirado"
option = "vantagem"

[[powers]]
name = "Sono de/pedra"
cost = { mana = 4 }
skill = "misticismo"
gives = "atordoado"
"""


def game_file(name):
    return (SAMPLES / f"{name}.toml").read_text()


def play_coroa(cast):
    """Ana's driver is a witch, with 31 hit points and 24 mana. The sentry's defence is 13."""
    change_game(by=cast.gm, game_file=game_file("coroa") + MORE)
    for character, kind, levels in (
        (cast.driver, "bruxa", LIA),
        (cast.scout, "soldado", {"patamar": 1, "luta": 3}),
        (cast.sentry, "bruxa", {"patamar": 2, "destreza": 2, "misticismo": 1}),
    ):
        character.skills.all().delete()
        for key, level in levels.items():
            character.skills.create(key=key, level=level)
        Character.objects.filter(id=character.id).update(choices={"classe": kind})
    Character.objects.filter(id=cast.driver.id).update(powers=["sono de/pedra"])
    cast.campaign.refresh_from_db()
    return cast


def make_coven():
    return play_coroa(make_cast(driver={}, scout={}))


def state(member, character):
    """A character over the API, as this seat knows it."""
    if not character.is_npc:
        return Api(member).get(f"characters/{character.id}").json()
    return next(e for e in Api(member).get("npcs").json()["items"] if e["id"] == str(character.id))


def left(cast, character, pool="mana"):
    return state(cast.gm, character)["pools"][pool]["now"]


def send(member, character, route, status=201, **body):
    response = Api(member).post(f"characters/{character.id}/{route}", body)
    assert response.status_code == status, response.content
    return response.json()


def undo(cast, entry):
    rulings.void(by=cast.gm, entry_id=entry["id"])
