"""Which of those whom an attack's test hit have had their damage."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.lib.refusals import Conflict
from characters.models import Character
from rolls.combat.models import Prop, PropTarget
from rolls.models import Visibility
from rolls.obstacles.models import AttackTarget, Obstacle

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


def mark(test: Obstacle, target: Character | Prop | None, *, settled: bool) -> None:
    """Marks a target's damage as settled or not. Given none of the test's targets, it marks all."""
    characters = AttackTarget.objects.filter(id__in=[each.id for each in test.targets])
    props = PropTarget.objects.filter(attack=test.attack_id)
    target_id = target.id if target else None
    own = characters.filter(character=target_id), props.filter(prop=target_id)
    changed = own if any(rows.exists() for rows in own) else (characters, props)
    if (
        not sum(rows.exclude(settled=settled).update(settled=settled) for rows in changed)
        and settled
    ):
        raise already_settled()
    test.closed = not any(rows.filter(settled=False).exists() for rows in (characters, props))
    test.save(update_fields=["closed"])
