"""A notification on each device where the person switched them on."""

import json

from django.conf import settings
from django.utils.crypto import salted_hmac

from campaigns.models import Member
from rolls.notify.channel import Channel, Message, Retry
from rolls.notify.models import Notification, Preferences, Subscription
from rolls.notify.push import service
from rolls.notify.push.subscriptions import is_signed_in, prune
from rolls.notify.state import announce_a_change_of_reach

GONE = (404, 410)


class WebPush(Channel):
    def addresses(self, seat: Member, preferences: Preferences) -> list[Subscription | None]:
        return [device for device in prune(seat.user_id) if not device.has_ended]

    def send(self, row: Notification, preferences: Preferences, message: Message) -> Retry | None:
        if not ((device := row.subscription) and not device.has_ended and service.is_installed()):
            return None
        if not is_signed_in(device):
            device.delete()
            return None
        # One to a campaign on each device, and nothing by which a service could link two people.
        topic = salted_hmac("push topic", f"{row.seat_id} {device.id}").hexdigest()[:32]
        url = f"{settings.PUBLIC_URL or device.site}{message.path}"
        data = {"title": message.title, "body": message.text, "url": url, "tag": topic}
        reply = service.send(device, json.dumps(data, ensure_ascii=False).encode(), topic)
        if reply.status in GONE:
            Subscription.objects.filter(id=device.id).update(has_ended=True)
            announce_a_change_of_reach(device)
        return Retry(reply.wait) if reply.status in (0, 429) or reply.status >= 500 else None
