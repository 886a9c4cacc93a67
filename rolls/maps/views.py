"""What a page's map posts and fetches. Every length is in metres."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from campaigns.access import require_gm, seat_or_404, signed_in_user
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.pictures.attaching import attachable, chosen_pictures
from campaigns.pictures.places import pinned_picture
from campaigns.pictures.views import picture_response
from campaigns.slices import state_of
from campaigns.web.pages import (
    campaign_aside,
    campaign_form,
    campaign_post,
    cleaned,
    done,
    id_in,
    link,
    page,
)
from campaigns.web.rest import TokenAuth
from rolls.log.state import scenes_slice
from rolls.maps import editing, looks, moving, pointing
from rolls.maps.models import Map
from rolls.maps.seeing import scene_with
from rolls.maps.state import ground_of
from rolls.models import Scene
from rolls.story import scenes
from rolls.story.queries import gms_scene


class SizeForm(forms.Form):
    width = forms.FloatField(label=gettext_lazy("The map's width"), required=False)
    height = forms.FloatField(label=gettext_lazy("The map's height"), required=False)
    covered = forms.BooleanField(required=False)


def _metres(request: HttpRequest, *names: str) -> list[Any]:
    form = forms.Form(request.POST)
    form.fields = {name: forms.FloatField(label=name) for name in names}
    return list(cleaned(form).values())


def _thing(request: HttpRequest) -> UUID:
    if not (thing_id := id_in(request.POST, "thing")):
        raise Invalid(_("Choose a character or an object that is in play."), "thing")
    return thing_id


def _back_to_the_map(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    return done(request, home=link("maps:page", member, scene_id))


def _save_map(request: HttpRequest, member: Member, scene_id: UUID) -> None:
    pinned = id_in(request.POST, "pinned")
    chosen = attachable(member, [pinned] if pinned else chosen_pictures(request, member), most=1)
    size, picture_id = cleaned(SizeForm(request.POST)), chosen[0].id if chosen else None
    editing.set_map(by=member, scene_id=scene_id, picture_id=picture_id, **size)


@campaign_form
def start(request: HttpRequest, member: Member) -> HttpResponse:
    """Gives a map to the scene that the table shows. Where there is none, it opens one."""
    require_gm(member)
    if request.method == "POST":
        scene = scenes.make_scene(by=member, name=request.POST.get("name", ""))
        _save_map(request, member, scene.id)
        return done(request, home=link("table:table", member))
    on_the_table = state_of(member.campaign_id)[scenes_slice].scene_of(None)
    if scene_id := id_in(request.GET, "scene") or on_the_table:
        return _editing_dialog(request, member, gms_scene(member, scene_id))
    mission = member.campaign.mission
    return page(
        request,
        member,
        "rolls/maps/edit.html",
        title=_("Add a map"),
        action=request.path,
        name=mission.name if mission else _("The map"),
        pinned=pinned_picture(member.campaign),
    )


@campaign_form
def edit(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scene = gms_scene(member, scene_id)
    if request.method != "POST":
        return _editing_dialog(request, member, scene)
    _save_map(request, member, scene_id)
    return _back_to_the_map(request, member, scene_id)


def _editing_dialog(request: HttpRequest, member: Member, scene: Scene) -> HttpResponse:
    return page(
        request,
        member,
        "rolls/maps/edit.html",
        title=_("The map of “%(name)s”") % {"name": scene.name},
        action=link("maps:edit", member, scene.id),
        scene=scene,
        map=Map.objects.filter(scene=scene).select_related("picture").first(),
        pinned=pinned_picture(member.campaign),
    )


@campaign_post
def scale(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    gms_scene(member, scene_id)
    editing.rescale(by=member, scene_id=scene_id, width=_metres(request, "width")[0])
    return _back_to_the_map(request, member, scene_id)


@campaign_post
def remove(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    editing.remove_map(by=member, scene_id=scene_id)
    return done(request, home=link("story:scene", member, scene_id))


@campaign_post
def cover(request: HttpRequest, member: Member, scene_id: UUID, covered: bool) -> HttpResponse:
    gms_scene(member, scene_id)
    names, area = ("left", "top", "right", "bottom"), None
    if any(name in request.POST for name in names):
        area = tuple(_metres(request, *names))
    editing.cover(by=member, scene_id=scene_id, area=area, covered=covered)
    return _back_to_the_map(request, member, scene_id)


@campaign_post
def move(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    x, y = _metres(request, "x", "y")
    moving.move(by=member, scene_id=scene_id, thing_id=_thing(request), x=x, y=y)
    return done(request)


@campaign_post
def take_off(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    moving.take_off(by=member, scene_id=scene_id, thing_id=_thing(request))
    return done(request)


@campaign_aside
def point(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    x, y = _metres(request, "x", "y")
    pointing.point(by=member, scene_id=scene_id, x=x, y=y)
    return HttpResponse(status=204)


@campaign_form
def look(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    """Says who has moved since the last look. A POST makes this moment the last look."""
    if request.method == "POST":
        looks.note_look(by=member, scene_id=scene_id)
        return HttpResponse(status=204)
    return JsonResponse(looks.moves_since_last_look(member, scene_id)._asdict())


@require_safe
def picture(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    """Serves a map's picture as it is now, to a session or a token, whatever `v` is asked for."""
    member = seat_or_404(TokenAuth()(request) or signed_in_user(request), campaign_id)
    state = state_of(campaign_id)
    ground = ground_of(state, scene_with(state, member.seat, scene_id))
    if not (ground and ground.picture_id):
        raise Http404
    return picture_response(request, ground.picture_id, () if member.is_gm else ground.covers)
