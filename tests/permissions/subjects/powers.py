"""Who may change pools and conditions, use powers and call rests."""

from characters.models import Character
from rolls.combat import wounds
from tests.permissions.rows import GM, OWNER_AND_GM, TEXT, form, get, post


def with_a_salve(world):
    salve = {"name": TEXT, "key": "salve", "text": TEXT, "heals": "1d6"}
    wounds.hurt(by=world.gm, character_id=world["driver"], amount="2")
    Character.objects.filter(id=world["driver"]).update(own_powers=[salve])
    wounds.hurt(by=world.gm, character_id=world["driver"], amount="1")
    return {"salve": "salve"}


# fmt: off
SPENDING = {"pool": "hit_points", "change": 1}
TREATMENT = {"target": "{scout}", "amount": "1d6"}
POWERS = [
    *get("combat:play", OWNER_AND_GM, "driver", given=with_a_salve),
    *post("combat:change_pool", OWNER_AND_GM, "driver", SPENDING),
    *post("combat:set_condition", GM, "driver", {"condition": TEXT, "rounds": "2"}),
    *post("combat:treat", OWNER_AND_GM, "driver", TREATMENT),
    *get("combat:use_power", OWNER_AND_GM, "driver", query={"power": "salve"}, given=with_a_salve),
    *post("combat:use_power", OWNER_AND_GM, "driver",
          {"power": "salve", "target": "{scout}", "note": TEXT}, given=with_a_salve),
    *form("combat:rest", GM, body={"characters": "{driver}"}),
    *post("api:change_pool", OWNER_AND_GM, "driver", SPENDING | {"note": TEXT}),
    *post("api:set_condition", GM, "driver", {"condition": TEXT, "on": True, "rounds": 2}),
    *post("api:treat_wounds", OWNER_AND_GM, "driver", TREATMENT),
    *post("api:use_power", OWNER_AND_GM, "driver salve", {"targets": ["{scout}"]},
          given=with_a_salve),
    *post("api:rest", GM, body={"characters": ["{driver}"]}),
]
# fmt: on
