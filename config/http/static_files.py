"""Which static files are collected, and how they are named."""

from typing import IO, Any

from django.contrib.staticfiles.apps import StaticFilesConfig
from django.core.files.base import ContentFile
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFiles(StaticFilesConfig):
    """Leaves out htmx's extensions, which are unused and import a file that is not there."""

    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "django_htmx/ext/*"]  # noqa: RUF012


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Also shrinks scripts, and fingerprints what they import, which must not form a circle."""

    support_js_module_import_aggregation = True

    def save(self, name: str, content: IO[bytes], max_length: int | None = None) -> Any:
        if name.endswith(".js") and not name.endswith(".min.js"):
            content = ContentFile(jsmin(content.read(), keep_bang_comments=True))
        return super().save(name, content, max_length)

    def post_process(self, paths: dict[str, Any], **options: Any) -> Any:
        """Fingerprints the copies that `save` wrote, where Django would read the originals."""
        return super().post_process({name: (self, name) for name in paths}, **options)
