from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns import game_sessions
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, done, link, page


@campaign_post
def open_session(request: HttpRequest, member: Member) -> HttpResponse:
    game_sessions.open_session(by=member)
    return done(request)


@campaign_post
def close_session(request: HttpRequest, member: Member) -> HttpResponse:
    game_sessions.close_session(by=member)
    return done(request, notice=_("Game session closed."))


@campaign_form
def notes(request: HttpRequest, member: Member, session_id: UUID) -> HttpResponse:
    session = game_sessions.gms_session(member, session_id)
    if request.method == "POST":
        data = {name: request.POST.get(name, "") for name in ("notes", "version")}
        game_sessions.write_notes(by=member, session_id=session_id, **data)
        return done(request, home=link("table:table", member), notice=_("Notes saved."))
    return page(
        request,
        member,
        "rolls/obstacles/notes.html",
        title=_("Notes on session %(number)d") % {"number": session.number},
        session=session,
        version=game_sessions.notes_version(session),
        earlier=game_sessions.earlier_notes(session),
    )
