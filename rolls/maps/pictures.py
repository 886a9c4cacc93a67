"""Who may see a map's picture, and which parts of it are painted over for players."""

from uuid import UUID

from django.db.models import QuerySet

from campaigns.models import Member
from campaigns.pictures.covering import Covers, covers_pictures
from campaigns.pictures.gate import shows_pictures
from rolls.log.places import is_in, scenes_known_to
from rolls.maps.models import Map


@shows_pictures()
def maps_known_to(member: Member) -> QuerySet[Map]:
    if member.is_gm:
        return Map.objects.filter(scene__campaign=member.campaign_id)
    return Map.objects.filter(scene__in=scenes_known_to(member).filter(is_in(member)).values("id"))


@covers_pictures
def covers_on(member: Member, picture_id: UUID) -> Covers:
    """Returns what is covered on the seat's own maps of a picture or, if it has none, on any.

    So a pin or a post shows no more than the map does, and a copy of a scene that is being prepared
    changes nothing for those who play the original.
    """
    if not (maps := list(Map.objects.filter(picture=picture_id).values_list("id", "covers"))):
        return ()
    own = set(maps_known_to(member).filter(picture=picture_id).values_list("id", flat=True))
    areas = (area for key, covers in maps if key in own or not own for area in covers)
    return tuple(sorted({tuple(each) for each in areas}))
