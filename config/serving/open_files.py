import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

# Each live stream is an open file, and many systems give a process room for only 256 or 1,024.
# macOS refuses the first.
WANTED = (65_536, 10_240)


def allow_many_open_files() -> None:
    """Raises this process's own limit, as far as the system lets it. Its children inherit it."""
    if sys.platform == "win32":
        return
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in WANTED:
        limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        if allowed == resource.RLIM_INFINITY or allowed >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, ceiling))
            return
