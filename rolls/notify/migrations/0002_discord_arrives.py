"""Takes over Discord's tables from the app `history`, and adds what follows a sent message."""

import uuid

from django.db import migrations, models
from django.utils import timezone

HOOK = migrations.CreateModel(
    name="Hook",
    fields=[
        (
            "id",
            models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
        ),
        ("path", models.CharField(max_length=300)),
        ("site", models.CharField(help_text="Where the links in its posts lead.", max_length=300)),
        ("language", models.CharField(max_length=10)),
        ("created_at", models.DateTimeField(default=timezone.now)),
        ("position", models.PositiveIntegerField(help_text="The log is in the outbox up to here.")),
        ("due_at", models.DateTimeField(null=True)),
        ("courier", models.UUIDField(null=True)),
        ("delivered_at", models.DateTimeField(null=True)),
        ("failures", models.PositiveIntegerField(default=0)),
        ("trouble", models.CharField(blank=True, max_length=20)),
        ("stopped", models.BooleanField(default=False)),
        ("campaign", models.OneToOneField("campaigns.campaign", models.CASCADE, related_name="+")),
    ],
    options={"abstract": False},
)
MESSAGE = migrations.CreateModel(
    name="HookMessage",
    fields=[
        (
            "id",
            models.BigAutoField(
                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
            ),
        ),
        ("content", models.TextField()),
        ("waiting", models.BooleanField(default=True)),
        (
            "hook",
            models.ForeignKey(
                "notify.hook", models.CASCADE, db_index=False, related_name="messages"
            ),
        ),
        (
            "request",
            models.OneToOneField("table.request", models.SET_NULL, null=True, related_name="+"),
        ),
        ("entry", models.ForeignKey("rolls.entry", models.CASCADE, null=True, related_name="+")),
    ],
    options={"indexes": [models.Index(fields=["hook", "waiting", "id"], name="posts_in_order")]},
)


class Migration(migrations.Migration):
    dependencies = [("history", "0003_discord_leaves"), ("notify", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[HOOK, MESSAGE]),
        migrations.AddField("hook", "sends_posts", models.BooleanField(default=True)),
        migrations.AddField(
            "hook",
            "sends_rolls",
            models.BooleanField(default=True, help_text="With requests and rulings."),
        ),
        migrations.AddField(
            "hookmessage",
            "is_set_aside",
            models.BooleanField(default=False, help_text="Until the GM says what to do."),
        ),
        migrations.AddField(
            "hookmessage",
            "path",
            models.CharField(blank=True, help_text="Where Discord keeps the post.", max_length=350),
        ),
        migrations.AddIndex(
            "hookmessage",
            models.Index(
                condition=models.Q(is_set_aside=True), fields=["hook"], name="messages_set_aside"
            ),
        ),
        migrations.AddField(
            "subscription",
            "has_ended",
            models.BooleanField(default=False, help_text="Its push service dropped it."),
        ),
    ]
