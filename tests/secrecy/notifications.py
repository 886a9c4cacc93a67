"""What calls Bia's phone, and every mention that she can read in the table's Discord channel."""

from django.db.models import Q

from rolls.notify import outbox
from rolls.notify.discord.models import Hook
from rolls.notify.models import Notification, Preferences, PushKey, Subscription
from rolls.notify.preferences import preferences_of
from tests.cast import signed_in
from tests.rolls.notify.calling import look


def call_everyone(cast):
    PushKey.objects.create(public="the same in each performance")
    Hook.objects.create(campaign=cast.campaign, position=0)
    for seat in (cast.gm, cast.ana, cast.bia):
        Preferences.objects.create(user=seat.user, discord_id="1" * 18)
    key = signed_in(cast.bia).session.session_key
    Subscription.objects.create(user=cast.bia.user, session_key=key)


def notifications_for(bia):
    """Empties the outbox."""
    look()
    rows = Notification.objects.filter(Q(seat=bia) | Q(channel="discord"))
    lines = [
        f"{row.channel} {row.seat} {outbox.message_of(row, preferences_of(row.seat))}"
        for row in rows.order_by("seat__name", "id")
    ]
    Notification.objects.all().delete()
    return lines
