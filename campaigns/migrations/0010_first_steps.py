from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_rounds_leave"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="first_steps",
            field=models.JSONField(default=list, help_text="See `campaigns.group.first_steps`."),
        ),
    ]
