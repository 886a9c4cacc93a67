"""Someone says that they are away until a day, and is not waited for meanwhile."""

from datetime import date, datetime, time, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.notify import outbox
from rolls.notify.models import Absence, Notification

LONGEST = timedelta(days=365)


@action
def go_away(*, by: Member, until: date) -> None:
    """Marks the seat as away until that day begins, in the current time zone."""
    require_player(by)
    today = timezone.localdate()
    if not today < until <= today + LONGEST:
        raise Invalid(_("Choose a day after today, and within a year."), "until")
    ends_at = datetime.combine(until, time(), timezone.get_current_timezone())
    Absence.objects.update_or_create(seat=by, defaults={"until": until, "ends_at": ends_at})
    outbox.weigh_again(Notification.objects.filter(seat=by))


@action
def come_back(*, by: Member) -> None:
    require_player(by)
    Absence.objects.filter(seat=by).delete()
    outbox.weigh_again(Notification.objects.filter(seat=by))
