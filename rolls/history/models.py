"""What is derived from the log, and can be built from it again."""

from django.db import models

from campaigns.models import Campaign


class Bookmark(models.Model):
    """How much of the log the postings and the tallies have taken in."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    position = models.PositiveIntegerField(default=0)
    version = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.campaign_id} at {self.position}"


class Posting(models.Model):
    """Which entries of one block of the log have a term, as one audience sees them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    # Bytes, because they sort alike on both engines, whatever the database's collation.
    key = models.BinaryField(help_text="The audience, then the term.")
    block = models.PositiveIntegerField()
    bits = models.BinaryField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["campaign", "key", "block"], name="one_posting"),
        )

    def __str__(self) -> str:
        return f"{bytes(self.key)!r} in block {self.block}"


class Tally(models.Model):
    """The counts behind the charts, as one audience sees them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    scope = models.UUIDField(help_text="The campaign, a mission or a game session.")
    audience = models.CharField(max_length=32)
    counts = models.JSONField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["campaign", "scope", "audience"], name="one_tally"),
        )

    def __str__(self) -> str:
        return f"{self.scope} for {self.audience}"
