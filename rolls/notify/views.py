"""The page of notifications, and what other pages send and ask."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.access import require_player, seats_of, signed_in_user
from campaigns.accounts.models import User
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from rolls.notify import absences, nudges, outbox, watching
from rolls.notify.forms import AwayForm, PreferencesForm, SubscriptionForm
from rolls.notify.models import Notification, Preferences, Subscription
from rolls.notify.preferences import SUBJECTS, reachable_seats
from rolls.notify.push import service, subscriptions
from rolls.notify.waiting import waits_for


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if request.method == "POST":
        _save(user, PreferencesForm(request.POST))
        return done(request, to=reverse("notify:preferences"), notice=_("Saved."))
    chosen = Preferences.objects.filter(user=user).first() or Preferences()
    subjects = [subject for subject in SUBJECTS if subject not in chosen.muted]
    context = {
        "form": PreferencesForm(initial=vars(chosen) | {"subjects": subjects}),
        "zone": chosen.zone if chosen.quiet_from is not None else "",
        "push_key": service.server_key().public if service.is_installed() else "",
        "device": user.subscriptions.filter(
            session_key=request.session.session_key, has_ended=False
        ).first(),
    }
    return render(request, "rolls/notify/preferences.html", context)


def _save(user: User, form: PreferencesForm) -> None:
    choices = cleaned(form)
    subjects = choices.pop("subjects")
    choices["muted"] = [subject for subject in SUBJECTS if subject not in subjects]
    watching.start_from_now(user)
    Preferences.objects.update_or_create(user=user, defaults=choices | _here())
    outbox.weigh_again(Notification.objects.filter(user=user))


def _here() -> dict[str, str]:
    return {"language": get_language(), "zone": timezone.get_current_timezone_name()}


@require_POST
@login_required
def subscribe(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    new = Subscription(
        user=user,
        session_key=request.session.session_key or "",
        site=request.build_absolute_uri("/").removesuffix("/"),
        **cleaned(SubscriptionForm(request.POST)),
    )
    with transaction.atomic():
        watching.start_from_now(user)
        subscriptions.subscribe(new)
        Preferences.objects.update_or_create(
            user=user, defaults={"language": get_language()}, create_defaults=_here()
        )
    return HttpResponse(status=204)


@require_safe
@never_cache
@login_required
def renewal(request: HttpRequest) -> HttpResponse:
    """Gives the service worker what it needs to subscribe again, if this sign-in had push on."""
    if not Subscription.objects.filter(session_key=request.session.session_key).exists():
        return JsonResponse({})
    return JsonResponse({"key": service.server_key().public, "csrf": get_token(request)})


@require_POST
@login_required
def dismiss(request: HttpRequest) -> HttpResponse:
    """Forgets the subscriptions that ended, so that Home stops telling of them."""
    signed_in_user(request).subscriptions.filter(has_ended=True).delete()
    return done(request, to=reverse("home"))


@require_POST
@login_required
def unsubscribe(request: HttpRequest) -> HttpResponse:
    Subscription.objects.filter(session_key=request.session.session_key).delete()
    return HttpResponse(status=204)


@require_safe
@never_cache
@login_required
def count(request: HttpRequest) -> HttpResponse:
    """Tells a hidden tab, which holds no stream, what waits."""
    seats = seats_of(signed_in_user(request))
    if campaign_id := id_in(request.GET, "campaign"):
        seats = seats.filter(campaign=campaign_id)
    items = [item for seat in seats for item in waits_for(seat)]
    return render(request, "rolls/notify/count.html#marks", {"items": items})


@require_POST
@login_required
def seen(request: HttpRequest) -> HttpResponse:
    seats = reachable_seats().filter(user=signed_in_user(request))
    if campaign_id := id_in(request.POST, "campaign"):
        seats = seats.filter(campaign=campaign_id)
    for seat in seats:
        watching.note_seen(seat, request.POST.getlist("mark"))
    return HttpResponse(status=204)


@campaign_post
def nudge(request: HttpRequest, member: Member, seat_id: UUID) -> HttpResponse:
    seat = nudges.nudge(by=member, seat_id=seat_id)
    notice = _("%(name)s will be nudged, outside their quiet hours.") % {"name": seat.name}
    return done(request, notice=notice, refresh=False)


@campaign_form
def away(request: HttpRequest, member: Member) -> HttpResponse:
    require_player(member)
    if request.method != "POST":
        title = _("I will be away")
        return page(request, member, "rolls/notify/away.html", title=title, form=AwayForm())
    absences.go_away(by=member, until=cleaned(AwayForm(request.POST))["until"])
    return done(request, home=link("table:table", member))


@campaign_post
def back(request: HttpRequest, member: Member) -> HttpResponse:
    absences.come_back(by=member)
    return done(request)
