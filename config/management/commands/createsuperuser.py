from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.console import HostCommand


class Command(HostCommand):
    """Stands in for Django's, which cannot make Quartel's accounts."""

    help = "Not used: serve prints a link that makes the owner's account."

    def handle(self, **options: Any) -> None:
        raise CommandError(_("Run serve: it prints a link that makes the owner's account."))
