from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("table", "0005_obstacles_have_no_target")]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="call",
            field=models.ForeignKey("table.call", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            model_name="request",
            name="is_a_challenge",
            field=models.BooleanField(default=False, help_text="A player made it, not a GM."),
        ),
    ]
