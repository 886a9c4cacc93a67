"""Which of those whom an attack's test hit have had their damage."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.lib import rows
from campaigns.lib.refusals import Conflict
from characters.models import Character
from rolls.combat.models import Blast, Prop, PropTarget
from rolls.models import Visibility
from rolls.obstacles.models import Attack, AttackTarget, Obstacle

# Selects the tests whose roll, as the GM last ruled it, is a hit.
HITS = Q(attempts__standing=Standing.PAST, attempts__void=False)


def no_hit() -> Conflict:
    return Conflict(_("This attack has no hit whose damage is still to come."))


def already_settled() -> Conflict:
    return Conflict(_("This hit was already dealt with."))


def deed_of(test: Obstacle, *, readers_know: bool = False) -> dict[str, Any]:
    """Returns the fact that ties damage to its hit. Only those who know of the hit may read it.

    `readers_know` is for an entry that has the visibility of the test.
    """
    attack = test.attack
    assert attack
    deed, visibility = attack.id, test.visibility
    if test.passive and test.reactor and not test.reactor.is_npc:
        visibility, readers_know = Visibility.SECRET, False
    if not attack.skill:  # The GM set its terms by hand, and its roll does not name it.
        roll = test.attempts.filter(void=False).select_related("entry").latest("round").entry
        deed = roll.id
        visibility = Visibility.PUBLIC if roll.known and not visibility else visibility
    is_open = readers_know or visibility == Visibility.PUBLIC
    return {"follows" if is_open else "follows_unseen": str(deed)}


def mark(test: Obstacle, target: Character | Prop | Blast | None, *, settled: bool) -> None:
    """Marks a target's damage as settled or not. Given none of the test's targets, it marks all.

    Those who were only caught in a blast have no mark, so nothing about them reaches its player.
    """
    if target and _is_only_caught(test, target):
        return
    marks, target_id = _marks_of(test), target.id if target else None
    own = [marks[target_id]] if target_id in marks else marks.values()
    changed = [each for each in own if each.settled != settled]
    if settled and not changed:
        raise already_settled()
    for each in changed:
        each.settled = settled
        rows.update(each, "settled")
    test.closed = all(each.settled for each in marks.values())
    rows.update(test, "closed")


def is_struck_unseen(test: Obstacle, target: Character | Prop) -> bool:
    """Whether a blast caught an NPC or an object unnamed. Its damage would tell where it stood."""
    assert test.attack
    is_played = isinstance(target, Character) and not target.is_npc
    return not is_played and target.id != test.attack.attacker_id and _is_only_caught(test, target)


def _is_only_caught(test: Obstacle, target: Character | Prop | Blast) -> bool:
    assert test.attack
    return any(str(target.id) in each.caught for each in _circles_of(test.attack))


def _circles_of(attack: Attack) -> Sequence[Blast]:
    if attack.distance is None:  # No map measured it, which spares a query.
        return ()
    return rows.select(Blast, "attack_id = %(attack)s", attack=attack.id)


def _marks_of(test: Obstacle) -> dict[UUID | None, AttackTarget | PropTarget | Blast]:
    """Returns the rows that say whose damage is settled, by the id of each target of the test."""
    attack, of_it = test.attack, "attack_id = %(attack)s"
    assert attack
    everyone = rows.select(AttackTarget, of_it, attack=attack.id)
    people = (each for each in everyone if test.reactor_id in (None, each.character_id))
    return {
        **{each.character_id: each for each in people},
        **{each.prop_id: each for each in rows.select(PropTarget, of_it, attack=attack.id)},
        **{each.id: each for each in _circles_of(attack)},
    }
