"""Production's settings, in a throwaway folder, in English, and with quick passwords."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="quartel-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["QUARTEL_DATA_DIR"] = _folder
os.environ.pop("QUARTEL_URL", None)
# Playwright keeps an event loop in the thread that runs the tests.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, STORAGES  # noqa: E402

_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    # A file, not memory: the live server's threads share it. It need not outlast a power cut.
    _database["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # Nothing else keeps the log short here, since the tests' own process is no `serve`.
    _database["OPTIONS"]["init_command"] += "; PRAGMA wal_autocheckpoint=1000"
else:
    _database["TEST"] = {"NAME": f"test_{os.getpid()}"}

LANGUAGE_CODE = "en"
READS_PER_MINUTE = ROLLS_PER_MINUTE = 1_000_000  # The sweeps try every route as one person.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
WHITENOISE_USE_FINDERS = True
