"""Game sessions: the sittings of one mission, and the GM's private notes on each."""

import hashlib
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_text
from campaigns.models import GameSession, Member

NOTES_LIMIT = 50_000
SESSION_LIMIT = 10_000


@action
def open_session(*, by: Member) -> GameSession:
    require_gm(by)
    campaign = by.campaign
    if not campaign.mission:
        raise Invalid(_("Start a mission first."))
    if campaign.session_id:
        raise Conflict(_("A game session is already open."))
    if GameSession.objects.filter(mission__campaign=campaign).count() >= SESSION_LIMIT:
        message = _("A campaign has at most %(limit)d game sessions.")
        raise TooLarge(message % {"limit": SESSION_LIMIT})
    sessions = campaign.mission.sessions
    campaign.session = session = sessions.create(number=sessions.count() + 1)
    campaign.save(update_fields=["session"])
    return session


@action
def close_session(*, by: Member) -> None:
    require_gm(by)
    campaign = by.campaign
    if not campaign.session_id:
        raise Conflict(_("No game session is open."))
    GameSession.objects.filter(id=campaign.session_id).update(closed_at=timezone.now())
    campaign.session = None
    campaign.save(update_fields=["session"])


def gms_session(by: Member, session_id: UUID) -> GameSession:
    require_gm(by)
    return get_object_or_404(GameSession, id=session_id, mission__campaign=by.campaign_id)


def notes_version(session: GameSession) -> str:
    return hashlib.sha256(session.gm_notes.encode()).hexdigest()


@action
def write_notes(*, by: Member, session_id: UUID, notes: str, version: str) -> None:
    """Saves the GM's notes, unless they have changed since `version`."""
    session = gms_session(by, session_id)
    if version != notes_version(session):
        message = _("Someone else saved these notes meanwhile. Copy your text and open them again.")
        raise Conflict(message)
    session.gm_notes = clean_text(notes, field="notes", label=_("Notes"), limit=NOTES_LIMIT)
    session.save()


def earlier_notes(session: GameSession) -> list[GameSession]:
    """Returns the earlier sessions with notes, latest first, from this mission and those before."""
    sessions = (
        GameSession.objects.filter(mission__campaign=session.mission.campaign_id)
        .exclude(mission__in=session.mission.later_missions())
        .exclude(mission=session.mission, number__gte=session.number)
        .order_by("-mission__number", "-mission__started_at", "-number")
    )
    return list(sessions.exclude(gm_notes="").select_related("mission")[:20])
