"""Attacks that are overtaken before their dice fall."""

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from characters.gear.items import refund_an_attack
from characters.models import Status
from rolls.obstacles.models import Attack, Call


def call_off(attack: Attack) -> None:
    """An attack that was never rolled, or whose roll is void, costs neither a shot nor the turn."""
    Call.objects.filter(request__obstacle__attack=attack).update(waiting=False)
    if not attack.tests.filter(attempts__void=False).exists():
        if attack.item:
            refund_an_attack(attack.item)
        attack.item, attack.round = None, None
    attack.waits = False
    attack.save()


def has_a_target(attack: Attack) -> bool:
    """Whether anyone that it aims at still lives, or anything that it aims at is still there."""
    living = attack.targets.filter(character__status=Status.APPROVED)
    return living.exists() or attack.prop_targets.exists()


def unrolled_attacks(campaign: Campaign) -> QuerySet[Attack]:
    """Those that wait for the GM, or for someone's dice."""
    asked = Call.objects.filter(character__campaign=campaign, waiting=True)
    return campaign.attacks.filter(
        Q(waits=True) | Q(id__in=asked.values("request__obstacle__attack"))
    )
