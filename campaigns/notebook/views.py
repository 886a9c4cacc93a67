from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.lib.text import fold
from campaigns.models import Member
from campaigns.notebook import pages
from campaigns.notebook.models import Section
from campaigns.notebook.pages import Contents
from campaigns.notebook.pictures import illustrate_page, merged_pictures, pictures_on
from campaigns.pictures.attaching import attachable, chosen_pictures, posted_ids
from campaigns.web.pages import campaign_form, campaign_page, campaign_post, done, link, page

_EDITOR = "campaigns/notebook/editor.html"


@campaign_page
def contents(request: HttpRequest, member: Member) -> HttpResponse:
    known = sorted(
        pages.pages_known_to(member).defer("text"),
        key=lambda each: (fold(each.title), each.at),
    )
    kept = [each for each in known if not each.is_removed]
    return page(
        request,
        member,
        "campaigns/notebook/contents.html",
        sections=[(name, [each for each in kept if each.section == name]) for name in Section],
        is_empty=not kept,
        removed=[each for each in known if each.is_removed],
    )


@campaign_page
def read(
    request: HttpRequest,
    member: Member,
    page_id: UUID,
    template: str = "campaigns/notebook/page.html",
) -> HttpResponse:
    found = pages.page_or_404(member, page_id)
    versions = pages.versions_known_to(member, found)
    return page(request, member, template, page=found, versions=versions)


@campaign_form
def add(request: HttpRequest, member: Member) -> HttpResponse:
    require_player(member)
    if request.method != "POST":
        return page(request, member, _EDITOR, contents=Contents(), sections=Section.choices)
    is_shown = request.POST.get("readers") != "gm"
    added = pages.add_page(by=member, contents=_posted(request), is_shown=is_shown)
    illustrate_page(by=member, page_id=added.id, picture_ids=chosen_pictures(request, member))
    return done(request, to=link("notebook:page", member, added.id))


@campaign_form
def edit(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    found = pages.page_or_404(member, page_id)
    require_player(member)
    edited = pages.Edited(found, Contents.of(found))
    pictures = saved = pictures_on(found)
    if request.method == "POST":
        base, typed = _posted(request, "base_"), _posted(request)
        edited = pages.edit_page(by=member, page_id=page_id, base=base, contents=typed)
        chosen = chosen_pictures(request, member)
        pictures = merged_pictures(found, posted_ids(request, "base_pictures"), chosen)
        if not edited.clashes:
            illustrate_page(by=member, page_id=page_id, picture_ids=pictures)
            notice = _("Saved, together with what someone else wrote meanwhile.")
            to = link("notebook:page", member, page_id)
            return done(request, to=to, notice=notice if edited.was_merged else "")
    editor = page(
        request,
        member,
        _EDITOR,
        sections=Section.choices,
        pictures=attachable(member, pictures),
        base_pictures=saved,
        **vars(edited),
    )
    add_never_cache_headers(editor)  # A clash then leaves no receipt to outlive the page.
    return editor


def _posted(request: HttpRequest, prefix: str = "") -> Contents:
    return Contents(*(request.POST.get(prefix + name, "") for name in ("title", "text", "section")))


@campaign_post
def show(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    is_shown = request.POST.get("readers") == "table"
    pages.set_shown(by=member, page_id=page_id, is_shown=is_shown)
    notice = _("The table can read this page.") if is_shown else _("Only GMs can read this page.")
    return done(request, notice=notice)


@campaign_post
def remove(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    pages.set_removed(by=member, page_id=page_id, is_removed="undo" not in request.POST)
    return done(request)


@campaign_form
def erase(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    found = pages.page_or_404(member, page_id)
    require_gm(member)
    if request.method != "POST":
        title = _("Erase for good")
        return page(request, member, "campaigns/notebook/erase.html", title=title, page=found)
    pages.erase_page(by=member, page_id=page_id)
    return done(request, to=link("notebook:list", member), notice=_("Page erased."))
