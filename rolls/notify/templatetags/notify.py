"""What the includes in `templates/rolls/notify/` ask for."""

from django import template

from campaigns.accounts.models import User
from campaigns.lib import rows
from rolls.notify.models import Preferences
from rolls.notify.preferences import subject_of

register = template.Library()
register.filter("subject", subject_of)


@register.filter
def has_ended_device(user: User) -> bool:
    return user.subscriptions.filter(has_ended=True).exists()


@register.simple_tag
def preferences_for(user: User) -> Preferences | None:
    return next(iter(rows.select(Preferences, "user_id = %(user)s", user=user.id)), None)
