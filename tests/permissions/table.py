"""Who may do what: a valid request for every route and method, and the people who may make it.

The rules behind it:
- A campaign is for its members. A spectator reads what is public, and changes only their own seat.
- A player acts for their own characters, and the GM for anyone's.
- A sheet is between its player and the GM until it is approved.
- Missions, rules, NPCs, obstacles, the fight, every bonus and every secret are the GM's.
- A token does just what its owner can.
"""

from dataclasses import replace

from tests.permissions import world
from tests.permissions.rows import (
    ANYONE,
    GM,
    MEMBERS,
    OWNER,
    OWNER_AND_GM,
    PLAYERS,
    SIGNED_IN,
    TEXT,
    form,
    get,
    post,
)
from tests.permissions.world import PASSWORD, between_missions

# fmt: off
NEWCOMER = {"username": TEXT, "password": PASSWORD}
ACCOUNTS = [
    *get("home", SIGNED_IN),
    *get("healthz", ANYONE),
    *post("set_language", ANYONE, body={"language": "pt-br", "next": "/"}, stores=False),
    *form("accounts:sign_in", ANYONE, body={"username": "{username}", "password": PASSWORD}),
    *post("accounts:sign_out", ANYONE, stores=False),
    *form("accounts:sign_up", (), body=NEWCOMER),
    *form("accounts:sign_up", ANYONE, body=NEWCOMER, given=world.open_to_strangers),
    *form("accounts:set_up", ANYONE, "owner_secret", NEWCOMER, given=world.a_new_server),
    *form("accounts:enter", ANYONE, "device_secret"),
    *get("accounts:account", SIGNED_IN),
    *form("accounts:change_password", SIGNED_IN,
          body={"current": PASSWORD, "password": "a newer and better one"}),
    *post("accounts:add_device", SIGNED_IN),
    *post("accounts:make_token", SIGNED_IN, body={"name": TEXT}),
    *post("accounts:revoke_token", OWNER, "token", unknown=True),
    *post("accounts:admit_strangers", OWNER, body={"allowed": "on"},
          given=world.ana_owns_the_server),
    *form("accounts:delete", SIGNED_IN, body={"current": PASSWORD}),
]

GROUP = [
    *form("campaigns:new", SIGNED_IN,
          body={"name": TEXT, "ruleset": "vingador", "own_skills": "tiro"}),
    *form("campaigns:join", ANYONE, "invitation_code", NEWCOMER, query={"switch": "1"}),
    *get("campaigns:join", ANYONE, "invitation_code"),
    *get("campaigns:people", MEMBERS),
    *get("campaigns:seat", OWNER_AND_GM, "ana"),
    *post("campaigns:seat", OWNER_AND_GM, "ana", {"name": TEXT}),
    *post("campaigns:seat", GM, "ana", {"name": TEXT, "role": "gm"}),
    *form("campaigns:remove", GM, "ana"),
    *post("campaigns:offer_seat", GM, "ana"),
    *form("campaigns:leave", MEMBERS),
    *post("campaigns:invite", GM, body={"role": "gm", "days": "7"}),
    *get("campaigns:invitation", GM, "invitation"),
    *post("campaigns:revoke", GM, "invitation"),
    *post("campaigns:settings", GM, body={"name": TEXT}),
    *form("campaigns:delete", GM),
    *post("campaigns:restore", GM, given=world.deleted, unknown=True),
]

WRITTEN = {"name": TEXT, "backstory": TEXT, "notes": TEXT, "skills.pilotagem": "4",
           "justifications.pilotagem": TEXT, "specialties.pilotagem": TEXT}
