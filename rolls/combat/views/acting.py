"""The dialog and the buttons of an attack with a weapon."""

from dataclasses import replace
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_gm, require_player
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_post, cleaned, done, id_in, link, page
from characters.gear.items import reload_item
from characters.models import Character
from characters.sheets.catalogue import skill_names
from characters.sheets.notation import read_formula
from rolls.checks.terms import own_character
from rolls.checks.throwing import typed_faces, typed_faces_of
from rolls.combat import acting, damage, turns
from rolls.combat.bearings import Circle
from rolls.combat.defence import has_defence
from rolls.combat.offers import offer_for
from rolls.combat.views.landing import as_if_on_screen, battle_around, battle_on_screen, ids_in
from rolls.combat.views.playing import powers_of
from rolls.models import Visibility
from rolls.obstacles.forms import difficulty_in, number, text
from rolls.obstacles.views.asking import options_of
from rolls.obstacles.views.landing import lands_in_scene, scene_apart

UNARMED = "unarmed"


class RulingForm(forms.Form):
    difficulty = number(gettext_lazy("Difficulty"))
    other_difficulty = number(gettext_lazy("Difficulty"))
    opposed = forms.BooleanField(required=False)
    defence = text(gettext_lazy("Skill"))
    visibility = text(gettext_lazy("Visibility"))
    overruled = forms.BooleanField(required=False)


class AimForm(forms.Form):
    distance = number(gettext_lazy("Distance"))
    option = text(gettext_lazy("Option"))
    modifier = number(gettext_lazy("Modifier"))
    note = text(gettext_lazy("Note"))

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0


class CircleForm(forms.Form):
    x = forms.FloatField(label="x")
    y = forms.FloatField(label="y")
    radius = forms.FloatField(label=gettext_lazy("Radius"))


def _circle_in(request: HttpRequest) -> Circle | None:
    data = request.POST or request.GET
    return Circle(**cleaned(CircleForm(data))) if "radius" in data else None


def ruling_in(request: HttpRequest) -> acting.Ruling:
    """Reads the GM's choices, ignoring the difficulty that the dialog sends with a defence."""
    data = cleaned(RulingForm(request.POST))
    data["difficulty"] = None if data["opposed"] else difficulty_in(data)
    del data["other_difficulty"]
    return acting.Ruling(**data)


def aim_in(request: HttpRequest, target_ids: list[UUID], weapon_field: str = "item") -> acting.Aim:
    is_unarmed = request.POST.get(weapon_field) == UNARMED
    item_id = None if is_unarmed else id_in(request.POST, weapon_field)
    return acting.Aim(target_ids=target_ids, item_id=item_id, unarmed=is_unarmed)


def bare_hands_of(member: Member, attacker: Character) -> dict[str, object]:
    skill = acting.skill_with(member.campaign, attacker, None)
    return {"skill": skill_names(member.campaign)[skill], "level": attacker.level(skill)}


@campaign_form
@lands_in_scene
def act(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Shows the attack dialog, or attacks. A tapped `target` replaces any ticked `targets`."""
    if request.method != "POST":
        return _aiming_dialog(request, member, character_id)
    if item_id := id_in(request.POST, "reload"):
        reload_item(by=member, character_id=character_id, item_id=item_id)
        return _aiming_dialog(request, member, character_id)
    target_ids = ids_in(request, "target") or ids_in(request, "targets")
    aim = replace(aim_in(request, target_ids), **cleaned(AimForm(request.POST)))
    aim = replace(aim, circle=_circle_in(request))
    dice = typed_faces(request.POST.get("dice", ""), d6_only=member.campaign.rules.d6_only)
    acting.attack_with(
        by=member, character_id=character_id, aim=aim, ruling=ruling_in(request), dice=dice
    )
    return done(request, home=link("table:table", member))


def _aiming_dialog(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    campaign, attacker = member.campaign, own_character(member, character_id)
    require_player(member)
    battle, skills = battle_around(request, member, attacker), skill_names(campaign)
    with as_if_on_screen(request, member):
        offer = offer_for(member, battle, attacker, _circle_in(request))
    offer = offer.aimed_at(request.GET.getlist("target"))
    powers = powers_of(attacker, battle.wounds[attacker.id]) if offer.picked else []
    return page(
        request,
        member,
        "rolls/combat/aim.html",
        title=_("%(name)s attacks") % {"name": attacker.name_in_short},
        offer=offer,
        powers=[each for each in powers if each.is_hostile],
        picked=",".join(str(each.id) for each in offer.picked),
        bare_hands=bare_hands_of(member, attacker),
        sight=battle.sight_of(battle.wounds[attacker.id]),
        apart=scene_apart(request, member, attacker.id),
        game=campaign.rules,
        difficulty=offer.difficulty,
        has_defence=has_defence(campaign.rules),
        skills=skills.items(),
        visibilities=Visibility.choices,
        **options_of(campaign.rules, [campaign.rules.main]),
    )


@campaign_post
def allow(request: HttpRequest, member: Member, attack_id: UUID) -> HttpResponse:
    ruling, standing = ruling_in(request), "standing" in request.POST
    acting.allow_attack(by=member, attack_id=attack_id, ruling=ruling, standing=standing)
    return done(request)


@campaign_post
def withdraw(request: HttpRequest, member: Member, attack_id: UUID) -> HttpResponse:
    acting.withdraw_attack(by=member, attack_id=attack_id)
    return done(request)


@campaign_post
def deal_damage(request: HttpRequest, member: Member, attack_id: UUID) -> HttpResponse:
    amount, dice = request.POST.get("amount", "").strip(), None
    if typed := request.POST.get("dice", "").strip():
        notation = amount or acting.attack_known_to(member, attack_id).damage
        dice = typed_faces_of(typed, read_formula(notation, member.campaign, "amount"))
    damage.deal_damage(by=member, attack_id=attack_id, dice=dice, amount=amount)
    return done(request)


@campaign_post
def waive_damage(request: HttpRequest, member: Member, attack_id: UUID) -> HttpResponse:
    damage.waive_damage(by=member, attack_id=attack_id)
    return done(request)


@campaign_form
@lands_in_scene
def terms(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        set_terms_from(request, member)
        turns.act_by_sides(by=member, by_sides="by_sides" in request.POST)
        return done(request, home=link("table:table", member))
    battle = battle_on_screen(request, member)
    return page(
        request,
        member,
        "rolls/combat/terms.html",
        title=_("Attacks in this fight"),
        game=member.campaign.rules,
        difficulty=battle.fight.difficulty,
        has_defence=has_defence(member.campaign.rules),
        applies_damage=battle.fight.applies_damage,
        by_sides=battle.by_sides,
    )


def set_terms_from(request: HttpRequest, member: Member) -> None:
    difficulty, applies = ruling_in(request).difficulty, "applies_damage" in request.POST
    acting.set_terms(by=member, difficulty=difficulty, applies_damage=applies)
