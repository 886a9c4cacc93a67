"""The part of a fight that a post carries: its attacks, their damage, and the end of the turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Member
from rolls.checks.terms import own_in_play
from rolls.checks.throwing import Entered
from rolls.combat import acting, damage, turns
from rolls.combat.choosing import require_there
from rolls.log.places import in_scene


class PlannedAttack(NamedTuple):
    character_id: UUID | None
    aim: acting.Aim
    ruling: acting.Ruling | None = None
    dice: Entered | None = None


@dataclass(frozen=True, kw_only=True)
class Turn:
    attacks: Sequence[PlannedAttack] = ()
    ends: bool = False
    character_id: UUID | None = None  # whose turn ends; None is as in `turns.next_turn`
    seen: str | None = None  # the fight's mark, as the author's screen had it


NO_TURN = Turn()


def scene_for(by: Member, turn: Turn, scene_id: UUID | None, *, is_whisper: bool) -> UUID | None:
    """Returns the scene where a post's attackers are, and refuses attacks it cannot carry."""
    if not turn.attacks:
        return scene_id
    if is_whisper:
        message = _("A whisper cannot carry an attack: the others would see its shots and wounds.")
        raise Invalid(message, "attack")
    if len(turn.attacks) > turns.MAX_COMBATANTS:
        message = _("A post carries at most %(limit)d attacks.")
        raise TooLarge(message % {"limit": turns.MAX_COMBATANTS}, "attacks")
    if not all(each.character_id for each in turn.attacks):
        raise Invalid(_("Choose who attacks."), "character")
    attackers = [own_in_play(by, each.character_id).face for each in turn.attacks]
    return scene_id or next((each.apart_in for each in attackers if each.apart_in), None)


def attack(by: Member, turn: Turn, scene_id: UUID | None) -> None:
    """Makes the turn's attacks. A hit's damage is rolled at once, if its weapon has any."""
    for character_id, aim, ruling, dice in turn.attacks:
        require_there(by, scene_id, [character_id] if character_id else [])
        made = acting.attack_with(
            by=by, character_id=character_id, aim=aim, ruling=ruling, dice=dice
        ).attack
        if made.damage and damage.awaiting_damage(by, made.id):
            damage.deal_damage(by=by, attack_id=made.id)


def end(by: Member, turn: Turn) -> None:
    if turn.ends:
        turns.next_turn(by=by, seen=turn.seen, character_id=turn.character_id)


@action
def play_in_silence(*, by: Member, turn: Turn, scene_id: UUID | None) -> None:
    """Plays a turn with no post."""
    with in_scene(by, scene_id):
        attack(by, turn, scene_id)
        end(by, turn)
