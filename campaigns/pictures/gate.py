"""Who may see a picture: whoever may see something that shows it."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, ForeignObjectRel, OuterRef, Q, QuerySet

from campaigns.models import Member
from campaigns.pictures.models import Picture, PictureFile

Rows = Callable[[Member], QuerySet[Any]]
_places: list[tuple[Rows, str]] = []


def shows_pictures(column: str = "picture") -> Callable[[Rows], Rows]:
    """Marks a function that gives the rows which a seat may see, with a picture in `column`.

    Its module goes in the setting `PICTURE_PLACES`. Until then, only GMs see those pictures.
    """

    def register(rows: Rows) -> Rows:
        _places.append((rows, column))
        return rows

    return register


def is_unused() -> Q:
    """Builds the condition that nothing refers to a picture but its own files."""
    unused = Q()
    for each in Picture._meta.get_fields(include_hidden=True):
        if isinstance(each, ForeignObjectRel) and each.related_model is not PictureFile:
            rows = each.field.model._base_manager.filter(**{each.field.name: OuterRef("pk")})
            unused &= ~Q(Exists(rows))
    return unused


def pictures_known_to(member: Member) -> QuerySet[Picture]:
    """Returns the pictures that a seat may see, including its own that nothing shows yet."""
    pictures = Picture.objects.filter(campaign=member.campaign_id)
    if member.is_gm:
        return pictures
    known = Q()
    for rows, column in _places:
        known |= Q(Exists(rows(member).filter(**{column: OuterRef("pk")})))
    return pictures.filter(known | Q(is_unused(), by=member))
