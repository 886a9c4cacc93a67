"""The set-up page's other way in: sending a backup, and watching it be restored."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from campaigns.accounts.entrance import door
from campaigns.accounts.links import require_owner_link
from campaigns.accounts.models import digest_of
from campaigns.accounts.registration import has_owner
from campaigns.web.pages import cleaned
from config.backups import arrival
from config.backups.moving_in import require_empty


class PieceForm(forms.Form):
    name = forms.CharField(max_length=255)
    size = forms.IntegerField(min_value=0)
    modified = forms.CharField(max_length=30, required=False)
    offset = forms.IntegerField(min_value=0)


@door
def restore(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "POST":
        return _take_piece(request, secret)
    known = arrival.current()
    is_under_way = bool(known and known.stage not in ("sending", "failed"))
    # A restore uses the link up, and whoever began it must still see how it ends.
    if not (known and is_under_way and known.link == digest_of(secret)):
        require_owner_link(secret)
    if not is_under_way:
        require_empty()
    context = {"arrival": known, "secret": secret, "piece_bytes": arrival.PIECE_BYTES}
    if "progress" not in request.GET:
        return render(request, "server/restore.html", context | {"has_owner": has_owner()})
    if known and known.is_at_work:
        return render(request, "server/restore.html#progress", context)
    return HttpResponseClientRefresh()


def _take_piece(request: HttpRequest, secret: str) -> HttpResponse:
    require_owner_link(secret)
    require_empty()
    about = cleaned(PieceForm(request.GET))
    offset = about.pop("offset")
    sent = arrival.Arrival(**about, link=digest_of(secret))
    return JsonResponse({"received": arrival.receive(sent, offset, request.body)})
