"""Who may use the bestiary, progress clocks and lists to roll on."""

from tests.permissions.rows import GM, MEMBERS, PLAYERS, TEXT, form, get, post

# fmt: off
CLOCK = {"name": TEXT, "size": 4}
PREPARATION_API = [
    *get("api:list_bestiary", GM),
    *post("api:take_npcs", GM, body={"npc": "{sentry}", "count": 2, "scene": "{scene}"}),
    *get("api:list_clocks", MEMBERS, "scene"),
    *post("api:add_clock", GM, "scene", CLOCK | {"hidden": True}),
    *post("api:tick_clock", GM, "clock", {"steps": 1}),
    *post("api:change_clock", GM, "clock", CLOCK),
    *post("api:remove_clock", GM, "clock"),
    *get("api:list_lists", GM, "scene"),
    *post("api:roll_on_list", GM, "scene", {"key": "{list}", "secret": True}),
]
PREPARATION = [
    *form("story:bestiary", GM, body={"npc": "{sentry}", "count": "2"}),
    *form("story:scene_bestiary", GM, "scene", {"npc": "{sniper}", "hidden": "on"}),
    *form("story:new_clock", GM, "scene", {"name": TEXT, "size": "4"}),
    *form("story:clock", GM, "clock", {"name": TEXT, "size": "4", "hidden": "true"}),
    *post("story:tick", GM, "clock"),
    *post("story:roll_on_notes", GM, "scene", {"list": "{list}"}),
    *post("story:roll_on_page", PLAYERS, "list_page", {"list": "{list}"}),
    *post("story:roll_on_page", GM, "list_page", {"list": "{list}", "secret": "true"}),
]
# fmt: on
