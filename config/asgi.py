"""Views run through Django's WSGI handler, which is the faster; streams stay on the loop."""

import gc
import os
from typing import cast

from a2wsgi import WSGIMiddleware
from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_django = get_wsgi_application()

# These import models, so they wait for Django's set-up above.
from campaigns.live.layer import Application, LiveLayer  # noqa: E402
from config.http.guards.intake import Intake  # noqa: E402
from config.http.guards.queues import RequestQueues  # noqa: E402
from config.http.guards.uploads import UploadsApart  # noqa: E402
from config.secret_key import follow_secret_key  # noqa: E402
from rolls.display.feed import read_after  # noqa: E402
from rolls.models import Entry  # noqa: E402

VIEW_THREADS = 4
UPLOAD_THREADS = 4


def _on_threads(count: int) -> Application:
    views = cast(Application, WSGIMiddleware(_django, workers=count))  # type: ignore[arg-type]
    return RequestQueues(views, count)


follow_secret_key()
request_started.connect(follow_secret_key)
_views = UploadsApart(_on_threads(VIEW_THREADS), _on_threads(UPLOAD_THREADS))
application = LiveLayer(Intake(_views), read_after, Entry._meta.db_table)

# What is loaded by now stays for good, and a collection that walked it would stall every request.
gc.freeze()
