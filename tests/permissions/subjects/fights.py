"""Who may use the routes of fights."""

from rolls.combat import turns
from tests.permissions.rows import (
    GM,
    OWNER_AND_GM,
    TEXT,
    form,
    get,
    post,
)
from tests.permissions.subjects.play import ASKING, CONTEST


def on_anas_turn(world):
    turns.next_turn(by=world.gm)


def on_the_enemys_turn(world):
    turns.act_by_sides(by=world.gm, by_sides=True)
    turns.next_turn(by=world.gm)


# fmt: off
DESIGN = {"name": TEXT, "dno": "12", "weakness": TEXT, "vulnerable_to": "magical"}
CRASH = {"amount": "5", "blow": "collision", "other": "{truck}", "replaces": "{strike}"}
COMBAT = [
    *form("combat:initiative", GM, body={"characters": "{sniper}", "dice-{sniper}": "1 2 3"}),
    *post("combat:next_turn", ("another player", "gm"), body={"seen": "{turn}"}),
    *post("combat:next_turn", OWNER_AND_GM, given=on_anas_turn),
    *post("combat:previous_turn", GM, given=on_anas_turn),
    *form("story:turn", OWNER_AND_GM, "driver", {"text": TEXT}, given=on_anas_turn),
    *form("story:enemys_turn", GM, body={"text": TEXT}, given=on_the_enemys_turn),
    *form("combat:end", GM),
    *get("combat:attack", GM, query={"character": "{driver}"}),
    *post("combat:attack", GM, body=CONTEST | ASKING | {"distance": "5"}),
    *form("combat:act", OWNER_AND_GM, "driver", {"item": "{rifle}", "targets": "{sentry}"}),
    *post("combat:act", GM, "driver", {"targets": "{door}", "difficulty": "2", "note": TEXT}),
    *form("combat:terms", GM, body={"difficulty": "2", "applies_damage": "1"}),
    *post("combat:allow_attack", GM, "aimed", {"difficulty": "2"}, unknown=True),
    *post("combat:withdraw_attack", OWNER_AND_GM, "aimed", unknown=True),
    *post("combat:deal_damage", OWNER_AND_GM, "shot"),
    *post("combat:waive_damage", GM, "shot"),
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
    *post("combat:move_down", GM, "driver"),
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
# fmt: on
