"""The dialogs and buttons of pools, conditions, powers and rests."""

from typing import Any, NamedTuple
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_gm, require_player
from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.games.parts import Power
from campaigns.games.texts import Text
from campaigns.models import Member
from campaigns.web.pages import (
    campaign_form,
    campaign_page,
    campaign_post,
    cleaned,
    done,
    id_in,
    link,
    page,
)
from characters.models import Character
from characters.sheets.catalogue import in_viewer_language, name_of
from characters.sheets.roster import characters_known_to
from characters.sheets.state import Face
from characters.sheets.vitality import formula_in_words
from rolls.checks.state import figure_now
from rolls.checks.terms import own_character, tested_or_refuse
from rolls.checks.throwing import typed_faces
from rolls.combat import conditions, pools, powers
from rolls.combat.battle import Battle, Fighter, PoolState, battle_of
from rolls.combat.offers import TargetOffer, picking, targets_for
from rolls.combat.views.landing import battle_around, battle_on_screen, ids_in
from rolls.combat.wording import TAGS, condition_names
from rolls.obstacles.forms import TermsForm, difficulty_in, number, text
from rolls.obstacles.views.asking import options_of
from rolls.obstacles.views.landing import lands_in_scene, scene_apart


class PoolForm(forms.Form):
    pool = text(gettext_lazy("Pool"))
    change = number(gettext_lazy("Amount"))


class RoundsForm(forms.Form):
    rounds = number(gettext_lazy("Rounds"))


class PowerOffer(NamedTuple):
    key: str
    name: str
    cost: str
    is_usable: bool
    is_hostile: bool


class ConditionOffer(NamedTuple):
    key: str
    name: str
    text: str
    is_on: bool
    rounds: int | None  # the rounds left


def _known(member: Member, character_id: UUID) -> Character:
    return get_object_or_404(characters_known_to(member), id=character_id)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    return done(request, home=link("table:table", member))


def _in_words(text: Text | None) -> str:
    return in_viewer_language(*text.pair) if text else ""


def _cost(figure: Figure, power: Power) -> str:
    costs = power.cost.items()
    return ", ".join(f"{name_of(figure.rules.pools[key])} {amount}" for key, amount in costs)


def powers_of(character: Character, fighter: Fighter) -> list[PowerOffer]:
    figure = figure_now(character)
    return [
        PowerOffer(
            key,
            name_of(power),
            _cost(figure, power),
            is_usable=fighter.can_act and not figure.lacks_for(power),
            is_hostile=powers.is_hostile(power),
        )
        for key, power in figure.powers.items()
    ]


def offers_for(member: Member, character: Character, fighter: Fighter) -> dict[str, Any]:
    """Returns what `playing.html` lists for a character whom this seat plays."""
    rules = member.campaign.rules
    held = {each.key: each.rounds for each in fighter.conditions}
    return {
        "powers": powers_of(character, fighter),
        "conditions": [
            ConditionOffer(
                key,
                in_viewer_language(*condition_names(rules, key)),
                _in_words(rules.conditions[key].text) if key in rules.conditions else "",
                is_on=key in held,
                rounds=held.get(key),
            )
            for key in dict.fromkeys((*rules.conditions, *TAGS, *held))
        ],
    }


