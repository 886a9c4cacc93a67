from django.db import models


class DailyBackup(models.Model):
    """How the daily backup last went. It is one row, which all servers of a database share."""

    made_at = models.DateTimeField(null=True)
    size = models.BigIntegerField(default=0)
    failure = models.TextField(blank=True, help_text="Why the last try failed, if it did.")

    def __str__(self) -> str:
        return f"daily backup of {self.made_at}"
