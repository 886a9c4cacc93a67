"""Deleting an account. Its seats stay, empty, so the log and the sheets are whole."""

from django.utils.translation import gettext as _

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.accounts.passwords import confirm_password
from campaigns.accounts.sessions import holding
from campaigns.actions import locked
from campaigns.group.deletion import restorable_seats
from campaigns.group.seats import is_last_gm, vacate
from campaigns.lib.refusals import Conflict, Problem
from campaigns.models import Campaign


def delete_account(*, user: User, password: str) -> None:
    confirm_password(user, password)
    with holding(user):
        if obstacles := reasons_to_stay(user):
            raise Conflict.listing(obstacles)
        for seat in user.seats.select_related("campaign").order_by("campaign_id"):
            with locked(seat.campaign):
                vacate(seat)
        User.objects.filter(id=user.id).delete()


def reasons_to_stay(user: User) -> list[Problem]:
    message = _("You are the only GM of “%(name)s”. Make someone else GM, or delete it.")
    return [
        Problem(None, message % {"name": seat.campaign.name})
        for seat in seats_of(user)
        if is_last_gm(seat)
    ]


def campaigns_lost_with(user: User) -> list[Campaign]:
    """Returns the deleted campaigns that nobody but this user can restore."""
    return [seat.campaign for seat in restorable_seats(user) if is_last_gm(seat)]
