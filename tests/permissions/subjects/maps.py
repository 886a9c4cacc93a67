"""Who may see a map, lay it out and move on it."""

from tests.permissions.rows import GM, MEMBERS, OWNER_AND_GM, form, get, post

# fmt: off
MAPS_API = [
    *get("api:read_map", MEMBERS, "scene"),
    *post("api:set_map", GM, "scene", {"picture": "{pinned}", "width": 40}),
    *post("api:set_map", GM, "prepared_scene", {"width": 40, "height": 20}, unknown=True),
    *post("api:move", OWNER_AND_GM, "scene", {"character": "{driver}", "x": 1, "y": 0.5}),
]
PART = {"left": "15", "top": "0", "right": "25", "bottom": "4"}
MAPS = [
    *get("maps:page", MEMBERS, "scene"),
    *get("maps:page", GM, "prepared_scene", unknown=True),
    *get("maps:picture", MEMBERS, "scene"),
    *form("maps:edit", GM, "scene", {"pictures": "{pinned}", "width": "40"}),
    *form("maps:start", GM, "", {"name": "The ford", "pinned": "{pinned}"}),
    *post("maps:scale", GM, "scene", {"width": "60"}),
    *post("maps:remove", GM, "scene"),
    *post("maps:cover", GM, "scene", PART),
    *post("maps:uncover", GM, "scene", PART),
    *post("maps:move", OWNER_AND_GM, "scene", {"thing": "{driver}", "x": "3", "y": "4.5"}),
    *post("maps:move", GM, "scene", {"thing": "{door}", "x": "3", "y": "4.5"}),
    *post("maps:take_off", OWNER_AND_GM, "scene", {"thing": "{driver}"}),
    *post("maps:point", MEMBERS, "scene", {"x": "3", "y": "4"}, stores=False),
    *form("maps:look", MEMBERS, "scene"),
]
# fmt: on
