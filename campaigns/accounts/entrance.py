"""The pages for someone who is not signed in yet."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.accounts import links, passwords, recovery_codes, registration, sessions
from campaigns.accounts.forms import NewAccountForm, RecoveryForm, SignInForm
from campaigns.accounts.models import User
from campaigns.accounts.restores import is_restoring
from campaigns.accounts.throttles import address_of
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.web.pages import View, refusals_on


def door(view: View) -> View:
    """Decorates a page that may hold a secret link or a password, so that it is never cached."""

    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, **secrets: str) -> HttpResponse:
        try:
            return view(request, **secrets)
        except links.DeadLink as dead:
            # Only dead links are throttled, so a good one opens whatever others at this address
            # did.
            links.DEAD_LINKS.spend(address_of(request))
            return render(request, "accounts/dead_link.html", {"reason": dead}, status=dead.status)

    return guarded


def form_page(
    request: HttpRequest,
    form_class: type[Form],
    template: str,
    submit: Callable[..., HttpResponse],
    **context: object,
) -> HttpResponse:
    """Shows a form, and gives its fields to `submit`. A refusal shows it again, as typed."""
    form = form_class(request.POST if request.method == "POST" else None)
    status = Invalid.status if form.is_bound else 200
    if form.is_valid():
        with refusals_on(form):
            try:
                return submit(**form.cleaned_data)
            except Refusal as refusal:
                status = refusal.status
                raise
    return render(request, template, {"form": form, **context}, status=status)


@door
def sign_in(request: HttpRequest) -> HttpResponse:
    def submit(username: str, password: str) -> HttpResponse:
        address = address_of(request)
        user = passwords.identify(username=username, password=password, address=address)
        if not user:
            raise Invalid(_("The name or the password is wrong."))
        sessions.enter(request, user)
        return redirect(destination)

    destination = _destination(request)
    if request.user.is_authenticated and request.method != "POST":
        return redirect(destination)
    return form_page(
        request,
        SignInForm,
        "accounts/sign_in.html",
        submit,
        destination=destination,
        may_sign_up=registration.strangers_may_sign_up(),
        has_owner=registration.has_owner(),
    )


def _destination(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_path = wanted.startswith("/") and wanted.isprintable() and len(wanted) < 2000
    return wanted if is_path and url_has_allowed_host_and_scheme(wanted, None) else reverse("home")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    sessions.leave(request)
    return redirect("accounts:sign_in")


@door
def sign_up(request: HttpRequest) -> HttpResponse:
    def submit(**credentials: str) -> HttpResponse:
        sessions.enter(request, registration.sign_up(address=address_of(request), **credentials))
        return redirect("home")

    registration.require_open_sign_up()
    return form_page(request, NewAccountForm, "accounts/sign_up.html", submit)


@door
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    def submit(**credentials: str) -> HttpResponse:
        sessions.enter(request, links.create_owner(secret=secret, **credentials))
        messages.success(request, _("This server is yours. Now create a campaign."))
        return redirect("home")

    links.require_owner_link(secret)
    if is_restoring():  # An account made now would leave the backup no empty server.
        return redirect("server:restore", secret)
    context = {"secret": secret, "is_empty": not User.objects.exists()}
    return form_page(request, NewAccountForm, "accounts/set_up.html", submit, **context)


@door
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "POST":
        sessions.enter(request, links.use_sign_in_link(secret))
        return redirect("home")
    return render(request, "accounts/enter.html", {"account": links.user_behind(secret)})


@door
def recover(request: HttpRequest) -> HttpResponse:
    def submit(**fields: str) -> HttpResponse:
        user = recovery_codes.recover(address=address_of(request), **fields)
        return enter_with_new_password(request, user)

    return form_page(request, RecoveryForm, "accounts/recover.html", submit)


def enter_with_new_password(request: HttpRequest, user: User) -> HttpResponse:
    """Signs the user in, and leads to My account, since the password has no recovery code yet."""
    sessions.enter(request, user)
    messages.success(request, _("Password changed. Your other devices were signed out."))
    return redirect("accounts:account")
