"""Deletes what has expired. `serve` runs this daily."""

from django.contrib.sessions.backends.db import SessionStore

from campaigns.accounts.links import forget_expired_links
from campaigns.accounts.throttles import forget_old_tallies
from campaigns.group.deletion import purge_deleted_campaigns
from campaigns.group.invitations import forget_expired_invitations
from campaigns.pictures.storing import sweep_unused_pictures
from campaigns.web.repeats import forget_old_receipts


def tidy_up() -> None:
    forget_expired_links()
    forget_expired_invitations()
    forget_old_tallies()
    forget_old_receipts()
    SessionStore.clear_expired()
    purge_deleted_campaigns()
    sweep_unused_pictures()
