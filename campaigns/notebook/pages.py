"""Who knows of a page, and the actions that write one."""

from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

from django.db.models import Max, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import NAME_LIMIT, Member
from campaigns.notebook.merging import Clash, merge
from campaigns.notebook.models import Page, Section, Version
from campaigns.pictures.attaching import attach

PAGE_TEXT_LIMIT = 20_000
# Each is counted apart for the table and for the GM, or reaching it would tell of the GM's.
PAGE_LIMIT = 500
VERSIONS_KEPT = 20


@dataclass(frozen=True)
class Contents:
    """What the editor holds."""

    title: str = ""
    text: str = ""
    section: str = Section.PEOPLE

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(page.title, page.text, page.section)


@dataclass(frozen=True)
class Edited:
    """An edit's result. With `clashes` nothing was saved, and `contents` hold both versions."""

    page: Page
    contents: Contents
    was_merged: bool = False
    clashes: list[Clash] = field(default_factory=list)


def pages_known_to(member: Member) -> QuerySet[Page]:
    pages = Page.objects.filter(campaign=member.campaign_id)
    return pages if member.is_gm else pages.filter(is_shown=True)


def page_or_404(member: Member, page_id: UUID) -> Page:
    return get_object_or_404(pages_known_to(member).select_related("by"), id=page_id)


def versions_known_to(member: Member, page: Page) -> QuerySet[Version]:
    """Returns a page's versions, latest first. Those from before it was shown are the GM's."""
    versions = page.versions.select_related("by").order_by("-number")
    return versions if member.is_gm else versions.filter(is_shown=True)


@action
def add_page(*, by: Member, contents: Contents, is_shown: bool = True) -> Page:
    require_player(by)
    if not is_shown:
        require_gm(by)
    _require_room(by, is_shown)
    written = vars(_clean(contents))
    return Page.objects.create(campaign=by.campaign, by=by, is_shown=is_shown, **written)


@action
def edit_page(*, by: Member, page_id: UUID, base: Contents, contents: Contents) -> Edited:
    """Merges an edit that began from `base` into a page. Saving a removed page puts it back."""
    page = page_or_404(by, page_id)
    require_player(by)
    base, saved, typed = _clean(base), Contents.of(page), _clean(contents)
    text = merge(base.text, saved.text, typed.text)
    merged = Contents(
        title=saved.title if typed.title == base.title else typed.title,
        text=text.text,
        section=saved.section if typed.section == base.section else typed.section,
    )
    is_renamed_twice = len({base.title, saved.title, typed.title}) == 3
    if clashes := [Clash(saved.title, typed.title)] * is_renamed_twice + text.clashes:
        return Edited(page, merged, clashes=clashes)
    if len(merged.text) > PAGE_TEXT_LIMIT:
        message = _("With what %(name)s saved meanwhile, the text passes %(limit)d characters.")
        raise Invalid(message % {"name": page.by.name, "limit": PAGE_TEXT_LIMIT}, "text")
    if (merged.title, merged.text) != (saved.title, saved.text):
        _keep_version(page)
        page.by, page.at = by, timezone.now()
    vars(page).update(vars(merged), is_removed=False)
    page.save()
    return Edited(page, merged, was_merged=merged != typed)


@action
def set_shown(*, by: Member, page_id: UUID, is_shown: bool) -> None:
    page = page_or_404(by, page_id)
    require_gm(by)
    if page.is_shown != is_shown:
        _require_room(by, is_shown)
        # The table is not told when the GM prepared it.
        page.is_shown, page.at = is_shown, timezone.now()
        page.save()


@action
def set_removed(*, by: Member, page_id: UUID, is_removed: bool) -> None:
    page = page_or_404(by, page_id)
    require_player(by)
    page.is_removed = is_removed
    page.save()


@action
def erase_page(*, by: Member, page_id: UUID) -> None:
    page = page_or_404(by, page_id)
    require_gm(by)
    if not page.is_removed:
        raise Conflict(_("This page is in the notebook. Remove it first."))
    attach(by, page.pictures, [])
    page.delete()


def _clean(contents: Contents) -> Contents:
    if contents.section not in Section.values:
        raise Invalid(_("Choose people, places or loot."), "section")
    return Contents(
        clean_line(contents.title, field="title", label=_("Name"), limit=NAME_LIMIT, required=True),
        clean_text(contents.text, field="text", label=_("Text"), limit=PAGE_TEXT_LIMIT),
        contents.section,
    )


def _require_room(by: Member, is_shown: bool) -> None:
    if by.campaign.notebook.filter(is_shown=is_shown).count() >= PAGE_LIMIT:
        message = _("The notebook holds at most %(limit)d pages. The GM can erase removed ones.")
        raise TooLarge(message % {"limit": PAGE_LIMIT})


def _keep_version(page: Page) -> None:
    number = page.versions.aggregate(last=Max("number", default=0))["last"] + 1
    written = {name: getattr(page, name) for name in ("title", "text", "by", "at", "is_shown")}
    page.versions.create(number=number, **written)
    alike = page.versions.filter(is_shown=page.is_shown).order_by("-number")
    Version.objects.filter(id__in=list(alike.values_list("id", flat=True)[VERSIONS_KEPT:])).delete()
