import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_rounds_leave"),
        ("characters", "0010_partings"),
        ("rolls", "0006_casts_are_placements"),
        ("story", "0006_stored_casts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("is_a_reply", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PreparedCall",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="postcall",
            name="aside",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="rolls.entry",
            ),
        ),
        migrations.AddField(
            model_name="postcall",
            name="due_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="postcall",
            name="passed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="postcall",
            name="timing",
            field=models.CharField(
                blank=True,
                choices=[("", "In Time"), ("soon", "Soon"), ("late", "Late")],
                default="",
                max_length=4,
            ),
        ),
        migrations.AddField(
            model_name="preparedpost",
            name="calls_everyone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="preparedpost",
            name="days_to_answer",
            field=models.PositiveSmallIntegerField(help_text="From its release.", null=True),
        ),
        migrations.AddIndex(
            model_name="postcall",
            index=models.Index(
                condition=models.Q(("passed_at__isnull", False)),
                fields=["character", "passed_at"],
                name="post_calls_passed",
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="rolls.entry"
            ),
        ),
        migrations.AddField(
            model_name="mention",
            name="seat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.member"
            ),
        ),
        migrations.AddField(
            model_name="preparedcall",
            name="character",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="characters.character",
            ),
        ),
        migrations.AddField(
            model_name="preparedcall",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="calls",
                to="story.preparedpost",
            ),
        ),
    ]