SHEETS = [
    *get("characters:list", MEMBERS),
    *get("characters:new", PLAYERS),
    *get("characters:new", OWNER_AND_GM, query={"player": "{ana}"}),
    *form("characters:edit", OWNER_AND_GM, "unsaved", WRITTEN, query={"new": "{ana}"}),
    *form("characters:edit", OWNER_AND_GM, "driver", WRITTEN | {"revision": "{driver_revision}"}),
    *post("characters:edit", OWNER_AND_GM, "draft",
          WRITTEN | {"revision": "{draft_revision}", "intent": "send"}, unknown=True),
    *get("characters:sheet", MEMBERS, "driver"),
    *get("characters:sheet", MEMBERS, "fallen"),
    *get("characters:sheet", OWNER_AND_GM, "draft", unknown=True),
    *get("characters:sheet", OWNER_AND_GM, "sent", unknown=True),
    *post("characters:review", GM, "sent", {"revision": "{sent_revision}"}, unknown=True),
    *post("characters:review", GM, "sent",
          {"verdict": "return", "comment": TEXT, "comment.atencao": TEXT}, unknown=True),
    *post("characters:take_back", OWNER_AND_GM, "sent", unknown=True),
    *form("characters:discard", OWNER_AND_GM, "draft", unknown=True),
    *form("characters:hand_over", GM, "driver", {"player": "{bia}"}),
    *get("characters:record", MEMBERS, "driver"),
    *get("characters:record", OWNER_AND_GM, "draft", unknown=True),
    *get("characters:record_after", MEMBERS, "driver past_mission"),
    *form("characters:undo", GM, "driver award", {"reason": TEXT}),
    *form("characters:correct", GM, "driver",
          {"skills.frieza": "2", "reason": TEXT, "entries": "{ledger_length}"}),
    *form("characters:death", GM, "driver", {"reason": TEXT}),
    *form("transfer:import", PLAYERS, body={"text": f"Name: {TEXT}\nPiloting: 4"}, stores=False),
    *post("transfer:confirm", PLAYERS,
          body={"0-wanted": "on", "0-name": TEXT, "0-player": "{ana}", "0-sheet": "{previewed}"}),
    *get("transfer:blank", MEMBERS),
    *get("transfer:print", MEMBERS, "driver", query={"annex": "1"}),
    *get("transfer:print", GM, "sentry", unknown=True),
    *get("transfer:export", MEMBERS, "driver"),
    *get("transfer:export", OWNER_AND_GM, "draft", query={"format": "json"}, unknown=True),
    *get("transfer:export", GM, "sentry", query={"format": "bbcode"}, unknown=True),
]

MISSIONS = [
    *get("characters:missions", MEMBERS),
    *form("characters:prepare_mission", GM, body={"name": TEXT, "briefing": TEXT}),
    *form("characters:edit_mission", GM, "mission", {"name": TEXT, "briefing": TEXT}),
    *post("characters:edit_mission", GM, "next_mission", {"discard": "1"}, unknown=True),
    *form("characters:start_mission", GM, body={"mission": "{next_mission}"},
          given=between_missions),
    *post("characters:start_mission", GM, body={"name": TEXT}, given=between_missions),
    *post("characters:join_mission", OWNER_AND_GM, "latecomer"),
    *form("characters:close_mission", GM, "mission", {"dead": "{wounded}"}),
    *get("debrief:latest", MEMBERS),
    *get("debrief:mission", MEMBERS, "past_mission"),
    *form("debrief:propose", OWNER_AND_GM, "driver",
          {"level": "1", "justification": TEXT, "teacher": "{scout}", "course": TEXT,
           "rolls": "{repair}"},
          query={"skill": "mecanica"}, given=between_missions),
    *post("characters:approve_purchase", GM, "purchase"),
    *post("characters:return_purchase", GM, "purchase", {"comment": TEXT}),
    *post("characters:withdraw_purchase", OWNER_AND_GM, "purchase"),
]

HOUSE_RULES = [
    *get("table:rules", MEMBERS),
    *get("characters:house_rules", GM),
    *post("characters:set_points", GM, body={"budget": "40", "cap": "12", "award": "5"}),
    *post("characters:set_borrowing", GM, body={"dying": "on"}),
    *post("characters:move_skills", GM, body={"group.frieza": "professional"}),
    *post("characters:add_skill", GM, body={"name": TEXT, "group": "combat"}),
    *post("characters:change_skill", GM, body={"skill": "{own_skill}", "name": TEXT}),
    *post("characters:change_skill", GM, body={"skill": "{own_skill}", "remove": "1"}),
]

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
    *post("table:next_round", GM, body={"round": "{round}"}),
    *post("table:narrate", GM, body={"note": TEXT, "to": "{ana}"}),
    *get("table:ask", GM, query={"character": "{driver}", "reactor": "{sentry}"}),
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

