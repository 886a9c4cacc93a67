"""The pictures of posts. Those of a prepared post need no rule here: only GMs know of them."""

from django.db.models import Exists, OuterRef, QuerySet

from campaigns.models import Member
from campaigns.pictures.gate import shows_pictures
from rolls.log import gate
from rolls.models import PostPicture


@shows_pictures()
def post_pictures_known_to(member: Member) -> QuerySet[PostPicture]:
    known = gate.entries_known_to(member.viewer, member.campaign_id)
    shown = PostPicture.objects.filter(picture__campaign=member.campaign_id)
    return shown.filter(Exists(known.filter(id=OuterRef("post"))))
