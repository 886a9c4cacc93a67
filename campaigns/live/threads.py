"""Database work, off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import close_old_connections

T = TypeVar("T")
logger = logging.getLogger(__name__)


async def run_on(thread: ThreadPoolExecutor, work: Callable[..., T], *args: object) -> T | None:
    """Runs the work on that thread, and returns its result, or None if it failed."""

    def guarded() -> T | None:
        try:
            return work(*args)
        except Exception:
            logger.exception("A live update failed")
            close_old_connections()
            return None

    return await asyncio.get_running_loop().run_in_executor(thread, guarded)
