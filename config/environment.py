"""What the settings take from the machine. A mistake is named before anything starts."""

import os
import re
import secrets
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from config.terminal import translate as _

SECRET_KEY_FILE = "secret-key"
SQLITE_FILE = "quartel.sqlite3"
SQLITE_WAIT_SECONDS = 20
# Deleted text is overwritten, and the log is emptied only by `config.checkpoints`.
SQLITE_SETUP = (
    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; "
    "PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit=0"
)
_ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/*")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def data_dir() -> Path:
    chosen = os.environ.get("QUARTEL_DATA_DIR") or platformdirs.user_data_dir("quartel", False)
    folder = Path(chosen).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "static").mkdir(exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error
    return folder


def secret_key(folder: Path) -> str:
    if shared_key := os.environ.get("QUARTEL_SECRET_KEY"):
        return shared_key
    path = folder / SECRET_KEY_FILE
    try:
        with FileLock(folder / "secret-key.lock"):
            if not (path.exists() and path.read_text().strip()):
                store_secret_key(folder, secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from error


def store_secret_key(folder: Path, key: str) -> None:
    draft = folder / f"{SECRET_KEY_FILE}.partial"
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(folder / SECRET_KEY_FILE)


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    message = _(
        "Quartel cannot keep its data in %(folder)s: %(cause)s. "
        "Set QUARTEL_DATA_DIR to a folder that you can write to."
    )
    return ImproperlyConfigured(message % {"folder": folder, "cause": error.strerror})


def public_url() -> str:
    """Returns QUARTEL_URL as a browser writes it in `Origin`, or ""."""
    given = os.environ.get("QUARTEL_URL", "").strip()
    if not given:
        return ""
    match = _ORIGIN.fullmatch(given.lower())
    if not match or int(match[3] or 0) > 65535:
        message = _(
            "QUARTEL_URL must be an address with no path, such as https://quartel.example.org, "
            "not %s."
        )
        raise ImproperlyConfigured(message % repr(given))
    scheme, host, port = match.groups()
    is_default = not port or int(port) == _DEFAULT_PORTS[scheme]
    return f"{scheme}://{host}" if is_default else f"{scheme}://{host}:{port}"


def allowed_hosts(public_url: str) -> list[str]:
    hosts = ["localhost", "127.0.0.1", "[::1]", *listed("QUARTEL_HOSTS")]
    if public_url:
        hosts.append(re.sub(r":[0-9]+$", "", urlsplit(public_url).netloc))
    return hosts


def listed(variable: str, default: str = "") -> list[str]:
    return os.environ.get(variable, default).replace(",", " ").split()


def count(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not re.fullmatch(r"[1-9][0-9]{0,17}", given):
        message = _("%(variable)s must be a whole number above 0, not %(given)s.")
        raise ImproperlyConfigured(message % {"variable": variable, "given": repr(given)})
    return int(given)


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL", "").strip():
        return _postgres(url)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A write lock taken at BEGIN waits its turn; one taken later fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": SQLITE_WAIT_SECONDS,
            "init_command": SQLITE_SETUP,
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        parsed = {}
    if parsed.get("ENGINE") != "django.db.backends.postgresql" or not parsed.get("NAME"):
        # The address is not repeated, since it may hold a password.
        message = _(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with any "
            "special character in the password percent-encoded. Leave it unset to use SQLite."
        )
        raise ImproperlyConfigured(message)
    try:
        import_module("psycopg")
    except ImportError as error:
        message = _(
            "PostgreSQL's client library, libpq, is missing. Install it (on Debian: apt install "
            "libpq5), or leave DATABASE_URL unset to use SQLite."
        )
        raise ImproperlyConfigured(message) from error
    # The pool waits ever longer between attempts to reconnect. Giving up early means that the
    # next request tries afresh, so play resumes as soon as the database is back.
    pool = {"min_size": 2, "max_size": 10, "timeout": 3, "reconnect_timeout": 1}
    options = {"pool": pool, "connect_timeout": 5, **parsed.get("OPTIONS", {})}
    return parsed | {"ENGINE": "config.postgres", "OPTIONS": options}
