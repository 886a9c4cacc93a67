"""Who may use the routes of notifications."""

from datetime import timedelta

from django.utils import timezone

from rolls.notify.models import Subscription
from tests.cast import signed_in
from tests.permissions.rows import ANYONE, GM, PLAYERS, SIGNED_IN, form, get, post
from tests.rolls.notify.push_service import Device

BROWSER = Device(service=None).subscription
NEXT_WEEK = str(timezone.now().date() + timedelta(days=7))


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
    *form("notify:away", PLAYERS, body={"until": NEXT_WEEK}),
    *post("notify:back", PLAYERS, stores=False),
]
# fmt: on
