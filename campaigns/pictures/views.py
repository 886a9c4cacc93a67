"""Sending a picture from a page, fetching one, and the dialog that pins one."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import require_gm, seat_or_404, signed_in_user
from campaigns.models import Member
from campaigns.pictures.attaching import chosen_pictures
from campaigns.pictures.covering import Covers, covers_for, file_of, version_of
from campaigns.pictures.gate import pictures_known_to
from campaigns.pictures.models import Size
from campaigns.pictures.places import pin_picture, pinned_picture
from campaigns.pictures.uploads import take_upload
from campaigns.web.pages import campaign_form, done, link, page
from campaigns.web.rest import TokenAuth


@login_required
@require_POST
def upload(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    """Takes a page's upload. It is no `campaign_post`, which would hold the lock throughout."""
    return take_upload(request, seat_or_404(signed_in_user(request), campaign_id))


@require_safe
def picture(request: HttpRequest, campaign_id: UUID, picture_id: UUID) -> HttpResponse:
    """Serves a picture to a session or a token. Browsers keep a copy, but ask before each use."""
    member = seat_or_404(TokenAuth()(request) or signed_in_user(request), campaign_id)
    if not pictures_known_to(member).filter(id=picture_id).exists():
        raise Http404
    return picture_response(request, picture_id, covers_for(member, picture_id))


def picture_response(request: HttpRequest, picture_id: UUID, covers: Covers) -> HttpResponse:
    """Answers with the size that is asked for. The caller has checked who may see the picture."""
    if (size := request.GET.get("size") or Size.FULL) not in Size.values:
        raise Http404
    tag = f'"{version_of(picture_id, covers)}-{size}"'
    # Naming an encoding spares it a second compression.
    headers = {"Content-Type": "image/webp", "Content-Encoding": "identity"}
    response = get_conditional_response(request, tag) or HttpResponse(
        file_of(picture_id, size, covers), headers=headers
    )
    response["ETag"] = tag
    response["Cache-Control"] = "private, no-cache"
    response["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


@campaign_form
def pin(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        ids = chosen_pictures(request, member)
        pin_picture(by=member, picture_ids=ids)
        notice = _("The whole table sees this picture.") if ids else _("No picture is pinned.")
        return done(request, home=link("table:table", member), notice=notice)
    pinned = pinned_picture(member.campaign)
    return page(request, member, "pictures/pin.html", title=_("Pin a picture"), pinned=pinned)