DESIGN = {"name": TEXT, "dno": "12", "weakness": TEXT, "vulnerable_to": "magical"}
CRASH = {"amount": "5", "blow": "collision", "other": "{truck}", "replaces": "{strike}"}
COMBAT = [
    *form("combat:initiative", GM, body={"characters": "{sniper}", "dice-{sniper}": "1 2 3"}),
    *post("combat:next_turn", GM, body={"seen": "{turn}"}),
    *post("combat:end", GM),
    *get("combat:attack", GM, query={"character": "{driver}"}),
    *post("combat:attack", GM, body=CONTEST | ASKING | {"distance": "5"}),
    *post("combat:dismiss_hit", GM, "hit"),
    *form("combat:fighter", GM, "sentry", {"amount": f"2d6 # {TEXT}", "hit": "{hit}"}),
    *form("combat:fighter", GM, "wounded", {"amount": "4", "heal": "1", "note": TEXT}),
    *post("combat:figures", GM, "sentry", {"maximum": "20", "movement": "6"}),
    *post("combat:show", GM, "sentry", {"shown": "1"}),
    *post("combat:blind", GM, "driver", {"blind": "1"}),
    *post("combat:roll_dying", OWNER_AND_GM, "wounded"),
    *post("combat:rule_fate", GM, "wounded", {"fate": "hours", "duration": "3"}),
    *post("combat:wake", GM, "wounded"),
    *post("combat:confirm_death", GM, "wounded"),
    *post("combat:move_up", GM, "driver"),
    *post("combat:leave", GM, "driver"),
    *form("combat:condition", GM, body={"condition": "darkness"}),
    *form("combat:time", GM, body={"days": "1", "hours": "2"}),
    *form("combat:new_prop", GM, body=DESIGN),
    *form("combat:edit_prop", GM, "door", DESIGN),
    *post("combat:hide_prop", GM, "door", {"hidden": "1"}),
    *post("combat:remove_prop", GM, "door"),
    *get("combat:strike", GM, "door", query={"replaces": "{strike}"}),
    *post("combat:strike", GM, "door", CRASH | {"note": TEXT}),
    *get("combat:reckoning", GM, "door", query=CRASH),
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
    *post("table:ask", GM, body=RESISTED | ASKING | {"dice": "6 6 / 1 2"}),
    *get("table:preview", GM, query=CHECK | ASKING),
    *post("table:new_npc", GM, body={"name": TEXT, "skill": "fr", "level": "-3"}),
    *post("combat:initiative", GM, body={"characters": "{driver}", "skill": "fr"}),
    *post("api:make_roll", OWNER_AND_GM, body=CHECK | MINE),
]]

FILTERS = {"mission": "{mission}", "session": "{session}", "character": "{driver}"}
HISTORY = [
    *get("history:log", MEMBERS),
    *get("history:statistics", MEMBERS, query={"of": "{mission}"}),
    *get("history:recaps", MEMBERS),
    *get("history:recap", MEMBERS, "past_mission"),
    *get("history:session_recap", MEMBERS, "mission session"),
    *get("history:entry", MEMBERS, "roll"),
    *get("history:entry", ANYONE, "roll", given=world.open_permalinks),
    *get("history:entry", OWNER_AND_GM, "private_roll", given=world.open_permalinks, unknown=True),
    *get("history:entry", GM, "secret_roll", given=world.open_permalinks, unknown=True),
    *get("history:copy_entry", MEMBERS, "roll"),
    *get("history:copy_round", MEMBERS, query={"of": "{roll}"}),
    *get("history:copy_request", MEMBERS, "request"),
    *get("history:downloads", MEMBERS),
    *get("history:csv", MEMBERS, query=FILTERS),
    *get("history:export", MEMBERS),
    *form("history:discord", GM, body={"address": world.WEBHOOK}),
    *form("history:discord", GM, body={"do": "remove"}, given=world.posting_to_discord),
    *form("history:import", SIGNED_IN, body={"file": "{export}"}),
]

