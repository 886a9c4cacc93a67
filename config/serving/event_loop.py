"""Which event loop serves, and how many connections it can watch."""

import sys

IS_WINDOWS = sys.platform == "win32"
# Windows' select() takes 512 sockets, and one more would stop the loop.
MOST_WINDOWS_CONNECTIONS = 500


def name() -> str:
    """Picks the loop.

    Windows' usual one stops listening after a reset in accept (CPython 93821).
    """
    return "asyncio:SelectorEventLoop" if IS_WINDOWS else "auto"


def can_watch(connections: int) -> bool:
    return not IS_WINDOWS or connections <= MOST_WINDOWS_CONNECTIONS
