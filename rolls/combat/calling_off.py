"""Cancels attacks that can no longer be rolled."""

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from characters.gear.items import refund_an_attack
from characters.models import Status
from rolls.obstacles.models import Attack, Call


def call_off(attack: Attack) -> None:
    """Cancels an attack. If it was never rolled, or was voided, it costs no shot and no turn."""
    Call.objects.filter(request__obstacle__attack=attack).update(waiting=False)
    if not attack.tests.filter(attempts__void=False).exists():
        if attack.item:
            refund_an_attack(attack.item)
        attack.item, attack.round = None, None
    attack.waits = False
    attack.save()


def has_a_target(attack: Attack) -> bool:
    """Whether anyone that it aims at still lives, or it aims at a thing or at a circle."""
    living = attack.targets.filter(character__status=Status.APPROVED)
    return living.exists() or attack.prop_targets.exists() or hasattr(attack, "blast")


def unrolled_attacks(campaign: Campaign) -> QuerySet[Attack]:
    """Returns the attacks that wait for the GM, or for someone's dice."""
    asked = Call.objects.filter(character__campaign=campaign, waiting=True)
    return campaign.attacks.filter(
        Q(waits=True) | Q(id__in=asked.values("request__obstacle__attack"))
    )