@campaign_page
def play(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    return _playing_dialog(request, member, character_id)


def _playing_dialog(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Shows the pools, conditions and powers of a player's character."""
    character = pools.played_by(member, _known(member, character_id).id)
    battle = battle_of(member, character.apart_in)
    fighter = battle.wounds[character.id]
    name = name_of(member.campaign.rules.pools[HIT_POINTS])
    hit_points = PoolState(HIT_POINTS, name, fighter.hit_points or 0, fighter.maximum or 0)
    comrades = (each for each in battle.living if not each.character.is_npc)
    return page(
        request,
        member,
        "rolls/combat/play.html",
        title=character.name,
        character=character,
        fighter=fighter,
        pools=(*fighter.pools, hit_points),
        patients=[each for each in comrades if fighter.can_act and _needs_care(each)],
        **offers_for(member, character, fighter),
    )


def _needs_care(fighter: Fighter) -> bool:
    return fighter.hit_points != fighter.maximum and fighter.state != "doomed"


@campaign_post
@lands_in_scene
def change_pool(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    who, data = _known(member, character_id), cleaned(PoolForm(request.POST))
    change = abs(data["change"] or 0) * (1 if "regain" in request.POST else -1)
    pools.change_pool(by=member, character_id=who.id, pool=data["pool"], change=change)
    return _back(request, member)


@campaign_post
@lands_in_scene
def set_condition(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Puts on or takes off a condition. A tapped one wins over one that was typed."""
    sent, rounds = request.POST, cleaned(RoundsForm(request.POST))["rounds"]
    conditions.set_condition(
        by=member,
        character_id=character_id,
        condition=sent.get("off") or sent.get("on") or sent.get("condition", ""),
        on="off" not in sent,
        rounds=rounds,
    )
    return _back(request, member)


@campaign_post
@lands_in_scene
def treat(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    powers.treat(
        by=member,
        character_id=_known(member, character_id).id,
        target_id=id_in(request.POST, "target"),
        amount=request.POST.get("amount", ""),
    )
    return _back(request, member)


@campaign_form
@lands_in_scene
def use_power(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    who = _known(member, character_id)
    if request.method != "POST":
        dialog = _power_dialog if "power" in request.GET else _playing_dialog
        return dialog(request, member, who.id)
    data = cleaned(TermsForm(request.POST))
    use = powers.Use(
        target_ids=ids_in(request, "target") or ids_in(request, "targets"),
        difficulty=difficulty_in(data),
        option=data["option"],
        modifier=data["modifier"] or 0,
        note=request.POST.get("note", ""),
        dice=typed_faces(request.POST.get("dice", ""), d6_only=False),
    )
    powers.use_power(by=member, character_id=who.id, key=request.POST.get("power", ""), use=use)
    return _back(request, member)


def _power_dialog(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    require_player(member)
    campaign, user = member.campaign, own_character(member, character_id)
    power, rule = powers.power_of(user, request.GET.get("power", "")), campaign.rules.main
    skill = name_of(tested_or_refuse(campaign, power.skill)) if power.skill else ""
    amounts = ((_("Damage"), power.damage), (_("Healing"), power.heals))
    facts = [_cost(figure_now(user), power), skill]
    facts += [f"{name}: {formula_in_words(campaign, dice)}" for name, dice in amounts if dice]
    if power.gives:
        facts.append(in_viewer_language(*condition_names(campaign.rules, power.gives)))
    is_against_defence = powers.is_against_defence(campaign.rules, power)
    has_targets = power.has_targets or (skill and rule.is_opposed)
    targets = _targets(battle_around(request, member, user), user, power) if has_targets else []
    targets = picking(targets, request.GET.get("at", "").split(","))
    return page(
        request,
        member,
        "rolls/combat/power.html",
        title=name_of(power),
        power=power,
        text=_in_words(power.text),
        facts=list(filter(None, facts)),
        has_targets=has_targets,
        is_for_several=sum(each.is_aimed_at for each in targets) > 1,
        likely=[each for each in targets if each.is_likely],
        unlikely=[each for each in targets if not each.is_likely],
        is_against_defence=is_against_defence,
        asks_difficulty=skill and len(rule.difficulties) > 1 and not is_against_defence,
        difficulty=powers.usual_difficulty(user),
        game=campaign.rules,
        apart=scene_apart(request, member),
        **(options_of(member.campaign.rules, [rule]) if skill else {}),
    )


def _targets(battle: Battle, user: Character, power: Power) -> list[TargetOffer]:
    """Lists a power's targets: the other side first if it is hostile, and else the user's own."""
    people = [each for each in targets_for(battle, user) if isinstance(each.target, Face)]
    is_resisted = power.skill and user.campaign.rules.main.is_opposed
    if powers.is_hostile(power) or is_resisted:
        return people
    everyone = sorted(battle.living, key=lambda each: each.character.id != user.id)
    return [
        TargetOffer(who, each.state_name, False, who.is_npc == user.is_npc)
        for each in everyone
        if each.state != "doomed"
        for who in [each.character]
    ]


@campaign_form
@lands_in_scene
def rest(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        pools.rest(by=member, character_ids=ids_in(request, "characters"))
        return _back(request, member)
    battle = battle_on_screen(request, member)
    everyone = (battle.wounds[each.id] for each in battle.wounds.survivors)
    return page(
        request,
        member,
        "rolls/combat/rest.html",
        title=_("A rest"),
        fighters=[each for each in everyone if each.pools],
        stage_id=battle.stage_id,
        refilled=[name_of(each) for each in member.campaign.game.pools if each.refills_at("rest")],
    )
