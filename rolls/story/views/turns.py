"""The dialogs in which a whole turn is played and told: one character's, or the enemy's."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from campaigns.slices import slice_of
from campaigns.web.pages import campaign_form, done, id_in, link, page
from characters.gear.items import reload_item
from characters.models import Item
from characters.sheets.state import Face
from rolls.checks.terms import own_character
from rolls.combat import acting
from rolls.combat.battle import Battle, battle_of
from rolls.combat.defence import has_defence
from rolls.combat.offers import AttackOffer, offer_for
from rolls.combat.views.acting import aim_in, bare_hands_of, ruling_in
from rolls.combat.views.landing import ids_in
from rolls.combat.views.playing import powers_of
from rolls.log.places import open_place
from rolls.log.state import scenes_slice
from rolls.story import posts
from rolls.story.post_turns import PlannedAttack, Turn, play_in_silence


@campaign_form
def own_turn(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Shows or takes one character's whole turn. A GM plays here for whoever is late."""
    require_player(member)
    character = own_character(member, character_id)
    scene_id = _scene_on_screen(request, member)
    scenes = slice_of(member.campaign_id, scenes_slice)
    if not scene_id or scenes.stage_of(scene_id) != character.apart_in:
        scene_id = scenes.scene_of(character.apart_in)
    if _is_sent(request, member, [character_id]):
        aims = {character_id: aim_in(request, ids_in(request, "targets"))}
        return _play(request, member, aims, scene_id, character_id)
    battle = battle_of(member, scene_id)
    return _dialog(
        request,
        member,
        battle,
        scene_id,
        title=_("The turn of %(name)s") % {"name": character.name_in_short},
        offer=offer_for(member, battle, character),
        powers=powers_of(character, battle.wounds[character_id]),
        bare_hands=bare_hands_of(member, character),
        sight=battle.sight_of(battle.wounds[character_id]),
    )


@campaign_form
def enemys_turn(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    scene_id = _scene_on_screen(request, member)
    battle = battle_of(member, scene_id)
    ids = [each.character.id for each in battle.acting if each.character.is_npc and each.can_act]
    if not ids:
        raise Conflict(_("That turn is already over."))
    scene_id = scene_id or slice_of(member.campaign_id, scenes_slice).scene_of(None)
    if _is_sent(request, member, ids):
        aims = {
            who: aim_in(request, ids_in(request, f"target-{who}"), f"item-{who}") for who in ids
        }
        return _play(request, member, aims, scene_id)
    npcs = member.campaign.characters.in_bulk(ids)
    offers = [offer_for(member, battle, npcs[who]) for who in ids]
    rows = _with_choices(request, battle, offers)
    return _dialog(request, member, battle, scene_id, title=_("The enemy's turn"), rows=rows)


def _scene_on_screen(request: HttpRequest, member: Member) -> UUID | None:
    scene_id = id_in(request.POST or request.GET, "scene")
    return open_place(member, scene_id).scene_id if scene_id else None


def _is_sent(request: HttpRequest, member: Member, character_ids: Sequence[UUID]) -> bool:
    """Whether the turn was sent. The Reload button posts the form too, and only reloads."""
    if item_id := id_in(request.POST, "reload"):
        item = get_object_or_404(Item, id=item_id, character__in=character_ids)
        assert item.character_id
        reload_item(by=member, character_id=item.character_id, item_id=item_id)
    return request.method == "POST" and not item_id


def _with_choices(
    request: HttpRequest, battle: Battle, offers: Sequence[AttackOffer]
) -> list[tuple[AttackOffer, str, str]]:
    """Gives each NPC's weapon and target, as they were chosen before a Reload.

    At first its target is its last, or the next player in turn. On a map it is its last or the
    nearest, of those that it can reach. A hidden NPC gets none.
    """
    standing = (each.character for each in battle.order if not each.state)
    players = cycle([each.id for each in standing if not each.is_npc])
    chosen = request.POST.get

    def suggested(offer: AttackOffer) -> str:
        if offer.attacker.hidden:
            return ""
        foes = [
            each
            for each in offer.targets
            if each.is_usual or (each.is_likely and isinstance(each.target, Face))
        ]
        if any(each.distance is not None for each in foes):
            near = [each for each in foes if not each.state and offer.reaches(each)]
            best = min(near, key=lambda each: (not each.is_usual, each.distance), default=None)
            return str(best.target.id) if best else ""
        return str(
            next((each.target.id for each in foes if each.is_usual), "") or next(players, "")
        )

    def weapon(offer: AttackOffer) -> str:
        if (reloaded := chosen("reload", "")) in (str(each.item.id) for each in offer.weapons):
            return reloaded
        ready = str(offer.ready.item.id) if offer.ready else "unarmed"
        return chosen(f"item-{offer.attacker.id}", ready)

    return [
        (each, weapon(each.aimed_at([target])), target)
        for each in offers
        for target in [chosen(f"target-{each.attacker.id}", suggested(each))]
    ]


def _dialog(
    request: HttpRequest, member: Member, battle: Battle, scene_id: UUID | None, **context: Any
) -> HttpResponse:
    return page(
        request,
        member,
        "rolls/story/turn.html",
        scene_id=scene_id,
        mark=request.POST.get("seen", battle.mark),
        game=member.campaign.rules,
        has_defence=has_defence(member.campaign.rules),
        difficulty=acting.likely_difficulty(member.campaign, battle.stage_id),
        **context,
    )


def _play(
    request: HttpRequest,
    member: Member,
    aims: dict[UUID, acting.Aim],
    scene_id: UUID | None,
    character_id: UUID | None = None,
) -> HttpResponse:
    ruling = ruling_in(request)
    attacks = [PlannedAttack(who, aim, ruling) for who, aim in aims.items() if aim.target_ids]
    seen = request.POST.get("seen")
    turn = Turn(attacks=attacks, ends=True, character_id=character_id, seen=seen)
    if text := request.POST.get("text", "").strip():
        draft = posts.Draft(text=text, scene_id=scene_id, character_id=character_id, turn=turn)
        posts.write_post(by=member, draft=draft)
    else:
        play_in_silence(by=member, turn=turn, scene_id=scene_id)
    return done(request, home=link("table:table", member))
