"""Who may use the routes of notifications."""

from rolls.notify.models import Subscription
from tests.cast import signed_in
from tests.permissions.rows import ANYONE, GM, SIGNED_IN, form, get, post
from tests.rolls.notify.push_service import Device

BROWSER = Device(service=None).subscription


def ana_can_be_called(world):
    key = signed_in(world.ana).session.session_key
    Subscription.objects.create(user=world.ana.user, session_key=key, **BROWSER)


# fmt: off
NOTIFY = [
    *get("notify:manifest", ANYONE),
    *get("notify:service_worker", ANYONE),
    *form("notify:preferences", SIGNED_IN, body={
        "subjects": "turn", "quiet_from": "22:00", "quiet_until": "07:00", "discord_id": "3" * 18}),
    *post("notify:subscribe", SIGNED_IN, body=BROWSER),
    *post("notify:unsubscribe", SIGNED_IN, stores=False),
    *get("notify:renewal", SIGNED_IN),
    *post("notify:dismiss", SIGNED_IN, stores=False),
    *get("notify:count", SIGNED_IN, query={"campaign": "{campaign}"}),
    *post("notify:seen", SIGNED_IN, body={"campaign": "{campaign}", "mark": "0"}, stores=False),
    *post("notify:nudge", GM, "ana", given=ana_can_be_called),
]
# fmt: on
