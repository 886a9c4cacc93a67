"""Which characters someone may know of, and which are in play."""

from uuid import UUID

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, When
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.lib.refusals import Forbidden, TooLarge
from campaigns.models import Campaign, Member
from characters.models import Character, LastSeen, Status

# The dead and the retired stay, since the log refers to them.
CHARACTER_LIMIT = 10_000


def characters_known_to(member: Member) -> QuerySet[Character]:
    """Returns the characters that a seat knows of: not others' drafts, nor hidden NPCs.

    Whoever is apart from this seat is known as at the parting. So ask `living_known_to` who
    lives, and pass rows through `partings.as_last_seen` before showing them.
    """
    characters = member.campaign.characters.all()
    if member.is_gm:
        return characters.alias(known_status=F("status"))
    own_scenes = characters.filter(player=member.id).exclude(apart_in=None).values("apart_in")
    seen = LastSeen.objects.filter(Q(seat=member.id) | Q(seat=None), character=OuterRef("pk"))
    seen = seen.order_by(F("seat").asc(nulls_last=True))

    def known(column: str) -> Case:
        is_at_hand = Q(apart_in=None) | Q(apart_in__in=own_scenes)
        return Case(When(is_at_hand, then=column), default=Subquery(seen.values(column)[:1]))

    characters = characters.alias(known_status=known("status"), known_hidden=known("hidden"))
    is_public = Q(status__in=[Status.APPROVED, Status.DEAD], known_hidden=False)
    return characters.filter(is_public | Q(player=member.id))


def living_known_to(member: Member) -> QuerySet[Character]:
    """Returns those whom this seat believes to be alive and in play, NPCs included."""
    return characters_known_to(member).filter(Q(known_status=Status.APPROVED))


def living_characters(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.filter(status=Status.APPROVED).exclude(player=None)


def played_characters(campaign: Campaign) -> QuerySet[Character]:
    """Returns the living characters, less those whose player has left."""
    return living_characters(campaign).filter(player__left_at=None)


def squad(campaign: Campaign) -> QuerySet[Character]:
    """Returns the played characters of the running mission, or all of them between missions."""
    living = played_characters(campaign)
    if campaign.mission_id:
        return living.filter(participations__mission=campaign.mission_id)
    return living


def sheets_known_to(member: Member) -> QuerySet[Character]:
    """Returns the players' characters that this seat knows of."""
    return characters_known_to(member).exclude(player=None)


def is_privy(member: Member, character: Character) -> bool:
    """Whether the member may read the character's notes and the GM's comments."""
    return member.is_gm or character.player_id == member.id


def own_sheet(member: Member, character_id: UUID) -> Character:
    """Finds a sheet that the member may act for: their own or, for a GM, any."""
    character = get_object_or_404(sheets_known_to(member), id=character_id)
    require_player(member)
    if not is_privy(member, character):
        raise Forbidden(_("This character belongs to another player."))
    return character


def require_room_for_a_character(campaign: Campaign) -> None:
    if campaign.characters.count() >= CHARACTER_LIMIT:
        message = _("A campaign has at most %(limit)d characters, with its NPCs and its dead.")
        raise TooLarge(message % {"limit": CHARACTER_LIMIT})
