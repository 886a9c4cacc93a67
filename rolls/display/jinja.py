"""The Jinja templates of entries and of the table's panels, which draw faster than Django's."""

from collections.abc import MutableMapping
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.template.defaultfilters import linebreaksbr, truncatechars
from django.utils import timezone, translation
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from campaigns.lib.dates import written
from campaigns.lib.markdown import as_html
from campaigns.lib.routes import path_to
from campaigns.lib.text import signed
from campaigns.pictures.tags import avatar, gallery, portrait
from campaigns.templatetags.components import icon
from rolls.display.prose import beginning
from rolls.display.storytelling import percent, whole_percent


class When(NamedTuple):
    in_full: str
    in_short: str


def in_words(at: datetime) -> When:
    """Writes a time in the current language and time zone."""
    at = timezone.localtime(at)
    minute = at.replace(second=0, microsecond=0, tzinfo=None)
    return _when(minute, at.tzname(), translation.get_language())


@lru_cache(maxsize=256)
def _when(minute: datetime, zone: str | None, language: str) -> When:
    return When(f"{written(minute, 'DATETIME_FORMAT')} {zone}", written(minute, "j M H:i"))


def render(template: str, **context: object) -> SafeString:
    return SafeString(_environment().get_template(template).render(context))


def mark(name: str, *arguments: object) -> SafeString:
    """Draws one of the macros in `marks.jinja`, for a Django template."""
    return SafeString(getattr(_environment().globals["marks"], name)(*arguments))


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Gives a plain dict. Each drawing copies it, which is slow with Jinja's own `ChainMap`."""
        return {**self.globals, **d} if d else self.globals


def _translated(message: str, **values: object) -> Markup:
    """Does what Jinja's `_` does, in fewer calls."""
    return Markup(translation.gettext(message)) % values


@cache
def _environment() -> Environment:
    jinja: Any = _Environment(
        loader=FileSystemLoader(settings.BASE_DIR / "templates"),
        extensions=["jinja2.ext.i18n"],
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.install_gettext_translations(translation, newstyle=True)
    jinja.globals |= {
        "_": _translated,
        "icon": icon,
        "avatar": avatar,
        "gallery": gallery,
        "portrait": portrait,
        "url": path_to,
    }
    jinja.filters |= {
        "beginning": beginning,
        "day": lambda day: written(day, "D j M"),
        "deadline": lambda at: written(at, "D j M H:i"),
        "linebreaksbr": linebreaksbr,
        "markdown": as_html,
        "moment": lambda at: in_words(at).in_short,
        "percent": percent,
        "short_names": lambda named: ", ".join(each.short_name for each in named or ()),
        "signed": signed,
        "truncatechars": truncatechars,
        "whole_percent": whole_percent,
    }
    # As globals, these macros are imported once, and not by each drawing.
    jinja.globals["dice_of"] = jinja.get_template("rolls/dice.jinja").module.dice_of
    for name in ("marks", "parts"):
        jinja.globals[name] = jinja.get_template(f"rolls/{name}.jinja").module
    environment: Environment = jinja
    return environment
