"""Taking a campaign away, and bringing one in."""

from typing import cast

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from campaigns.access import signed_in_user
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.lib.uploads import upload_limit
from campaigns.models import Member
from campaigns.web.pages import campaign_page, done, link, page
from rolls.archive.downloads import csv_download, export_download
from rolls.archive.long_imports import import_within, take_import_problems


@campaign_page
def downloads(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "rolls/history/downloads.html")


@campaign_page
def spreadsheet(request: HttpRequest, member: Member) -> HttpResponse:
    return cast(HttpResponse, csv_download(member, request.GET))


@campaign_page
def export(request: HttpRequest, member: Member) -> HttpResponse:
    return cast(HttpResponse, export_download(member, request.GET))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def bring_in(request: HttpRequest) -> HttpResponse:
    """Imports a campaign by a plain form, since a large file outlasts an HTMX request's timeout."""
    limit = upload_limit(request, settings.LARGER_BODIES["history:import"])
    context: dict[str, object] = {"limit": limit}
    if request.method == "GET":
        context["problems"] = take_import_problems(signed_in_user(request))
    if request.method != "POST":
        return render(request, "rolls/history/import.html", context)
    try:
        upload = request.FILES.get("file")
        if not isinstance(upload, UploadedFile) or not upload.file:
            raise Invalid(_("Choose the file of a campaign export."), "file")
        gm = import_within(limit.seconds, user=signed_in_user(request), file=upload.file)
    except Refusal as refusal:
        context["problems"] = refusal.problems
        return render(request, "rolls/history/import.html", context, status=refusal.status)
    if not gm:
        return render(request, "rolls/history/import_goes_on.html", status=202)
    notice = _("The campaign is here. Now send each person the link to their seat.")
    return done(request, to=link("campaigns:people", gm), notice=notice)
