"""Whether all is well with this server, in plain words. Nothing here reads a campaign."""

import shutil
import sys

from django.conf import settings
from django.db.models import Max
from django.template.defaultfilters import filesizeformat
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from campaigns.accounts.models import User
from campaigns.lib.disk import KEPT_FREE
from config.backups.automatic import backups_folder, last_daily
from config.models import DailyBackup
from config.server.finding import Finding
from config.serving.reach import TAILSCALE, Reach, reach
from config.serving.renames import renames
from rolls.notify.models import Notification
from rolls.notify.push import service

LOW_DISK = 5 * KEPT_FREE
# With the outbox's pauses, this many failures in a row take about eight minutes.
PUSH_FAILURES = 6


def findings() -> list[Finding]:
    daily, way_in = last_daily(), reach()
    found = [_address(way_in), _tunnel(way_in), _disk(daily), _backup(daily), _push(way_in)]
    return [finding for finding in found if finding]


def _address(way_in: Reach) -> Finding | None:
    """Tells who can come. No kind of address is a fault, since each suits some group."""
    if way_in.trouble:
        return None
    about = Finding("address", _("Address"), detail=way_in.address)
    if way_in.tunnel == TAILSCALE and (known := _lost_address()) not in ("", way_in.address):
        remedy = _(
            "Tailscale gave this computer another name, so %s no longer opens. Give it its old "
            "name back, or send everyone this address. This notice ends when one of them signs in."
        )
        return about.wrong(_("The address has changed."), remedy % known)
    if way_in.lasts:
        return about.well(_("It is on the internet, and it lasts."))
    if way_in.tunnel:
        text = _("It is on the internet until Quartel stops. The next start brings a new one.")
        advice = _("That suits an evening. Play by post needs a lasting address.")
    elif way_in.address:
        text = _("It opens on this network, and may change with it.")
        advice = _("That suits a group at one table.")
    else:
        text, advice = _("Quartel has no address for other devices."), ""
    return about.plain(text, advice, has_guide=True)


def _lost_address() -> str:
    """Returns the address at which a player last signed in, if it was lost afterwards."""
    if not (lost := renames()):
        return ""
    last = User.objects.filter(is_owner=False).aggregate(last=Max("last_login"))["last"]
    return next((address for when, address in lost if last and when > last), "")


def _tunnel(way_in: Reach) -> Finding | None:
    if not way_in.tunnel:
        return None
    about = Finding("tunnel", _("Tunnel"))
    if not (trouble := way_in.trouble):
        return about.well(_("It is open, through %s.") % way_in.tunnel.title())
    text = _("Players cannot reach Quartel from the internet.")
    detail = trouble.command or trouble.quote
    return about.wrong(text, trouble.remedy, detail=detail, link=trouble.link)


def _disk(daily: DailyBackup) -> Finding:
    free = shutil.disk_usage(settings.DATA_DIR).free
    about, size = Finding("disk", _("Disk")), {"size": filesizeformat(free)}
    if free > LOW_DISK + 2 * daily.size:
        return about.well(_("%(size)s are free.") % size)
    return about.wrong(
        _("The disk is nearly full: %(size)s are free.") % size,
        _("When it fills, play stops. Delete files that you no longer need from this machine, "
          "such as old backups."),
    )  # fmt: skip


def _backup(daily: DailyBackup) -> Finding:
    about = Finding("backup", _("Daily backup"), detail=str(backups_folder()))
    last = _("None has been made yet.")
    if daily.made_at:
        when = formats.date_format(timezone.localtime(daily.made_at), "SHORT_DATETIME_FORMAT")
        last = _("The last one is from %(when)s, and takes %(size)s.") % {
            "when": when,
            "size": filesizeformat(daily.size),
        }
    if daily.failure:
        remedy = _(
            "Check that the disk has room, and that Quartel may write in its backups folder. It "
            "tries again every 10 minutes. Until then, download a backup below."
        )
        return about.wrong(_("The daily backup failed."), f"{last} {remedy}", detail=daily.failure)
    if daily.made_at:
        return about.well(last)
    return about.plain(_("The first one will be made within 10 minutes."))


def _push(way_in: Reach) -> Finding:
    about = Finding("push", _("Notifications"))
    if not service.is_installed():
        text = _("This server cannot send notifications to phones.")
        remedy = _("To add them, run this on the server, and restart Quartel:")
        tell = about.wrong if way_in.lasts else about.plain
        return tell(text, remedy, detail=f'"{sys.executable}" -m pip install pywebpush')
    if Notification.objects.filter(channel="push", failures__gte=PUSH_FAILURES).exists():
        return about.wrong(
            _("Notifications are not getting out."),
            _("Check that this machine reaches the internet. Each is tried again for a day."),
        )
    if not (way_in.lasts or way_in.tunnel):
        return about.plain(_("Phones take notifications only from an address on the internet."))
    return about.well(_("Each player can switch them on, in Notifications."))
