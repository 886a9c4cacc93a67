"""Runs a program until its own standard input closes: `python tether.py PROGRAM ARGUMENTS…`.

The system closes that pipe however the parent ends. So even a killed server leaves no tunnel open
to whatever takes its port next.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 1
# Windows would open a console for each program that a scheduled task starts.
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def tethered(command: list[str], variables: dict[str, str]) -> subprocess.Popen[str]:
    """Starts a program that `untether`, or the end of this process, stops."""
    return subprocess.Popen(
        [sys.executable, "-I", __file__, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=variables,
        # Out of Ctrl+C's reach, on POSIX and on Windows, or stopping would look like a loss.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def untether(tether: subprocess.Popen[str]) -> None:
    assert tether.stdin
    tether.stdin.close()
    tether.wait()


def _end_with_parent(program: subprocess.Popen[bytes]) -> None:
    os.read(sys.stdin.fileno(), 1)
    program.terminate()
    with suppress(subprocess.TimeoutExpired):
        program.wait(GRACE_SECONDS)
    program.kill()


def main() -> None:
    try:
        program = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, creationflags=NO_WINDOW)
    except OSError as error:
        sys.exit(str(error))
    threading.Thread(target=_end_with_parent, args=(program,), daemon=True).start()
    sys.exit(program.wait())


if __name__ == "__main__":
    main()
