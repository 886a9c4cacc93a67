"""Portraits and pictures as HTML. Each is a tag in every Django template, and a plain function."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import template
from django.conf import settings
from django.db.models import Manager, prefetch_related_objects
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.lib.personal_names import is_proper, nicknames_in
from campaigns.lib.routes import path_to
from campaigns.lib.uploads import MEGABYTE
from campaigns.pictures.attaching import MOST_ATTACHED
from campaigns.pictures.models import Attachment, Picture
from campaigns.pictures.state import PictureState

register = template.Library()
GALLERY_HEIGHT = 352
Pictures = Picture | Manager[Any] | Iterable[Picture | PictureState | Attachment] | None


def initials(name: str) -> str:
    """Returns the initials of the first and last names, from any nickname on, without a rank.

    “Sentry 12” is S12, to tell it from “Sentry 1”.
    """
    known_as = next((name[name.rindex(each) :] for each in nicknames_in(name)), name)
    parts = known_as.replace("-", " ").split()
    words = list(filter(None, ("".join(filter(str.isalnum, part)) for part in parts)))
    words = words[next((n for n, word in enumerate(words) if is_proper(word)), 0) :]
    if len(words) < 2:
        return "".join(words)[:1].upper() or "?"
    return (words[0][0] + words[-1][: 2 if words[-1].isdigit() else 1]).upper()


def avatar(
    name: str,
    campaign_id: UUID | None = None,
    picture_id: UUID | None = None,
    size: str = "",
    colour: int | None = None,
) -> SafeString:
    """Draws the picture, or else the initials. Screen readers skip it, as the name is beside it."""
    tint = "" if colour is None else format_html(' data-colour="{}"', colour)
    if picture_id:
        url = path_to("pictures:picture", campaign_id, picture_id)
        image = '<img class="avatar {}" src="{}?size=square" alt="" loading="lazy"{}>'
        return format_html(image, size, url, tint)
    badge = '<span class="avatar {}" data-initials="{}"{} aria-hidden="true"></span>'
    return format_html(badge, size, initials(name), tint)


@register.simple_tag
def portrait(character: Any, size: str = "") -> SafeString:
    """Draws a character's portrait, `small` or `large`. The caller checks who may see it."""
    return avatar(
        character.name, character.campaign_id, character.portrait_id, size, character.colour
    )


def _listed(pictures: Pictures) -> list[Picture | PictureState]:
    if isinstance(pictures, Picture):
        return [pictures]
    rows = pictures.all() if isinstance(pictures, Manager) else pictures or ()
    attachments = [each for each in rows if isinstance(each, Attachment)]
    prefetch_related_objects(attachments, "picture")
    return [each.picture if isinstance(each, Attachment) else each for each in rows]


def _shown_size(picture: Picture | PictureState) -> tuple[int, int]:
    """Returns the size that the page states, so that nothing moves when the picture arrives."""
    height = min(picture.height, GALLERY_HEIGHT)
    return picture.width * height // (picture.height or 1) or 1, height


@register.simple_tag
def gallery(pictures: Pictures) -> SafeString:
    """Draws pictures that open the viewer. In a list of things, prefetch `pictures__picture`."""
    links = format_html_join(
        "",
        '<a href="{0}" data-picture="{1}">'
        '<img src="{0}?size=page" width="{2}" height="{3}" alt="{4}" loading="lazy"></a>',
        (
            (each.url, each.id, *_shown_size(each), each.description or _("Picture"))
            for each in _listed(pictures)
        ),
    )
    return links and format_html('<div class="gallery">{}</div>', links)


@register.inclusion_tag("pictures/field.html", takes_context=True)
def picture_field(
    context: Context, chosen: Pictures = None, most: int = MOST_ATTACHED, compact: bool = False
) -> dict[str, Any]:
    """Draws a form's picture chooser, for `chosen_pictures`. Keep it out of live regions."""
    return {
        "campaign": context["campaign"],
        "chosen": _listed(chosen),
        "most": most,
        "compact": compact,
        "bytes": settings.PICTURE_BYTES,
        "megabytes": settings.PICTURE_BYTES // MEGABYTE,
    }
