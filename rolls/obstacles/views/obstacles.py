from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from rolls.obstacles import obstacles
from rolls.obstacles.forms import TermsForm, difficulty_in


@campaign_post
def reveal(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    obstacles.reveal(by=member, obstacle_id=obstacle_id)
    return done(request)


@campaign_post
def close(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    obstacles.close(by=member, obstacle_id=obstacle_id)
    return done(request)


@campaign_form
def edit(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    obstacle = obstacles.gms_obstacle(member, obstacle_id)
    if request.method != "POST":
        title = _("Edit the obstacle")
        return page(request, member, "rolls/obstacles/edit.html", title=title, obstacle=obstacle)
    data = cleaned(TermsForm(request.POST))
    obstacles.edit(
        by=member,
        obstacle_id=obstacle_id,
        name=data["name"],
        gm_notes=data["gm_notes"],
        difficulty=difficulty_in(data),
        marginal=data["marginal"],
        passive=data["passive"] if "passive" in request.POST else None,
    )
    return done(request, home=link("table:table", member))


@campaign_form
def extend_lock(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return _note_dialog(request, member, obstacle_id, _("Lock for the whole squad"))
    obstacles.extend_lock(by=member, obstacle_id=obstacle_id, note=request.POST.get("note", ""))
    return done(request, home=link("table:table", member))


@campaign_form
def lift_lock(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return _note_dialog(request, member, obstacle_id, _("Lift the lock"))
    character_id, note = id_in(request.POST, "character"), request.POST.get("note", "")
    obstacles.lift_lock(by=member, obstacle_id=obstacle_id, character_id=character_id, note=note)
    return done(request, home=link("table:table", member))


@campaign_form
def reopen(request: HttpRequest, member: Member, obstacle_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return _note_dialog(request, member, obstacle_id, _("Reopen the contest"))
    character_id, note = id_in(request.POST, "character"), request.POST.get("note", "")
    obstacles.reopen(by=member, obstacle_id=obstacle_id, character_id=character_id, note=note)
    return done(request, home=link("table:table", member))


def _note_dialog(
    request: HttpRequest, member: Member, obstacle_id: UUID, title: str
) -> HttpResponse:
    return page(
        request,
        member,
        "rolls/obstacles/with_note.html",
        title=title,
        obstacle=obstacles.gms_obstacle(member, obstacle_id),
        character_id=id_in(request.GET, "character"),
    )
