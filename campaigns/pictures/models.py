"""A picture, its files, and the rows that show it somewhere."""

from django.db import models
from django.urls import reverse

from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import Campaign, Member, Mission

DESCRIPTION_LIMIT = 500


class Picture(Record):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    description = models.CharField(max_length=DESCRIPTION_LIMIT, blank=True)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    created_at = MomentField()

    def __str__(self) -> str:
        return self.description or str(self.id)

    @property
    def url(self) -> str:
        return reverse("pictures:picture", args=[self.campaign_id, self.id])


class Size(models.TextChoices):
    SQUARE = "square"  # cropped, for a portrait or a thumbnail
    PAGE = "page"  # left out where the full size is no larger
    FULL = "full"


class PictureFile(Record):
    """One size of a picture, as WebP. It has a table to itself, so that no list reads the bytes."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="files", db_index=False)
    size = models.CharField(max_length=10, choices=Size)
    data = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["picture", "size"], name="each_size_once"),)

    def __str__(self) -> str:
        return f"{self.picture_id} {self.size}"


class Attachment(Record):
    """A picture's place among those of one thing. A subclass adds the key to that thing."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+")
    place = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True
        ordering = ("place",)


class BriefingPicture(Attachment):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.mission_id}"


class FrontPicture(Attachment):
    """The picture on the campaign's front page."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="front_pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in front of {self.campaign_id}"


class Pin(Attachment):
    """The picture that the GM keeps on the table."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.picture_id} on {self.campaign_id}"
