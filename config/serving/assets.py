import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from filelock import FileLock


def collect_static_files() -> None:
    """Fingerprints and compresses the static files, unless they are the same as last time."""
    stamp: Path = settings.DATA_DIR / "static.digest"
    manifest = Path(settings.STATIC_ROOT, "staticfiles.json")
    with FileLock(settings.DATA_DIR / "static.lock"):
        digest = _digest_of_sources()
        if not (manifest.exists() and stamp.exists() and stamp.read_text() == digest):
            stamp.unlink(missing_ok=True)
            # Cleared first, since Django trusts file dates and a wheel's may be older.
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)
            stamp.write_text(digest)


def _digest_of_sources() -> str:
    digest = hashlib.sha256()
    sources = {name: storage for finder in get_finders() for name, storage in finder.list([])}
    for name in sorted(sources):
        digest.update(name.encode() + Path(sources[name].path(name)).read_bytes())
    return digest.hexdigest()
