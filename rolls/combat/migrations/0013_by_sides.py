from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0012_no_column_for_blindness"),
    ]

    operations = [
        migrations.AddField(
            model_name="fight",
            name="by_sides",
            field=models.BooleanField(
                default=False, help_text="A whole side has the turn at once."
            ),
        ),
    ]
