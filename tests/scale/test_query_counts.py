"""What the busiest requests ask of the database. A count that rises needs a good reason."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.live.tickets import Recipient
from config.demo.campaign import make_demo
from rolls.checks.free import roll_free
from rolls.display import feed
from rolls.history.index.indexing import catch_up
from rolls.log import last_position
from rolls.obstacles import obstacles
from tests.cast import Api, signed_in

# Only PostgreSQL needs a statement to tell the other workers.
NOTIFY = int(connection.vendor == "postgresql")


@pytest.fixture(params=[100, 600], ids=lambda rolls: f"{rolls}-rolls")
def seats(request, db):
    campaign = make_demo(rolls=request.param).campaign
    gm, player, *others = campaign.members.all()
    for obstacle in campaign.obstacles.all():
        obstacles.reveal(by=gm, obstacle_id=obstacle.id)
    roll_free(by=player, expression="1d6", note="zarabatana")
    catch_up(campaign.id)
    return gm, player, *others


def queries(work):
    """Without what only opens and closes a transaction."""
    with CaptureQueriesContext(connection) as made:
        result = work()
    assert getattr(result, "status_code", 200) in (200, 201, 204)
    # psycopg gives no text for a statement that it has prepared.
    return sum("SAVEPOINT" not in (query["sql"] or "") for query in made)


def test_a_roll_and_its_way_to_every_screen(seats):
    player = seats[1]
    character = str(player.characters.get().id)
    roll = {"test": "goal", "character": character, "skill": "atencao", "difficulty": 3}
    key = {"Idempotency-Key": uuid4().hex}
    browser, bot = signed_in(player, **key, **{"HX-Request": "true"}), Api(player)
    start = last_position(player.campaign_id)
    lenses = {Recipient(seat.viewer, "html", "en", "UTC") for seat in seats}

    bot.post("rolls", roll)  # It reads the state, which the others reuse.
    assert queries(lambda: browser.post(f"/c/{player.campaign_id}/roll/", roll)) == 7 + NOTIFY
    assert queries(lambda: bot.post("rolls", roll, **key)) == 6 + NOTIFY
    assert queries(lambda: feed.read_after(player.campaign_id, start, lenses)) == 1


def test_the_table_the_dashboard_and_the_history(seats):
    gm, player = seats[:2]
    oldest = gm.campaign.entries.get(position=20).id

    def visit(seat, path=""):
        browser = signed_in(seat)
        browser.get(f"/c/{seat.campaign_id}/")
        return queries(lambda: browser.get(f"/c/{seat.campaign_id}/{path}"))

    assert {
        "table": visit(player),
        "dashboard": visit(gm),
        "history": visit(player, "history/"),
        "last page": visit(player, f"history/?cursor={oldest}"),
        "filter": visit(player, f"history/?character={player.characters.get().id}&skill=atencao"),
        "search": visit(player, "history/?q=zarabatana"),
    } == {"table": 9, "dashboard": 9, "history": 9, "last page": 10, "filter": 11, "search": 14}
