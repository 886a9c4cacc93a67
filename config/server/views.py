"""The owner's page, and the backup that is downloaded from it."""

from datetime import timedelta
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_safe

from campaigns.access import signed_in_user
from campaigns.accounts.forms import ConfirmPasswordForm
from campaigns.accounts.models import User
from campaigns.accounts.passwords import confirm_password
from campaigns.accounts.registration import require_owner
from campaigns.lib.refusals import Forbidden
from campaigns.web.pages import cleaned
from config.backups.saving import streamed
from config.database import is_sqlite
from config.server.findings import findings
from manage import version
from rolls.archive.downloads import download

PERMIT_LIFETIME = timedelta(minutes=5)


def _owner(request: HttpRequest) -> User:
    user = signed_in_user(request)
    require_owner(user)
    return user


@require_safe
@never_cache
@login_required
def page(request: HttpRequest) -> HttpResponse:
    _owner(request)
    found = sorted(findings(), key=lambda finding: not finding.is_wrong)
    context = {
        "findings": found,
        "is_wrong": found[0].is_wrong,
        "version": version(),
        "engine": "SQLite" if is_sqlite() else "PostgreSQL",
    }
    return render(request, "server/page.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def backup(request: HttpRequest) -> HttpResponse:
    """Asks for the password, and answers with a link, which a phone's browser can ask for twice."""
    owner = _owner(request)
    context: dict[str, object] = {"title": _("Download a backup")}
    if request.method == "POST":
        confirm_password(owner, cleaned(ConfirmPasswordForm(request.POST))["current"])
        query = urlencode({"permit": _permits(request).sign("backup")})
        context["link"] = f"{reverse('server:backup_file')}?{query}"
    return render(request, "server/backup.html", context | {"form": ConfirmPasswordForm()})


@require_GET
@never_cache
def backup_file(request: HttpRequest) -> StreamingHttpResponse:
    try:
        _permits(request).unsign(request.GET.get("permit", ""), max_age=PERMIT_LIFETIME)
    except BadSignature:
        message = _("This link has expired. Go back, and give your password again.")
        raise Forbidden(message) from None
    _owner(request)
    name = f"quartel-{timezone.localtime():%Y-%m-%d-%H%M}.quartel"
    response = download(streamed(), name, "application/octet-stream")
    response["Content-Encoding"] = "identity"  # It is zipped already.
    return response


def _permits(request: HttpRequest) -> TimestampSigner:
    """Signs for one sign-in, so that a link works only in the browser that gave the password."""
    return TimestampSigner(salt=f"backup {request.session.session_key}")
