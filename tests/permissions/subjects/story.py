"""Who may post, read and run scenes."""

from rolls.story import scenes
from rolls.story.posts import Draft, write_post
from tests.permissions.rows import GM, MEMBERS, OWNER_AND_GM, PLAYERS, TEXT, form, get, post
from tests.permissions.world import with_the_driver_apart


def played_apart(world):
    scenes.set_cast(by=world.gm, scene_id=world["scene"], character_ids=[world["driver"]])
    write_post(by=world.gm, draft=Draft(text="Fog", scene_id=world["scene"]))
    scenes.close_scene(by=world.gm, scene_id=world["scene"])


# fmt: off
SAID = {"text": TEXT}
STORY_API = [
    *get("api:list_posts", MEMBERS, query={"scene": "{scene}", "cursor": "{post}"}),
    *post("api:make_post", PLAYERS, body=SAID | {"scene": "{scene}", "to": ["{scout}"]}),
    *post("api:make_post", OWNER_AND_GM, body=SAID | {"character": "{driver}"}),
    *post("api:make_post", OWNER_AND_GM, body=SAID | {"answers": "{whisper}"}, unknown=True),
    *post("api:make_post", GM, body=SAID | {"calls": ["{driver}"]}),
    *post("api:edit_post", GM, "narration", SAID),
    *post("api:withdraw_post", OWNER_AND_GM, "post"),
    *post("api:withdraw_post", OWNER_AND_GM, "whisper", unknown=True),
    *post("api:mark_read", MEMBERS, body={"post": "{post}"}, stores=False),
    *get("api:list_calls", MEMBERS),
    *post("api:pass_call", OWNER_AND_GM, body={"character": "{driver}"}),
    *get("api:list_scenes", MEMBERS),
    *post("api:make_scene", GM, body={"name": TEXT, "characters": ["{driver}"]}),
    *post("api:add_piece", GM, "scene", {"npc": "{sniper}", "stays_hidden": True}),
    *post("api:set_cast", GM, "prepared_scene", {"characters": ["{driver}"]}, unknown=True),
    *post("api:open_scene", GM, "prepared_scene", unknown=True),
    *post("api:set_light", GM, "scene", {"condition": "fog"}),
    *post("api:close_scene", GM, "scene"),
    *post("api:share_scene", GM, "scene", given=played_apart),
]
STORY_PAGES = [
    *get("table:table", MEMBERS, query={"scene": "{scene}"}),
    *get("story:page", MEMBERS, query={"scene": "{scene}", "before": "{post}"}),
    *get("story:page", GM, query={"as": "{ana}", "around": "{post}"}),
    *post("story:read_ahead", MEMBERS, body={"entries": "{post}"}, stores=False),
    *post("story:read", MEMBERS, "post", stores=False),
    *post("story:write", PLAYERS, body=SAID | {"scene": "{scene}", "to": "{bia}"}),
    *post("story:write", OWNER_AND_GM,
          body=SAID | {"as": "{driver}", "skill": "pilotagem", "difficulty": "3"}),
    *post("story:write", GM, body=SAID | {"calls": "{driver}"}),
    *post("story:preview", PLAYERS, body=SAID, stores=False),
    *post("story:writing", PLAYERS, body={"scene": "{scene}", "to": "{bia}"}, stores=False),
    *get("story:change", OWNER_AND_GM, "post"),
    *post("story:change", GM, "narration", SAID | {"edits": "0"}),
    *post("story:withdraw", OWNER_AND_GM, "whisper", unknown=True),
    *post("story:stop_waiting", GM, "narration", {"character": "{driver}"}),
    *post("story:pass", OWNER_AND_GM, "driver"),
    *form("story:new_scene", GM, body={"name": TEXT, "characters": "{driver}"},
          given=with_the_driver_apart),
    *form("story:scene", GM, "scene", {"name": TEXT, "notes": TEXT, "revision": "1"}),
    *form("story:cast", GM, "scene", {"characters": "{driver}"}),
    *post("story:open_scene", GM, "prepared_scene", unknown=True),
    *post("story:discard_scene", GM, "prepared_scene", unknown=True),
    *post("story:close_scene", GM, "scene"),
    *form("story:share_scene", GM, "scene", given=played_apart),
    *form("story:prepared_post", GM, "scene", SAID | {"as": "{sentry}"}),
    *post("story:release", GM, "prepared_post"),
    *post("story:discard_post", GM, "prepared_post"),
    *form("story:new_npcs", GM, "scene", {"name": TEXT, "count": "2", "notes": TEXT}),
    *form("story:new_obstacle", GM, "scene",
          {"name": TEXT, "test": "goal", "skill": "pilotagem", "difficulty": "3"}),
    *form("story:new_object", GM, "scene", {"name": TEXT, "dno": "5"}),
    *form("story:add_piece", GM, "scene", {"npc": "{sniper}"}),
    *post("story:remove_piece", GM, "piece"),
]
# fmt: on
