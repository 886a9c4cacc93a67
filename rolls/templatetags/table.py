from uuid import UUID

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from campaigns.lib.routes import path_to
from rolls.display.jinja import mark

register = template.Library()
register.simple_tag(mark)


@register.simple_tag(takes_context=True)
def opens(context: Context, route: str, *ids: UUID, **query: object) -> SafeString:
    """Writes the attributes of a link that opens one of the campaign's routes as a dialog."""
    url = path_to(route, context["campaign"].id, *ids)
    if given := {name: str(value) for name, value in query.items() if value}:
        url += f"?{urlencode(given)}"
    return format_html('href="{0}" hx-get="{0}" hx-target="#dialog"', url)
