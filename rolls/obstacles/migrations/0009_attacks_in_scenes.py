import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("table", "0008_attacks_with_weapons")]

    operations = [
        migrations.AddField(
            model_name="attack",
            name="scene",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="rolls.scene",
            ),
        ),
    ]
