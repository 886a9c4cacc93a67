"""What the settings take from the machine: the data folder, the secret key and the database."""

import os
import secrets
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs


def data_dir() -> Path:
    chosen = os.environ.get("QUARTEL_DATA_DIR") or platformdirs.user_data_dir("quartel", False)
    folder = Path(chosen).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    if shared_key := os.environ.get("QUARTEL_SECRET_KEY"):
        return shared_key
    path = folder / "secret-key"
    if not path.exists():
        path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        postgres = dict(dj_database_url.parse(url, conn_health_checks=True))
        pool = {"min_size": 2, "max_size": 8, "timeout": 5}
        return postgres | {
            "OPTIONS": {"pool": pool, **dj_database_url.parse(url).get("OPTIONS", {})}
        }
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "quartel.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A write lock taken at BEGIN waits its turn; one taken later fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
