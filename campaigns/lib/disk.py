"""Large input is refused while play still has room, since a full disk stops every campaign."""

import shutil
import tempfile

from django.conf import settings
from django.utils.translation import gettext as _

from campaigns.lib.refusals import TooLarge

KEPT_FREE = 100 * 1024 * 1024


def require_disk_room(*, stored: int = 0, temporary: int = 0) -> None:
    """Refuses input that would fill the disk, given its bytes in the database and in temp files.

    The temporary ones count against the data's disk too, which is often the same one.
    """
    free = shutil.disk_usage(settings.DATA_DIR).free - KEPT_FREE
    if stored + temporary > free or temporary > shutil.disk_usage(tempfile.gettempdir()).free:
        message = _("The server's disk has no room for this file. Tell whoever runs it.")
        raise TooLarge(message, "file")
