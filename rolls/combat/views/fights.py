"""Initiative, turns and attacks."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from characters.gear.armoury import armoury_of
from characters.sheets.catalogue import skill_names
from characters.sheets.likeness import alike, likeness
from characters.sheets.state import roster_slice
from characters.sheets.vitality import formula_in_words
from rolls.checks.terms import character_in_play
from rolls.checks.wording import offered_tests
from rolls.combat import acting, attacks, turns, wounds
from rolls.combat.bearings import bearings_of
from rolls.combat.defence import has_defence
from rolls.combat.forms import ShotForm, faces_in
from rolls.combat.models import surroundings_of
from rolls.combat.views.acting import set_terms_from
from rolls.combat.views.landing import battle_around, battle_on_screen, ids_in
from rolls.combat.wording import sight_line
from rolls.log.places import on_stage
from rolls.log.state import scenes_slice
from rolls.obstacles.forms import AskingForm, TermsForm, asking_in, terms_in
from rolls.obstacles.views.asking import visibilities
from rolls.obstacles.views.landing import lands_in_scene, scene_apart


@campaign_form
@lands_in_scene
def initiative(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method != "POST":
        return _initiative_dialog(request, member)
    chosen, d6_only = cleaned(AskingForm(request.POST))["characters"], member.campaign.rules.d6_only
    typed = {
        each: faces_in(request.POST.get(f"dice-{each}", ""), d6_only=d6_only) for each in chosen
    }
    stage_id = turns.roll_initiative(
        by=member,
        character_ids=chosen,
        skill=request.POST.get("skill", ""),
        dice={each: faces for each, faces in typed.items() if faces is not None},
        reveal_ids=[each for each in ids_in(request, "reveal") if each in chosen],
        group_alike="group_alike" in request.POST,
        by_sides="by_sides" in request.POST if "terms" in request.POST else None,
    )
    if "terms" in request.POST:
        with on_stage(member.campaign_id, stage_id):
            set_terms_from(request, member)
    return done(request, home=link("table:table", member))


def _initiative_dialog(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, apart = member.campaign, scene_apart(request, member)
    state, battle = state_of(campaign.id), battle_on_screen(request, member)
    off_stage = state[scenes_slice].off_stage
    idle = [each for each in battle.bystanders if not (each.hidden and each.id in off_stage)]
    npcs = [each for each in idle if each.is_npc and not battle.wounds[each.id].state]
    npcs = [each for each in npcs if each.apart_in == battle.stage_id]
    present = [each for each in state[roster_slice].squad if each.apart_in == battle.stage_id]
    hiding = alike([npc for npc in npcs if npc.hidden])
    game = campaign.rules
    return page(
        request,
        member,
        "rolls/combat/initiative.html",
        title=_("Join the fight") if battle.order else _("Start a fight"),
        battle=battle,
        idle=idle,
        remembered=surroundings_of(campaign),
        chosen=() if battle.order else {*present, *npcs},
        hiding=[(likeness(group[0]), group) for group in hiding],
        some_are_alike=len(alike(npcs)) < len(npcs),
        is_unarmed=not battle.order and _has_weapons_to_hand_out(campaign),
        apart=apart,
        by_sides=campaign.plays_by_post,
        applies_damage=campaign.plays_by_post,
        game=game,
        difficulty=acting.likely_difficulty(campaign, battle.stage_id),
        has_defence=has_defence(game),
        skills=skill_names(campaign),
        formula=formula_in_words(campaign, game.initiative_source, level=_("the bonus")),
    )


def _has_weapons_to_hand_out(campaign: Campaign) -> bool:
    """Whether the armoury has weapons, and no player's character has ever been given one."""
    given = campaign.items.filter(character__player__isnull=False)
    has_stock = any(each.is_weapon for each in armoury_of(campaign))
    return has_stock and not any(each.is_weapon for each in given)


@campaign_post
@lands_in_scene
def next_turn(request: HttpRequest, member: Member) -> HttpResponse:
    character_id = id_in(request.POST, "character")
    turns.next_turn(by=member, seen=request.POST.get("seen"), character_id=character_id)
    return done(request)


@campaign_post
@lands_in_scene
def previous_turn(request: HttpRequest, member: Member) -> HttpResponse:
    turns.previous_turn(by=member, seen=request.POST.get("seen"))
    return done(request)


@campaign_form
@lands_in_scene
def end(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        turns.end_fight(by=member, clear_fallen="clear_fallen" in request.POST)
        return done(request, home=link("table:table", member))
    fallen = battle_on_screen(request, member).fallen_npcs
    return page(request, member, "rolls/combat/end.html", title=_("End the fight"), fallen=fallen)


@campaign_post
def move_up(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    turns.move_up(by=member, character_id=character_id)
    return done(request, home=link("table:table", member))


@campaign_post
def move_down(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    turns.move_down(by=member, character_id=character_id)
    return done(request, home=link("table:table", member))


@campaign_post
@lands_in_scene
def leave(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    turns.leave_fight(by=member, character_id=character_id)
    return done(request, home=link("table:table", member))


@campaign_form
@lands_in_scene
def attack(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method != "POST":
        return _attack_dialog(request, member)
    data = cleaned(TermsForm(request.POST))
    attacks.attack(
        by=member,
        target_id=data["reactor"],
        terms=terms_in(data, member.campaign),
        asking=asking_in(cleaned(AskingForm(request.POST)), d6_only=member.campaign.rules.d6_only),
        shot=attacks.Shot(**cleaned(ShotForm(request.POST))),
    )
    return done(request, home=link("table:table", member))


def _attack_dialog(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    attacker = character_in_play(member, id_in(request.GET, "character"))
    battle = battle_around(request, member, attacker)
    game, last = campaign.rules, surroundings_of(campaign)
    targets = [each for each in battle.living if each.character.id != attacker.id]
    is_npc, is_blind = attacker.is_npc, battle.wounds[attacker.id].blind
    # The likeliest first: the other side, in the fight, and standing.
    targets.sort(
        key=lambda each: (each.character.is_npc == is_npc, each not in battle.order, each.state)
    )
    remembered, skills = last.attack_difficulty, skill_names(campaign)
    return page(
        request,
        member,
        "rolls/combat/attack.html",
        title=_("%(name)s attacks") % {"name": attacker},
        apart=scene_apart(request, member, attacker.id),
        is_blind=is_blind,
        is_on_a_map=bool(bearings_of(member, attacker)),
        sight=sight_line(battle.condition, attacker.movement, blind=is_blind),
        battle=battle,
        attacker=attacker,
        remembered=last,
        targets=targets,
        game=game,
        tests=offered_tests(game),
        skills=skills.items(),
        has_attack_skill=not campaign.game.offers
        or any(key in skills for key in campaign.game.offers),
        skill=attacks.usual_skill(campaign, last, attacker),
        difficulty=remembered
        if remembered in game.offered_difficulties
        else game.middling_difficulty,
        visibilities=visibilities(member),
        bonuses=game.bonuses[1:],
    )


@campaign_post
def dismiss_hit(request: HttpRequest, member: Member, hit_id: UUID) -> HttpResponse:
    wounds.settle_hit(by=member, hit_id=hit_id)
    return done(request)
