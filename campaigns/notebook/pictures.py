"""The pictures of a page, which are known to whoever knows of the page."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.models import Member
from campaigns.notebook.models import Page, PagePicture
from campaigns.notebook.pages import page_or_404, pages_known_to
from campaigns.pictures.attaching import attach
from campaigns.pictures.gate import shows_pictures


@shows_pictures()
def page_pictures_known_to(member: Member) -> QuerySet[PagePicture]:
    return PagePicture.objects.filter(page__in=pages_known_to(member))


def pictures_on(page: Page) -> list[UUID]:
    return list(page.pictures.values_list("picture", flat=True))


def merged_pictures(page: Page, base: Sequence[UUID], chosen: Sequence[UUID]) -> list[UUID]:
    """Returns the page's present pictures, with this writer's changes to `base` applied."""
    kept = [each for each in pictures_on(page) if each in chosen or each not in base]
    return kept + [each for each in chosen if each not in base and each not in kept]


@action
def illustrate_page(*, by: Member, page_id: UUID, picture_ids: Sequence[UUID]) -> None:
    page = page_or_404(by, page_id)
    require_player(by)
    attach(by, page.pictures, picture_ids)
