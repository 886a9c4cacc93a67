"""Who may use the routes of the API."""

from tests.permissions.rows import (
    ANYONE,
    GM,
    MEMBERS,
    OWNER_AND_GM,
    PLAYERS,
    SIGNED_IN,
    TEXT,
    get,
    post,
)
from tests.permissions.subjects.fights import on_anas_turn
from tests.permissions.subjects.gear import GEAR_API
from tests.permissions.subjects.history import FILTERS
from tests.permissions.subjects.maps import MAPS_API
from tests.permissions.subjects.play import GOAL, MINE
from tests.permissions.subjects.preparation import PREPARATION_API
from tests.permissions.subjects.reuse import REUSE_API
from tests.permissions.subjects.story import STORY_API
from tests.permissions.subjects.talk import TALK_API
from tests.permissions.world import between_missions
from tests.pictures.samples import PNG

# fmt: off
SHEET = {"name": TEXT, "skills": {"pilotagem": 4}, "justifications": {"pilotagem": TEXT}}
AGAINST = {"test": "contest", "skill": "camuflagem", "reactor": {"character": "{sentry}"}}
API = [
    *get("api:list_waiting", SIGNED_IN),
    *get("api:openapi-json", ANYONE),
    *get("api:goal_odds", ANYONE, query={"level": 4, "difficulty": 3}),
    *get("api:contest_odds", ANYONE, query={"agent": 4, "reactor": 3}),
    *get("api:check_odds", ANYONE, query={"bonus": 2, "difficulty": 8}),
    *get("api:resisted_odds", ANYONE, query={"agent": 2, "reactor": -1}),
    *get("api:fate_odds", ANYONE, query={"hit_points": -5}),
    *post("api:parse_sheets", SIGNED_IN, body=SHEET, stores=False),
    *post("api:send_picture", PLAYERS, body=PNG, query={"description": TEXT}),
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
    *get("api:get_fight", MEMBERS),
    *post("api:start_fight", GM, body={"characters": ["{latecomer}"]}),
    *post("api:end_turn", OWNER_AND_GM, given=on_anas_turn),
    *post("api:turn_back", GM, given=on_anas_turn),
    *post("api:end_fight", GM, body={"clear_fallen": True}),
    *GEAR_API,
    *get("api:list_npcs", MEMBERS),
    *post("api:make_npc", GM, body={"name": TEXT, "skills": {"atencao": 3}}),
    *TALK_API,
    *MAPS_API,
    *PREPARATION_API,
    *STORY_API,
    *REUSE_API,
]
# fmt: on
