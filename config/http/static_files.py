"""Which static files are collected, and how they are named."""

from django.contrib.staticfiles.apps import StaticFilesConfig
from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticFiles(StaticFilesConfig):
    """Leaves out htmx's extensions, which are unused and import a file that is not there."""

    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "django_htmx/ext/*"]  # noqa: RUF012


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Also fingerprints the addresses that scripts import, which must not form a circle."""

    support_js_module_import_aggregation = True
