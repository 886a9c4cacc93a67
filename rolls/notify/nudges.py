"""The GM calls someone again, for whatever waits for them."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import live_seats, require_gm
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.notify import outbox
from rolls.notify.models import Notification
from rolls.notify.waiting import waits_for
from rolls.notify.watching import holding

NUDGES = Throttle("nudges of a seat", 1, HOUR)


@action
def nudge(*, by: Member, seat_id: UUID) -> Member:
    """Notifies a seat again, now or after their quiet hours. All GMs share the limit."""
    require_gm(by)
    seat = get_object_or_404(live_seats(), id=seat_id, campaign=by.campaign_id)
    names = {"name": seat.name}
    if not (items := waits_for(seat)):
        raise Invalid(_("Nothing waits for %(name)s now.") % names)
    NUDGES.spend(seat.id)
    with holding(seat) as watch:
        if not outbox.enqueue(seat, items, is_nudge=True):
            message = _("%(name)s has no notifications switched on for this. Send them a message.")
            raise Invalid(message % names)
        # The nudge says it all, so no ordinary notification need follow it.
        Notification.objects.filter(seat=seat, is_nudge=False, courier=None).delete()
        watch.marks = sorted(item.mark for item in items)
        watch.save()
    return seat
