"""Who may use the routes of sheets, missions and house rules."""

from campaigns.games.files import shipped_file
from campaigns.models import Campaign
from characters.models import Character, SheetEdit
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
from tests.permissions.world import between_missions


def an_edit_to_see(world):
    SheetEdit.objects.create(
        character_id=world["driver"], number=99, by=world.ana, part="rank", waits_for_gm=True
    )


def a_game_with_powers(world):
    file = shipped_file("vingador").replace("format = 1", "format = 2")
    Campaign.objects.filter(id=world.ana.campaign_id).update(ruleset="file", game_file=file)


def a_proposed_power(world):
    proposed = [{"name": "Grito", "key": "grito"}]
    Character.objects.filter(id=world["driver"]).update(proposed_powers=proposed)


# fmt: off
WRITTEN = {"name": TEXT, "backstory": TEXT, "notes": TEXT, "skills.pilotagem": "4",
           "justifications.pilotagem": TEXT, "specialties.pilotagem": TEXT}
SHEETS = [
    *get("characters:list", MEMBERS),
    *get("characters:mine", MEMBERS),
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
    *post("characters:edits_seen", GM, "driver", {"revision": "{driver_revision}"},
          given=an_edit_to_see),
    *post("characters:take_back", OWNER_AND_GM, "sent", unknown=True),
    *form("characters:discard", OWNER_AND_GM, "draft", unknown=True),
    *form("characters:hand_over", GM, "driver", {"player": "{bia}"}),
    *form("characters:powers", OWNER_AND_GM, "driver", {"name": TEXT, "text": TEXT},
          given=a_game_with_powers),
    *post("characters:powers", GM, "driver", {"approve": "grito"}, given=a_proposed_power),
    *form("characters:powers", GM, "sentry", {"name": TEXT}, given=a_game_with_powers,
          unknown=True),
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
# fmt: on
