"""The product's application, with a route that waits until it is at rest and tells its work."""

import asyncio
import json
from collections.abc import Callable
from time import process_time
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from config import asgi

_queries = 0


def _count(execute: Callable[..., Any], *arguments: Any) -> Any:
    global _queries
    _queries += 1
    return execute(*arguments)


@receiver(connection_created)
def _count_its_queries(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    if _count not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _count)  # A block that ends removes the last one.


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope.get("path") != "/at-rest/":
        await asgi.application(scope, receive, send)
        return
    # This is all that the benchmark knows of how streams are served.
    while work := asgi.application.hub.work_in_hand():
        await asyncio.wait(work)
    await asyncio.sleep(0)  # The streams write what they were last given.
    done = json.dumps({"seconds": process_time(), "queries": _queries})
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": done.encode()})
