"""Takes back the changes to pools, conditions and objects of an entry that the GM voids."""

from django.utils.translation import gettext as _

from campaigns.games.names import HIT_POINTS
from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from campaigns.slices import state_of
from characters.models import Character, Status
from characters.sheets.vitality import max_hit_points
from rolls.checks.state import figure_now, those_out
from rolls.combat import settling
from rolls.combat.models import Harm, Prop, Vitals, harms_to, vitals_of
from rolls.combat.order import give_turn_back
from rolls.models import Entry
from rolls.rules.dying import Change, lost_in_all
from rolls.rules.pools import moved


def undo_harms(by: Member, entry: Entry) -> None:
    harms = list(Harm.objects.filter(entry=entry))
    if not harms:
        raise Conflict(_("There is nothing left to undo: the mission is over, or this has mended."))
    for harm in harms:
        if harm.character:
            undo_harm(harm, harm.character)
        elif harm.prop:
            undo_strike(harm, harm.prop)
        if harm.hit:
            settling.mark(harm.hit, harm.character or harm.prop, settled=False)


def undo_harm(harm: Harm, character: Character) -> None:
    if character.status == Status.DEAD:
        raise Conflict(_("Undo the death of %(name)s first.") % {"name": character.name})
    vitals, was_out = vitals_of(character), _is_out(character)
    if harm.change == Change.CONDITION:
        _undo_condition(harm, vitals)
    else:
        _replay_without(harm, vitals)
    vitals.save()
    harm.delete()
    if was_out and not _is_out(character):
        give_turn_back(character)


def _is_out(character: Character) -> bool:
    return character.id in those_out(state_of(character.campaign_id))


def _replay_without(harm: Harm, vitals: Vitals) -> None:
    """Replays the other changes to the same pool, as if this one had never been."""
    character = vitals.character
    harms = list(harms_to(character, harm.key))
    others = [(Change(each.change), each.amount) for each in harms if each != harm]
    if harm.key == HIT_POINTS:
        vitals.lost = lost_in_all(others, max_hit_points(character))
        if not vitals.is_down:
            vitals.forget_fate()
        elif harm == harms[-1]:
            vitals.fate, vitals.wakes_in = harm.fate_before, harm.wakes_in_before
            vitals.fate_entry_id = harm.fate_entry_before_id
    elif harm.key in character.campaign.rules.pools:
        vitals.pools[harm.key] = moved(figure_now(character), harm.key, others)


def _undo_condition(harm: Harm, vitals: Vitals) -> None:
    """Undoes a change of condition. If a later change followed, that one stands."""
    same = vitals.character.harms.filter(change=Change.CONDITION, key=harm.key)
    later = same.filter(entry__position__gt=harm.entry.position).order_by("entry__position")
    if following := later.first():
        following.condition_before = harm.condition_before
        following.save()
    else:
        vitals.conditions.pop(harm.key, None)
        vitals.conditions |= harm.condition_before


def undo_strike(harm: Harm, prop: Prop) -> None:
    prop.lost -= harm.amount
    prop.save()
    harm.delete()
