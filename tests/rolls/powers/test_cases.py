"""The sample sheets of format 2, with their right values, played through the API."""

import pytest

from campaigns.accounts.models import User
from campaigns.group.founding import found_campaign
from tests.cast import Api, make_seat
from tests.rolls.powers.coven import CASES, game_file


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["game"])
def test_a_sheet_has_its_values_pools_and_odds_at_each_step(db, case):
    user = User.objects.create(username="gm")
    seat = found_campaign(user=user, name="Mesa", game_file=game_file(case["game"]))
    gm, player = Api(seat), Api(make_seat(seat.campaign, "ana"))
    who = player.post("characters", case["sheet"]).json()["id"]
    assert gm.post(f"characters/{who}/approve", {}).status_code == 200
    sheet = player.get(f"characters/{who}").json()
    assert (sheet["values"], sheet["pools"]) == (case["values"], case["pools"])

    for step in case["steps"]:
        if "odds" in step:
            odds = player.get("odds/teste", character=who, **step["odds"]).json()
            assert odds == {"odds": step["are"]}
            continue
        if "condition" in step:
            sent = gm.post(f"characters/{who}/conditions", step | {"on": True})
        elif "rest" in step:
            sent = gm.post("rests", {})
        else:
            change = {"pool": step["pool"], "change": step["change"]}
            sent = player.post(f"characters/{who}/pools", change)
        assert sent.status_code == (422 if step.get("refused") else 201)
        if "now" in step:
            pools = player.get(f"characters/{who}").json()["pools"]
            assert pools[step["pool"]]["now"] == step["now"]
