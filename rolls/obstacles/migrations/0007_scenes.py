import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0002_scenes"),
        ("table", "0006_answers_and_challenges"),
    ]

    operations = [
        migrations.AddField(
            model_name="obstacle",
            name="scene",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="obstacles",
                to="rolls.scene",
            ),
        ),
    ]
