from django.db import models
from django.utils.translation import pgettext_lazy

from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import NAME_LIMIT, Campaign, Member
from campaigns.pictures.models import Attachment


class Section(models.TextChoices):
    PEOPLE = "people", pgettext_lazy("notebook", "People")
    PLACES = "places", pgettext_lazy("notebook", "Places")
    LOOT = "loot", pgettext_lazy("notebook", "Loot")


class Writing(Record):
    """What a page says, who wrote it last, and whether the table could read it."""

    title = models.CharField(max_length=NAME_LIMIT)
    text = models.TextField(blank=True)
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+", db_index=False)
    at = MomentField()
    is_shown = models.BooleanField(help_text="If not, only GMs know of it.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title


class Page(Writing):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notebook")
    section = models.CharField(max_length=10, choices=Section)
    is_removed = models.BooleanField(default=False, help_text="Anyone can put it back.")


class PagePicture(Attachment):
    page = models.ForeignKey(Page, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} on {self.page_id}"


class Version(Writing):
    """What a page said before an edit."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(help_text="Never shown: it counts the GM's own edits.")
