from django import template

from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from characters.models import Character
from characters.sheets.partings import memory_of
from rolls.combat.battle import Battle, Fighter, PoolState, battle_of, wounds_in
from rolls.combat.models import Prop, Vitals, vitals_of
from rolls.combat.state import PropState

register = template.Library()


@register.filter
def vitals(character: Character, member: Member) -> Vitals:
    """Returns a character's wounds as this seat knows them."""
    if memory := memory_of(member, character):
        return Vitals(character=character, **memory.vitals)
    return vitals_of(character)


@register.filter
def pools(character: Character, member: Member) -> tuple[PoolState, ...]:
    """Returns a character's pools as this seat knows them."""
    return wounds_in(state_of(member.campaign_id), member.seat)[character.id].pools


@register.filter
def prop_state(prop: Prop) -> PropState:
    return PropState.of(prop)


@register.simple_tag
def battle_for(member: Member) -> Battle:
    return battle_of(member)


@register.filter
def fighter(battle: Battle, character: Character) -> Fighter:
    return battle.wounds[character.id]


@register.filter
def unconscious(battle: Battle) -> list[str]:
    """Names the players' characters who are unconscious."""
    down = (each.character for each in battle.living if each.state in ("down", "unconscious"))
    return [each.name for each in down if not each.is_npc]


@register.filter
def shown_props(campaign: Campaign) -> list[str]:
    return list(campaign.props.filter(hidden=False).values_list("name", flat=True))


@register.filter
def sample_faces(campaign: Campaign, faces: str) -> str:
    """Keeps as many of these faces as the game's main test throws."""
    return " ".join(faces.split()[: campaign.rules.main.dice[0] or None])
