"""Tags that every template may use."""

from functools import cache
from uuid import uuid4

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.games.sheets import Sheet
from campaigns.lib.dates import written
from campaigns.lib.markdown import as_html
from campaigns.lib.text import as_bonus, signed
from campaigns.models import Campaign

register = template.Library()
register.filter("markdown", as_html)
register.filter("written", written)
register.filter("signed", signed)
register.filter("as_bonus", as_bonus)


@register.simple_tag(takes_context=True)
def guard(context: Context) -> SafeString:
    """Draws the hidden fields that every POST form needs. See `guard_fields`."""
    is_drawing = hasattr(getattr(context, "request", None), "drawing")
    return guard_fields("" if is_drawing else str(context.get("csrf_token", "")))


def guard_fields(csrf_token: str) -> SafeString:
    """Gives the CSRF token's field, and a key that makes a repeated POST harmless.

    A redrawn page holds nothing random. It gives no token, and static/site/forms.js fills both in.
    """
    fields = (
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="key" value="{}">'
    )
    return (
        format_html(fields, csrf_token, uuid4())
        if csrf_token
        else SafeString(fields.format("", ""))
    )


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("site/icons.svg"),
        name,
    )


@register.filter
def spent_in(sheet: Sheet, campaign: Campaign) -> int:
    return campaign.rules.scales_with(campaign.own_skills).spent(sheet.skills)
