"""Checks whether open streams may stay open.

A dismissal says so sooner, but one can be missed: it may come between a view's check and the hub's
taking the stream, or from another process beside SQLite.
"""

from collections.abc import Collection

from django.contrib.sessions.models import Session
from django.utils import timezone

from campaigns.access import live_seats
from campaigns.accounts.models import Token, User, digest_of
from campaigns.live.tickets import StreamTicket


def still_valid(tickets: Collection[StreamTicket]) -> set[StreamTicket]:
    """Returns the tickets whose seat, role and sign-in still hold, in at most four queries."""
    seats = live_seats().filter(id__in={ticket.holder_id for ticket in tickets}).order_by()
    holders = {
        (seat_id, role, str(user_id)): digest_of(password)
        for seat_id, role, user_id, password in seats.exclude(user=None).values_list(
            "id", "role", "user_id", "user__password"
        )
    }
    at_home = User.objects.filter(id__in={each.holder_id for each in tickets if not each.has_seat})
    for user_id, password in at_home.values_list("id", "password"):
        holders[user_id, "", str(user_id)] = digest_of(password)
    shown = [ticket.credential for ticket in tickets]
    tokens = Token.objects.filter(digest__in={each.token for each in shown if each.token})
    sessions = Session.objects.filter(
        session_key__in={each.session for each in shown if each.session},
        expire_date__gt=timezone.now(),
    )
    digests = set(tokens.values_list("digest", flat=True))
    keys = set(sessions.values_list("session_key", flat=True))

    def stands(ticket: StreamTicket) -> bool:
        credential = ticket.credential
        password = holders.get((ticket.holder_id, ticket.holder_role, credential.user))
        is_signed_in = credential.session in keys and credential.password == password
        return password is not None and (is_signed_in or credential.token in digests)

    return set(filter(stands, tickets))
