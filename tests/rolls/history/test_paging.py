from rolls.free import roll_free
from tests.cast import Api, signed_in


def test_paging_while_rolls_arrive_has_no_repeat_and_no_gap(cast):
    made = [str(roll_free(by=cast.ana, expression="1d6").id) for _ in range(7)]
    api, read, cursor = Api(cast.bia), [], ""
    while cursor is not None:
        answer = api.get("rolls", limit=3, cursor=cursor).json()
        read += [item["id"] for item in answer["items"]]
        cursor = answer["next"]
        roll_free(by=cast.ana, expression="1d6")
    assert read == made[::-1]
    for path in ("history/", f"r/{made[0]}/"):
        assert made[0] in signed_in(cast.bia).get(f"/c/{cast.campaign.id}/{path}").text
