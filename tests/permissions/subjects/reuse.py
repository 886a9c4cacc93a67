"""Who may copy a scene or a mission, and take a mission's file out or in."""

import json

from tests.permissions.rows import GM, TEXT, form, get, post
from tests.permissions.visits import File

_MISSION = {"format": "quartel-mission", "version": 1, "game": ["Vingador Negro"], "name": TEXT}
MISSION_FILE = json.dumps(_MISSION | {"scenes": [{"name": TEXT}]}).encode()

# fmt: off
REUSE_API = [
    *get("api:download_mission", GM, "mission"),
    *get("api:download_mission", GM, "next_mission", unknown=True),
    *post("api:upload_mission", GM, body=MISSION_FILE),
]
REUSE = [
    *form("reuse:copy_scene", GM, "scene", {"name": TEXT, "mission": "{next_mission}"}),
    *form("reuse:copy_scene", GM, "prepared_scene", {"name": TEXT}, unknown=True),
    *form("reuse:copy_mission", GM, "mission", {"name": TEXT}),
    *form("reuse:copy_mission", GM, "next_mission", {"name": TEXT}, unknown=True),
    *get("reuse:download", GM, "past_mission"),
    *get("reuse:download", GM, "next_mission", unknown=True),
    *post("reuse:discard", GM, "next_mission", unknown=True),
    *form("reuse:import", GM, body={"file": File(MISSION_FILE)}),
]
# fmt: on
