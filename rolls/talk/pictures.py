from django.db.models import QuerySet

from campaigns.models import Member
from campaigns.pictures.gate import shows_pictures
from rolls.talk.models import ChatPicture


@shows_pictures()
def chat_pictures_known_to(member: Member) -> QuerySet[ChatPicture]:
    return ChatPicture.objects.filter(message__campaign=member.campaign_id)
