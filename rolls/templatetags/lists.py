from django import template
from django.template import Context
from django.utils.safestring import SafeString

from campaigns.lib.markdown import as_html
from campaigns.notebook.models import Page
from campaigns.templatetags.components import guard
from campaigns.web.pages import link
from rolls.story.views.list_rolls import TextWithLists

register = template.Library()


@register.simple_tag(takes_context=True)
def text_with_lists(context: Context, page: Page) -> SafeString:
    """Draws a notebook page's text, whose lists anyone who plays can roll on."""
    member = context["member"]
    if page.is_removed or not member.plays:
        return as_html(page.text)
    address = link("story:roll_on_page", member, page.id)
    return TextWithLists(page.text, member.is_gm).drawn(address, lambda: guard(context))
