"""What the GM puts in a scene: posts to release, NPCs, obstacles and objects."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.models import Member
from campaigns.pictures.attaching import chosen_pictures
from campaigns.slices import slice_of
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from characters.models import Character
from characters.sheets.likeness import likeness
from characters.sheets.npcs import npcs_known_to
from characters.sheets.state import roster_of
from rolls.combat import props
from rolls.combat.borrowing import require_rule
from rolls.combat.forms import DesignForm, design_in
from rolls.combat.wording import BLOW_NAMES
from rolls.log.state import scenes_slice
from rolls.models import Scene
from rolls.obstacles import attempts
from rolls.obstacles.forms import IdList, number
from rolls.obstacles.views import asking, npcs
from rolls.story import pieces, prepared_posts
from rolls.story.models import PreparedPost
from rolls.story.queries import gms_scene


class CallingForm(forms.Form):
    calls = IdList(label=gettext_lazy("Call on"), coerce=UUID, required=False)
    everyone = forms.BooleanField(required=False)
    days = number(gettext_lazy("Days to answer"))


def _back(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    return done(request, home=link("story:scene", member, scene_id))


@campaign_form
def prepared_post(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    """Prepares a new post or, with `?post=`, rewrites one."""
    scene, ready_id = gms_scene(member, scene_id), id_in(request.GET, "post")
    ready = get_object_or_404(scene.prepared_posts, id=ready_id) if ready_id else None
    if request.method != "POST":
        return page(
            request,
            member,
            "rolls/story/prepared_post.html",
            title=_("Prepared post"),
            ready=ready,
            speakers=_speakers(member, scene, ready),
            squad=roster_of(member.campaign_id).squad,
            called=set(ready.calls.values_list("character", flat=True)) if ready else (),
        )
    data = cleaned(CallingForm(request.POST))
    calling = prepared_posts.Calling(data["calls"], data["everyone"], data["days"])
    text, speaker = request.POST.get("text", ""), id_in(request.POST, "as")
    pictures = chosen_pictures(request, member)
    if ready:
        prepared_posts.rewrite_prepared(
            by=member,
            prepared_id=ready.id,
            text=text,
            character_id=speaker,
            picture_ids=pictures,
            calling=calling,
        )
    else:
        prepared_posts.prepare_post(
            by=member,
            scene_id=scene_id,
            text=text,
            character_id=speaker,
            picture_ids=pictures,
            calling=calling,
        )
    return _back(request, member, scene_id)


def _speakers(member: Member, scene: Scene, ready: PreparedPost | None) -> list[Character]:
    """Lists who may speak in a prepared post, less the numbered NPCs that other scenes hide."""
    own = {*scene.placements.values_list("character", flat=True), ready and ready.character_id}
    elsewhere = slice_of(member.campaign_id, scenes_slice).off_stage - own
    known = npcs_known_to(member)
    return [npc for npc in known if npc.id not in elsewhere or likeness(npc) == npc.name]


@campaign_post
def release(request: HttpRequest, member: Member, prepared_id: UUID) -> HttpResponse:
    prepared_posts.release(by=member, prepared_id=prepared_id)
    return done(request)


@campaign_post
def discard_post(request: HttpRequest, member: Member, prepared_id: UUID) -> HttpResponse:
    prepared_posts.discard_prepared(by=member, prepared_id=prepared_id)
    return done(request)


@campaign_form
def new_npcs(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    gms_scene(member, scene_id)
    if request.method != "POST":
        return npcs.creation_dialog(request, member)
    is_hidden = "hidden" in request.POST
    pieces.add_npcs(
        by=member, scene_id=scene_id, stays_hidden=is_hidden, **npcs.typed_in(request, member)
    )
    return _back(request, member, scene_id)


@campaign_form
def new_obstacle(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    scene = gms_scene(member, scene_id)
    if request.method != "POST":
        return asking.preparing_dialog(request, member, scene)
    obstacle, is_hidden = asking.prepared_from(request, member), "reveal" not in request.POST
    pieces.add_piece(by=member, scene_id=scene_id, obstacle_id=obstacle.id, stays_hidden=is_hidden)
    return _back(request, member, scene_id)


@campaign_form
def new_object(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    gms_scene(member, scene_id)
    require_rule(member.campaign, "scenery")
    if request.method != "POST":
        template = "rolls/combat/prop.html"
        return page(request, member, template, title=_("New object"), blows=BLOW_NAMES.items())
    design = design_in(cleaned(DesignForm(request.POST)), request.POST.getlist("vulnerable_to"))
    prop = props.make_prop(by=member, design=design, hidden=True)
    is_hidden = "hidden" in request.POST
    pieces.add_piece(by=member, scene_id=scene_id, prop_id=prop.id, stays_hidden=is_hidden)
    return _back(request, member, scene_id)


@campaign_form
def add_piece(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    """Places an existing piece in a scene or, if it is there, sets whether it stays hidden."""
    scene, campaign = gms_scene(member, scene_id), member.campaign
    if request.method == "POST":
        pieces.add_piece(
            by=member,
            scene_id=scene_id,
            npc_id=id_in(request.POST, "npc"),
            obstacle_id=id_in(request.POST, "obstacle"),
            prop_id=id_in(request.POST, "prop"),
            stays_hidden="hidden" in request.POST,
        )
        return _back(request, member, scene_id)
    has = {
        each
        for ids in scene.placements.values_list("character", "obstacle", "prop")
        for each in ids
    }
    things = {
        "obstacle": attempts.in_play(campaign).filter(revealed=False, scene=None).exclude(name=""),
        "prop": campaign.props.all(),
    }
    offered = [(kind, each) for kind, rows in things.items() for each in rows if each.id not in has]
    return page(
        request,
        member,
        "rolls/story/add_piece.html",
        title=_("Bring into the scene"),
        npcs=[each for each in pieces.offered_npcs(member) if each.character.id not in has],
        offered=offered,
    )


@campaign_post
def remove_piece(request: HttpRequest, member: Member, piece_id: UUID) -> HttpResponse:
    if npc := pieces.remove_piece(by=member, piece_id=piece_id):
        notice = _("You can bring %(name)s back from the bestiary.") % {"name": likeness(npc)}
        return done(request, notice=notice)
    return done(request)
