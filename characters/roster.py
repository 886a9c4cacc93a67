"""Which characters someone may know of, and which are in play."""

from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Member
from characters.models import Character, Status


def characters_known_to(member: Member) -> QuerySet[Character]:
    """A sheet is between its player and the GM until it is approved; a hidden NPC is the GM's."""
    characters = member.campaign.characters.all()
    if member.is_gm:
        return characters
    in_the_open = Q(status__in=[Status.APPROVED, Status.DEAD], hidden=False)
    return characters.filter(in_the_open | Q(player=member))


def squad(campaign: Campaign) -> QuerySet[Character]:
    """The living player characters of the running mission, or all of them between missions."""
    living = campaign.characters.filter(status=Status.APPROVED).exclude(player=None)
    if campaign.mission_id:
        return living.filter(participations__mission=campaign.mission_id)
    return living
