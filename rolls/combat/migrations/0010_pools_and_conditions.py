from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0009_turned_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="vitals",
            name="pools",
            field=models.JSONField(
                default=dict, help_text="How far each other pool is from its start."
            ),
        ),
        migrations.AddField(
            model_name="vitals",
            name="conditions",
            field=models.JSONField(default=dict, help_text="The rounds left of each, or null."),
        ),
        migrations.AddField(
            model_name="harm",
            name="key",
            field=models.CharField(
                default="hit_points", help_text="A pool, or a condition.", max_length=80
            ),
        ),
        migrations.AddField(
            model_name="harm",
            name="condition_before",
            field=models.JSONField(default=dict, help_text="Its part of `Vitals.conditions`."),
        ),
    ]
