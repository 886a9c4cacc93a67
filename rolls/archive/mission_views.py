"""The pages that copy a scene or a mission, and that take a mission's file out and in."""

from typing import cast
from uuid import UUID

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.lib.uploads import upload_limit
from campaigns.models import NAME_LIMIT, Member, Mission
from campaigns.web.pages import (
    campaign_form,
    campaign_page,
    campaign_post,
    campaign_preview,
    done,
    id_in,
    link,
    page,
)
from rolls.archive.mission_file import mission_download
from rolls.archive.mission_import import import_mission
from rolls.reuse import copying
from rolls.reuse.discarding import discard_with_scenes
from rolls.story.queries import gms_scene


@campaign_form
def copy_scene(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scene = gms_scene(member, scene_id)
    if request.method != "POST":
        return page(
            request,
            member,
            "rolls/reuse/copy_scene.html",
            title=_("Copy the scene"),
            scene=scene,
            name=_name_of_a_copy(scene.name),
            missions=member.campaign.missions.filter(started_at=None),
        )
    name, mission_id = request.POST.get("name", ""), id_in(request.POST, "mission")
    copy = copying.copy_scene(by=member, scene_id=scene_id, name=name, mission_id=mission_id)
    return done(request, to=link("story:scene", member, copy.id), notice=_("This is the copy."))


@campaign_form
def copy_mission(request: HttpRequest, member: Member, mission_id: UUID) -> HttpResponse:
    mission = copying.gms_mission(member, mission_id)
    if request.method != "POST":
        return page(
            request,
            member,
            "rolls/reuse/copy_mission.html",
            title=mission.name,
            mission=mission,
            name=_name_of_a_copy(mission.name),
        )
    copy = copying.copy_mission(by=member, mission_id=mission_id, name=request.POST.get("name", ""))
    return _among_the_prepared(request, member, copy)


@campaign_post
def discard(request: HttpRequest, member: Member, mission_id: UUID) -> HttpResponse:
    discard_with_scenes(by=member, mission_id=mission_id)
    return done(request, home=link("characters:missions", member), notice=_("Mission discarded."))


@campaign_page
def download(request: HttpRequest, member: Member, mission_id: UUID) -> HttpResponse:
    return cast(HttpResponse, mission_download(copying.gms_mission(member, mission_id)))


@campaign_preview
def bring_in(request: HttpRequest, member: Member) -> HttpResponse:
    """Imports a mission by a plain form, since its pictures outlast an HTMX request's timeout."""
    require_gm(member)
    template, limit = "rolls/reuse/import.html", upload_limit(request, settings.MISSION_FILE_BYTES)
    if request.method != "POST":
        return page(request, member, template, limit=limit)
    try:
        upload = request.FILES.get("file")
        if not isinstance(upload, UploadedFile) or not upload.file:
            raise Invalid(_("Choose a mission's file."), "file")
        key = request.POST.get("key", "")
        return import_mission(
            member,
            upload.file,
            key and f"{key} {request.path} {upload.name} {upload.size}",
            lambda mission: _among_the_prepared(request, member, mission),
        )
    except Refusal as refusal:
        problems = refusal.problems
        return page(request, member, template, refusal.status, limit=limit, problems=problems)


def _among_the_prepared(request: HttpRequest, member: Member, mission: Mission) -> HttpResponse:
    notice = _("“%(name)s” is among the prepared missions.") % {"name": mission.name}
    return done(request, home=link("characters:missions", member), notice=notice)


def _name_of_a_copy(name: str) -> str:
    ending = " " + _("(copy)")
    return name.removesuffix(ending)[: NAME_LIMIT - len(ending)] + ending
