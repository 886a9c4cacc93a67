"""Which of those whom an attack's test hit have had their damage."""

from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.lib.refusals import Conflict
from characters.models import Character
from rolls.combat.models import Prop, PropTarget
from rolls.obstacles.models import AttackTarget, Obstacle

# Selects the tests whose roll, as the GM last ruled it, is a hit.
HITS = Q(attempts__standing=Standing.PAST, attempts__void=False)


def no_hit() -> Conflict:
    return Conflict(_("This attack has no hit whose damage is still to come."))


def already_settled() -> Conflict:
    return Conflict(_("This hit was already dealt with."))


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
