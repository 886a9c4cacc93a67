"""One character's hit points, sight and fate."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from characters.models import Status
from rolls.combat import dying, sight, wounds
from rolls.combat.battle import battle_of
from rolls.combat.forms import FateForm, FiguresForm, faces_in
from rolls.combat.models import vitals_of
from rolls.combat.views.playing import offers_for
from rolls.obstacles.views.landing import lands_in_scene


@campaign_form
@lands_in_scene
def fighter(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        typed = {name: request.POST.get(name, "") for name in ("amount", "note")}
        if "heal" in request.POST:
            wounds.heal(by=member, character_id=character_id, **typed)
        else:
            hit_id = id_in(request.POST, "hit")
            wounds.hurt(by=member, character_id=character_id, hit_id=hit_id, **typed)
        return done(request, home=link("table:table", member))
    character = get_object_or_404(member.campaign.characters, id=character_id)
    battle = battle_of(member, character.apart_in)
    if character.status != Status.APPROVED and not battle.fights(character.id):
        raise Http404
    return page(
        request,
        member,
        "rolls/combat/fighter.html",
        title=character.name,
        battle=battle,
        fighter=battle.wounds[character.id],
        last_turn=battle.turns[-1] if battle.turns else None,
        character=character,
        vitals=vitals_of(character),
        hit_id=id_in(request.GET, "hit"),
        **offers_for(member, character, battle.wounds[character.id]),
    )


@campaign_post
def figures(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    wounds.set_figures(by=member, npc_id=character_id, **cleaned(FiguresForm(request.POST)))
    return done(request, home=link("table:table", member))


@campaign_post
def show(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    wounds.show_hit_points(by=member, npc_id=character_id, shown="shown" in request.POST)
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def blind(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    sight.set_blind(by=member, character_id=character_id, blind="blind" in request.POST)
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def roll_dying(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    faces = faces_in(request.POST.get("dice", ""))
    dying.roll_dying(by=member, character_id=character_id, faces=faces)
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def rule_fate(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    dying.rule_fate(by=member, character_id=character_id, **cleaned(FateForm(request.POST)))
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def wake(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    dying.wake(by=member, character_id=character_id)
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def confirm_death(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    dying.confirm_death(by=member, character_id=character_id)
    return done(request, home=link("table:table", member))
