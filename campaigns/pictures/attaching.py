"""Putting pictures on a thing. The action that owns the thing calls these, under its lock."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Manager
from django.http import HttpRequest
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Member
from campaigns.pictures.covering import covers_for
from campaigns.pictures.gate import pictures_known_to
from campaigns.pictures.models import Picture
from campaigns.pictures.storing import clean_description, delete_if_unused

MOST_ATTACHED = 10


def attachable(by: Member, picture_ids: Sequence[UUID], most: int = MOST_ATTACHED) -> list[Picture]:
    """Finds pictures by id, in order and each once. One that `by` may not see is refused."""
    ids = list(dict.fromkeys(picture_ids))
    if len(ids) > most:
        message = _("Too many pictures. The limit here is %(limit)d.")
        raise TooLarge(message % {"limit": most}, "pictures")
    found = pictures_known_to(by).in_bulk(ids) if ids else {}
    if len(found) < len(ids):
        raise _gone()
    # It would show whole once the map was gone.
    if any(covers_for(by, each) for each in ids):
        raise Invalid(
            _("This picture is a map with covered parts. Only the GM can use it."), "pictures"
        )
    return [found[each] for each in ids]


def _gone() -> Invalid:
    return Invalid(_("One of these pictures is not here. Remove it and add it again."), "pictures")


def attach(
    by: Member, attachments: Manager[Any], picture_ids: Sequence[UUID], most: int = MOST_ATTACHED
) -> None:
    """Makes these the pictures of a thing. `attachments` is its own, such as `mission.pictures`."""
    pictures = attachable(by, picture_ids, most)
    before = list(attachments.values_list("picture", flat=True))
    attachments.all().delete()
    for place, picture in enumerate(pictures):
        attachments.create(picture=picture, place=place)
    delete_if_unused(before)


def posted_ids(request: HttpRequest, name: str) -> list[UUID]:
    try:
        return [UUID(each) for each in request.POST.getlist(name) if each]
    except ValueError:
        raise _gone() from None


def chosen_pictures(request: HttpRequest, by: Member) -> list[UUID]:
    """Returns the ids that `{% picture_field %}` posted, and saves their typed descriptions."""
    if not (ids := posted_ids(request, "pictures")):
        return []
    for picture in pictures_known_to(by).filter(id__in=ids[:MOST_ATTACHED]):
        typed = request.POST.get(f"description-{picture.id}")
        if typed is not None and (by.is_gm or picture.by_id == by.id):
            picture.description = clean_description(typed)
            picture.save(update_fields=["description"])
    return ids