SHEET = {"name": TEXT, "skills": {"pilotagem": 4}, "justifications": {"pilotagem": TEXT}}
AGAINST = {"test": "contest", "skill": "camuflagem", "reactor": {"character": "{sentry}"}}
API = [
    *get("api:openapi-json", ANYONE),
    *get("api:goal_odds", ANYONE, query={"level": 4, "difficulty": 3}),
    *get("api:contest_odds", ANYONE, query={"agent": 4, "reactor": 3}),
    *get("api:check_odds", ANYONE, query={"bonus": 2, "difficulty": 8}),
    *get("api:resisted_odds", ANYONE, query={"agent": 2, "reactor": -1}),
    *get("api:fate_odds", ANYONE, query={"hit_points": -5}),
    *post("api:parse_sheets", SIGNED_IN, body=SHEET, stores=False),
    *get("api:list_characters", MEMBERS, query={"cursor": "{driver}"}),
    *post("api:submit_character", PLAYERS, body=SHEET),
    *get("api:get_character", MEMBERS, "driver"),
    *get("api:get_character", OWNER_AND_GM, "draft", unknown=True),
    *post("api:approve_character", GM, "sent", unknown=True),
    *post("api:propose_purchase", OWNER_AND_GM, "driver",
          {"skill": "mecanica", "level": 1, "justification": TEXT, "teacher": "{scout}"},
          given=between_missions),
    *post("api:approve_purchase", GM, "purchase"),
    *get("api:list_missions", MEMBERS, query={"cursor": "{past_mission}"}),
    *post("api:start_mission", GM, body={"name": TEXT}, given=between_missions),
    *post("api:close_mission", GM, "mission", {"dead": ["{wounded}"]}),
    *post("api:make_roll", PLAYERS, body={"test": "free", "expression": "2d6+3"}),
    *post("api:make_roll", OWNER_AND_GM, body=GOAL | MINE),
    *post("api:make_roll", OWNER_AND_GM, body=AGAINST | MINE),
    *post("api:make_roll", OWNER_AND_GM, body={"request": "{request}"}),
    *post("api:make_roll", OWNER_AND_GM, body={"obstacle": "{obstacle}"} | MINE),
    *post("api:make_roll", GM, body=GOAL | MINE | {"visibility": "secret"}),
    *post("api:make_roll", GM, body=AGAINST | MINE | {"bonus": 2}),
    *post("api:make_roll", GM,
          body=AGAINST | MINE | {"reactor": {"character": "{scout}", "passive": True}}),
    *get("api:list_rolls", MEMBERS, query={"cursor": "{roll}"}),
    *get("api:get_roll", MEMBERS, "roll"),
    *get("api:get_roll", OWNER_AND_GM, "private_roll", unknown=True),
    *get("api:get_roll", GM, "secret_roll", unknown=True),
    *post("api:make_ruling", GM, "roll", {"ruling": "void", "note": TEXT}),
    *get("api:events", MEMBERS),
    *get("api:rolls_as_csv", MEMBERS, query=FILTERS),
    *get("api:export_campaign", MEMBERS),
    *get("api:list_obstacles", MEMBERS),
    *post("api:make_obstacle", GM, body=AGAINST | {"name": TEXT}),
    *get("api:list_requests", MEMBERS),
    *post("api:make_request", GM, body={"obstacle": "{obstacle}", "characters": ["{driver}"]}),
    *post("api:make_request", GM, body=GOAL | {"characters": ["{driver}"]}),
    *post("api:next_round", GM),
    *get("api:list_npcs", MEMBERS),
    *post("api:make_npc", GM, body={"name": TEXT, "skills": {"atencao": 3}}),
]
# fmt: on

ROWS = [*ACCOUNTS, *GROUP, *SHEETS, *MISSIONS, *HOUSE_RULES, *THE_TABLE, *COMBAT, *HISTORY, *API]
ROWS += THE_OTHER_GAME
# django-ninja names its root so that it can be reversed. It is a 404 for everyone.
NOT_A_PAGE = {"api:api-root"}
