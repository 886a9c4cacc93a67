"""What every campaign view shares: finding the seat, taking a POST once, and answering it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import BaseForm
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseNotAllowed,
    HttpResponseRedirect,
)
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import trigger_client_event

from campaigns.access import seat_or_404, signed_in_user
from campaigns.actions import locked_seat_or_404
from campaigns.lib.refusals import Invalid, Problem, Refusal
from campaigns.lib.routes import path_to
from campaigns.models import Member, Seat
from campaigns.web.repeats import answer_once_in_lock

View = Callable[..., HttpResponse]


def _campaign_view(methods: tuple[str, ...], view: View, *, locks: bool = True) -> View:
    @login_required
    @wraps(view)
    def seated(request: HttpRequest, campaign_id: UUID, **ids: Any) -> HttpResponse:
        def respond() -> HttpResponse:
            with member.campaign.in_its_words():
                return view(request, member, **ids)

        user = signed_in_user(request)
        if request.method == "POST" and "POST" in methods and locks:
            key = _repeat_key(request)
            with locked_seat_or_404(user, campaign_id) as member:
                return answer_once_in_lock(member, key, respond)
        member = seat_or_404(user, campaign_id)
        if request.method not in methods:
            return HttpResponseNotAllowed(methods)
        response = respond()
        patch_vary_headers(response, ["HX-Request"])
        # Back shows a stored page without asking, even to someone who has lost the seat.
        patch_cache_control(response, private=True, no_store=True)
        return response

    return seated


# Each turns `view(request, member, **ids)` into a view for a route with `<uuid:campaign_id>`.
campaign_page = partial(_campaign_view, ("GET", "HEAD"))
campaign_form = partial(_campaign_view, ("GET", "HEAD", "POST"))
campaign_post = partial(_campaign_view, ("POST",))
# This one is for a POST that stores nothing, and so needs no lock and no receipt.
campaign_aside = partial(_campaign_view, ("POST",), locks=False)
campaign_preview = partial(_campaign_view, ("GET", "HEAD", "POST"), locks=False)


def _repeat_key(request: HttpRequest) -> str:
    """Returns the key that detects a repeat. It covers the contents, so an edited form is new."""
    key = request.headers.get("Idempotency-Key") or request.POST.get("key")
    if not key:
        return ""
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    files = [(file.name, file.size) for _, uploads in request.FILES.lists() for file in uploads]
    return f"{key} {request.path} {fields} {files}"


def id_in(data: Mapping[str, Any], name: str) -> UUID | None:
    """Reads an id from a query or a form. A malformed one is a 404."""
    try:
        return UUID(data[name]) if data.get(name) else None
    except ValueError:
        raise Http404 from None


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def page(
    request: HttpRequest, member: Member, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    seat = {"member": member, "campaign": member.campaign}
    return render(request, template, seat | context, status=status)


def link(name: str, member: Member | Seat, *ids: object) -> str:
    return path_to(name, member.campaign_id, *ids)


def done(
    request: HttpRequest,
    *,
    to: str = "",
    home: str = "",
    notice: str = "",
    refresh: bool = True,
    tone: str = "good",
) -> HttpResponse:
    """Answers a POST that worked: goes `to` a page, or stays and refreshes the live regions.

    A dialog closes over its page. Where it was a page of its own, it leads `home`. A notice of
    something that was not done takes the `tone` "warn".
    """
    if not is_htmx(request) or request.path in request.headers.get("HX-Current-URL", ""):
        to = to or home
    if is_htmx(request) and not to:
        return trigger_client_event(
            HttpResponse(status=204), "done", {"notice": notice, "tone": tone, "refresh": refresh}
        )
    if notice:
        messages.success(request, notice, extra_tags=tone)
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Redirect": to})
    return HttpResponseRedirect(to or _previous_page(request))


def _previous_page(request: HttpRequest) -> str:
    referer = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(referer, {request.get_host()})
    return referer if is_ours else reverse("home")


def cleaned(form: BaseForm) -> dict[str, Any]:
    """Returns the form's data, or raises a refusal that the browser shows beside the form."""
    if form.is_valid():
        return form.cleaned_data
    problems = [Problem(None, str(error)) for error in form.non_field_errors()]
    for field in form:
        problems += [Problem(field.html_name, f"{field.label}: {error}") for error in field.errors]
    raise Invalid.listing(problems)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Turns an action's refusal into the form's errors, for a page that draws the form again."""
    try:
        yield
    except Refusal as refusal:
        for problem in refusal.problems:
            form.add_error(problem.field if problem.field in form.fields else None, problem.message)
