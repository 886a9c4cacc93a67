"""The GM makes a scene, prepares it, opens it and closes it."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_gm
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from characters.models import Character
from characters.sheets.roster import played_characters
from rolls.combat import sight
from rolls.combat.borrowing import in_force
from rolls.combat.models import Surroundings
from rolls.combat.wording import CONDITION_NAMES
from rolls.models import Scene
from rolls.obstacles.forms import IdList, number
from rolls.story import scenes
from rolls.story.queries import gms_scene


class SceneForm(forms.Form):
    characters = IdList(label=gettext_lazy("Who is in it"), coerce=UUID, required=False)
    revision = number(gettext_lazy("Scene"))


@campaign_form
def create(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    campaign = member.campaign
    if request.method != "POST":
        return page(
            request,
            member,
            "rolls/story/scene_new.html",
            title=_("New scene"),
            characters=played_characters(campaign),
            missions=campaign.missions.filter(started_at=None),
        )
    going = cleaned(SceneForm(request.POST))["characters"]
    if going and not ("prepared" in request.POST or request.POST.get("mission")):
        scene = scenes.split(by=member, name=request.POST.get("name", ""), character_ids=going)
        return done(request, to=_at_the_table(member, scene))
    scene = scenes.make_scene(
        by=member,
        name=request.POST.get("name", ""),
        character_ids=going or None,
        prepared="prepared" in request.POST,
        mission_id=id_in(request.POST, "mission"),
    )
    if scene.status == scenes.PREPARED:
        return done(request, to=link("story:scene", member, scene.id))
    return done(request, to=_at_the_table(member, scene))


@campaign_form
def prepare(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scene = gms_scene(member, scene_id)
    if request.method == "POST":
        saved = scenes.edit_scene(
            by=member,
            scene_id=scene_id,
            name=request.POST.get("name", ""),
            notes=request.POST.get("notes", ""),
            seen_revision=cleaned(SceneForm(request.POST))["revision"],
        )
        if "light" in request.POST and saved.status == scenes.PREPARED:
            sight.prepare_light(saved, request.POST["light"])
        if "open" in request.POST:
            opened = scenes.open_scene(by=member, scene_id=scene_id)
            return done(request, to=_at_the_table(member, opened))
        return done(request, to=link("story:scene", member, saved.id), notice=_("Notes saved."))
    pieces = list(
        scene.placements.filter(character__player=None).select_related(
            "character", "obstacle", "prop"
        )
    )
    return page(
        request,
        member,
        "rolls/story/scene.html",
        scene=scene,
        cast=_cast_of(scene),
        ready=scene.prepared_posts.select_related("character").prefetch_related(
            "pictures__picture"
        ),
        npcs=[each for each in pieces if each.character and each.character.status == "approved"],
        obstacles=[each for each in pieces if each.obstacle and not each.obstacle.closed],
        props=[each for each in pieces if each.prop],
        lights=CONDITION_NAMES.items() if in_force(member.campaign).visibility else (),
        light=Surroundings.objects.filter(scene=scene).first(),
        has_objects=in_force(member.campaign).scenery,
    )


@campaign_form
def cast(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scene = gms_scene(member, scene_id)
    if request.method == "POST":
        chosen = cleaned(SceneForm(request.POST))["characters"]
        scenes.gather(by=member, scene_id=scene_id, character_ids=chosen or None)
        return done(request, home=link("story:scene", member, scene_id))
    present = _cast_of(scene)
    return page(
        request,
        member,
        "rolls/story/cast.html",
        title=scene.name,
        scene=scene,
        characters=list(dict.fromkeys((*played_characters(member.campaign), *present))),
        cast=present,
    )


@campaign_post
def open_scene(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    return done(request, to=_at_the_table(member, scenes.open_scene(by=member, scene_id=scene_id)))


@campaign_post
def close(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scenes.close_scene(by=member, scene_id=scene_id, end_fight="end_fight" in request.POST)
    return done(request, to=link("table:table", member))


@campaign_post
def discard(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scenes.discard_scene(by=member, scene_id=scene_id)
    return done(request, to=link("table:table", member))


def _cast_of(scene: Scene) -> list[Character]:
    placed = scene.placements.filter(has_left=False).select_related("character")
    return [each.character for each in placed if each.character and not each.character.is_npc]


def _at_the_table(member: Member, scene: Scene) -> str:
    """Returns the table's address, which names the scene unless the GM's posts go there anyway."""
    for_all = member.campaign.scenes.filter(status=scenes.OPEN, has_cast=False)
    is_latest = scene == for_all.order_by("opened_at").last()
    return link("table:table", member) + ("" if is_latest else f"?scene={scene.id}")
