"""What the launchers in `start/` run, once they have found a Python."""

import sqlite3
import sys
from contextlib import closing

from bootstrap import ROOT, RUNTIME, become_python, install

# A second double click waits here for the first to install. SQLite has the only lock that Python
# itself offers on every system.
with closing(sqlite3.connect(ROOT / "scripts" / ".installing", timeout=3600)) as lock:
    lock.execute("BEGIN EXCLUSIVE")
    install(RUNTIME)
become_python(str(ROOT / "manage.py"), "launch", *sys.argv[1:])
