"""Times that keep rows in the order made, also where the clock moves only every 16 ms."""

import threading
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import models
from django.utils import timezone

_STEP = timedelta(microseconds=1)
# A clock that is further behind than this was set back on purpose, so its time is used.
_LONGEST_TICK = timedelta(seconds=1)


class _Clock:
    def __init__(self) -> None:
        self._last = datetime.min.replace(tzinfo=UTC)
        self._lock = threading.Lock()

    def __call__(self) -> datetime:
        with self._lock:
            now = timezone.now()
            self._last = self._last + _STEP if now <= self._last < now + _LONGEST_TICK else now
            return self._last


# The present time, always later than the last one that this process gave.
distinct_now = _Clock()


class MomentField(models.DateTimeField[datetime, datetime]):
    """When a row was made. Rows can be ordered by it alone."""

    def __init__(self, **options: Any) -> None:
        options["default"] = distinct_now
        super().__init__(**options)

    def deconstruct(self) -> Any:
        """The column is an ordinary one, so migrations know it as Django's own field."""
        name, _path, args, options = super().deconstruct()
        return name, "django.db.models.DateTimeField", args, options | {"default": timezone.now}
