import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0001_initial"),
        ("rolls", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="harm",
            name="fate_entry_before",
            field=models.ForeignKey(
                default=None,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="rolls.entry",
            ),
        ),
    ]
