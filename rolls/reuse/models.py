"""What is kept of a scene's preparation, since play uses it up."""

from django.db import models

from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import Campaign, Mission
from campaigns.pictures.models import Attachment
from rolls.models import Scene


class Original(Record):
    """A scene as it was prepared. With no `scene`, it is one that its mission ended without."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    mission = models.ForeignKey(Mission, models.CASCADE, null=True, related_name="+")
    scene = models.OneToOneField(Scene, models.CASCADE, null=True, related_name="+")
    preparation = models.TextField(help_text="A `Preparation` of one scene, as JSON.")
    released = models.JSONField(default=dict, help_text="{id of an entry: id of its prepared post}")
    prepared_at = models.DateTimeField(help_text="When its scene was made.")
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)

    def __str__(self) -> str:
        return f"Original of {self.scene_id}"


class OriginalPicture(Attachment):
    """Keeps a picture for as long as an original has it."""

    original = models.ForeignKey(Original, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.original_id}"
