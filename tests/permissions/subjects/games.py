"""Who may make and change a game, preview dice and keep them."""

from campaigns.games.files import shipped_file
from characters.models import Character, Status
from tests.permissions.rows import GM, OWNER_AND_GM, PLAYERS, SIGNED_IN, TEXT, form, get, post


def no_sheet_in_use(world):
    Character.objects.filter(campaign=world.ana.campaign_id).update(status=Status.DEAD)


# fmt: off
SMALL_GAME = {
    "base": shipped_file("pool"), "language": "en", "name": TEXT, "campaign": TEXT, "replace": "on",
    "sheet.lowest": "0", "sheet.highest": "10", "groups.a.name": TEXT, "groups.a.skills.a": "Luck",
    "tests.a.name": TEXT, "tests.a.own": "1d6 + level", "tests.a.other": "difficulty",
    "tests.a.easiest": "1", "tests.a.hardest": "6", "tests.a.outcomes.a.name": TEXT,
    "tests.a.outcomes.a.choice": "otherwise", "tests.a.outcomes.a.then": "past",
}
GAMES = [
    *form("games:new", SIGNED_IN, body=SMALL_GAME),
    *post("games:odds", SIGNED_IN, body=SMALL_GAME, stores=False),
    *post("games:download", SIGNED_IN, body=SMALL_GAME, stores=False),
    *form("games:edit", GM, body=SMALL_GAME, stores=False),  # It first shows what sheets change.
    *form("games:edit", GM, body=SMALL_GAME, given=no_sheet_in_use),
    *get("table:preview_free", PLAYERS, query={"expression": "2d6+1"}),
    *post("table:keep_roll", OWNER_AND_GM,
          body={"sheet": "{driver}", "name": TEXT, "expression": "2d6+1"}),
]
# fmt: on
