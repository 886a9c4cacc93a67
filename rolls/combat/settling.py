"""Which of those whom an attack's test hit have had their damage."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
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
    characters = AttackTarget.objects.filter(id__in=[each.id for each in test.targets])
    props = PropTarget.objects.filter(attack=test.attack_id)
    target_id = target.id if target else None
    every: list[QuerySet[Any]] = [characters, props]
    own: list[QuerySet[Any]] = [
        characters.filter(character=target_id),
        props.filter(prop=target_id),
    ]
    if blast := blast_of(test.attack):
        if str(target_id) in blast.caught:
            return
        every.append(Blast.objects.filter(id=blast.id))
        own.append(every[-1].filter(id=target_id))
    changed = own if any(rows.exists() for rows in own) else every
    if (
        not sum(rows.exclude(settled=settled).update(settled=settled) for rows in changed)
        and settled
    ):
        raise already_settled()
    test.closed = not any(rows.filter(settled=False).exists() for rows in every)
    test.save(update_fields=["closed"])


def blast_of(attack: Attack | None) -> Blast | None:
    """Returns an attack's circle. One that no map measured has none, which spares a query."""
    return getattr(attack, "blast", None) if attack and attack.distance is not None else None
