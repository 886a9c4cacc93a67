"""Who may use the routes of the table."""

from dataclasses import replace

from tests.permissions import world
from tests.permissions.rows import (
    GM,
    MEMBERS,
    OWNER_AND_GM,
    PLAYERS,
    TEXT,
    form,
    get,
    post,
)

# fmt: off
GOAL = {"test": "goal", "skill": "pilotagem", "difficulty": 3}
CONTEST = {"test": "contest", "skill": "camuflagem", "reactor": "{sentry}"}
MINE = {"character": "{driver}", "note": TEXT}
ASKING = {"characters": "{driver}", "note": TEXT}
THE_TABLE = [
    *get("table:table", MEMBERS),
    *get("table:table", GM, query={"as": "{ana}"}),
    *get("rolls:stream", MEMBERS, query={"after": "{roll}"}),
    *get("rolls:stream", GM, query={"as": "{ana}"}),
    *get("table:roll", OWNER_AND_GM, query={"character": "{driver}", "skill": "pilotagem"}),
    *post("table:roll", OWNER_AND_GM, body=GOAL | MINE | {"specialty": TEXT}),
    *post("table:roll", GM, body=CONTEST | MINE | {"edge": "2"}),
    *form("table:roll_free", PLAYERS, body={"expression": f"2d6 # {TEXT}", "note": TEXT}),
    *post("table:roll_free", GM, body=MINE | {"expression": "2d6", "visibility": "secret"}),
    *get("table:skills", PLAYERS, query={"character": "{driver}"}),
    *form("table:short_name", OWNER_AND_GM, "driver", {"short_name": "<x-raid"}),
    *get("table:obstacle", GM, "obstacle"),
    *get("table:npc", GM, "sentry"),
    *post("table:next_round", GM, body={"round": "{round}"}),
    *get("table:ask", GM, query={"character": "{driver}", "reactor": "{sentry}"}),
    *get("table:ask_one", GM, query={"character": "{driver}", "skill": "pilotagem"}),
    *post("table:ask", GM, body=GOAL | ASKING | {"name": TEXT}),
    *get("table:preview", GM, query=CONTEST | ASKING),
    *get("table:request", MEMBERS, "request"),
    *get("table:request", OWNER_AND_GM, "private_request", unknown=True),
    *post("table:answer", OWNER_AND_GM, "request", MINE),
    *post("table:withdraw", GM, "request", {"character": "{driver}"}),
    *form("table:prepare", GM, body=CONTEST | {"name": TEXT, "gm_notes": TEXT, "reveal": "1"}),
    *post("table:attempt", OWNER_AND_GM, "obstacle", MINE),
    *post("table:attempt", GM, "ambush", MINE, unknown=True),
    *form("table:ask_at", GM, "obstacle", ASKING),
    *post("table:reveal_obstacle", GM, "ambush", unknown=True),
    *form("table:edit_obstacle", GM, "obstacle", {"name": TEXT, "difficulty": "2"}),
    *post("table:close_obstacle", GM, "obstacle"),
    *form("table:extend_lock", GM, "locked", {"note": TEXT}),
    *form("table:lift_lock", GM, "locked", MINE),
    *form("table:reopen", GM, "lost_contest", MINE),
    *form("table:new_npc", GM, body={"name": TEXT, "skill": "atencao", "level": "3"}),
    *form("table:edit_npc", GM, "sentry", {"name": TEXT, "level-atencao": "5"}),
    *post("table:duplicate_npc", GM, "sentry"),
    *post("table:hide_npc", GM, "sniper", unknown=True),
    *post("table:retire_npc", GM, "sentry"),
    *form("table:rule", GM, "roll", {"ruling": "overrule", "outcome": "failure", "note": TEXT}),
    *post("table:rule", GM, "secret_roll", {"ruling": "reveal", "note": TEXT}, unknown=True),
    *post("table:open_session", GM, given=world.between_sessions),
    *post("table:close_session", GM),
    *form("table:notes", GM, "session", {"notes": TEXT, "version": "{notes_version}"}),
]

CHECK = {"test": "check", "skill": "fr", "difficulty": 8}
RESISTED = {"test": "resisted", "skill": "fr", "reactor": "{sentry}"}
THE_OTHER_GAME = [replace(row, given=world.on_mhanan) for row in [
    *get("table:table", MEMBERS),
    *get("table:rules", MEMBERS),
    *get("characters:sheet", MEMBERS, "driver"),
    *post("characters:edit", OWNER_AND_GM, "unsaved", {"name": TEXT, "skills.fr": "-2"},
          query={"new": "{ana}"}),
    *form("characters:correct", GM, "driver", {"skills.fr": "-2", "entries": "{ledger_length}"}),
    *post("table:roll", OWNER_AND_GM, body=CHECK | MINE),
    *post("table:ask", GM, body=RESISTED | ASKING | {"dice": "6 6 / 1 2", "roll_now": "on"}),
    *get("table:preview", GM, query=CHECK | ASKING),
    *post("table:new_npc", GM, body={"name": TEXT, "skill": "fr", "level": "-3"}),
    *post("combat:initiative", GM, body={"characters": "{driver}", "skill": "fr"}),
    *post("api:make_roll", OWNER_AND_GM, body=CHECK | MINE),
    *get("api:campaign_odds", MEMBERS, "test_key", query={"level": 2, "difficulty": 8}),
    *form("characters:add_trait", OWNER_AND_GM, "driver",
          {"trait_name": "Flight", "trait_group": "spells", "level": "1", "reason": TEXT}),
]]
# fmt: on
