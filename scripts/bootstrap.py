"""Makes `.venv`, fills it, and hands over to its Python. It uses only the standard library.

An old Python must get far enough to say that it is too old, so the syntax here is that of 3.6.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RUNTIME = ROOT / "requirements.txt"
DEVELOPMENT = ROOT / "scripts" / "requirements-dev.txt"


def install(*requirements: Path) -> None:
    if not _is_recent(str(PYTHON)):
        _make_environment()
    wanted = {
        VENV / f"{file.stem}.installed": hashlib.sha256(file.read_bytes()).hexdigest()
        for file in requirements
    }
    if all(stamp.exists() and stamp.read_text() == digest for stamp, digest in wanted.items()):
        return
    print("Installing what Quartel needs. This happens once, and takes a minute.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call(pip + [f"--requirement={file}" for file in requirements]):
        sys.exit("The installation failed, as pip says above. Check the connection and try again.")
    for stamp, digest in wanted.items():
        stamp.write_text(digest)


def become_python(*arguments: str) -> None:
    """Replaces this process, so that signals reach the program itself."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process, but its console gives Ctrl+C to the child as well.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def _is_recent(python: str) -> bool:
    check = [python, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]
    return bool(shutil.which(python)) and not subprocess.call(check, stderr=subprocess.DEVNULL)


def _make_environment() -> None:
    candidates = (sys.executable, "python3.13", "python3.12", "python3.11")
    python = next(filter(_is_recent, candidates), None)
    if not python:
        sys.exit(
            f"Quartel needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
            "Get it from https://www.python.org/downloads/"
        )
    made = False
    try:
        made = not subprocess.call([python, "-m", "venv", "--clear", str(VENV)])
    finally:
        if not made:  # Half an environment has a Python and no pip.
            shutil.rmtree(VENV, ignore_errors=True)
    if not made:
        sys.exit(f"Could not make {VENV}. On Debian or Ubuntu: sudo apt install python3-venv")
