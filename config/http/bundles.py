"""Joins the styles of every page, and those of the table, so that a phone fetches two files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage
from rcssmin import cssmin

# Each lies one folder deep, as its parts do, so that their relative addresses hold.
BUNDLES = {
    "bundles/site.css": "site/tokens site/layout site/components pictures/pictures",
    "bundles/table.css": (
        "rolls/entry rolls/table rolls/combat rolls/story rolls/frame rolls/panels rolls/writing "
        "rolls/talk rolls/long_post rolls/progress"
    ),
}


class BundleFinder(BaseFinder):
    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [str(_written(path))] if path in BUNDLES else []
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for name in BUNDLES:
            _written(name)
            yield name, FileSystemStorage(settings.DATA_DIR)


def _written(name: str) -> Path:
    file: Path = settings.DATA_DIR / name
    folder = Path(settings.STATICFILES_DIRS[0])
    parts = [folder / (part + file.suffix) for part in BUNDLES[name].split()]
    content = cssmin("\n".join(part.read_text("utf-8") for part in parts)).encode()
    if not file.exists() or file.read_bytes() != content:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    return file
