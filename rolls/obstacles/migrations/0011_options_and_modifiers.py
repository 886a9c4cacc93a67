from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("table", "0010_indexes_of_open_attacks"),
    ]

    operations = [
        migrations.AddField(
            model_name="obstacle",
            name="option",
            field=models.CharField(blank=True, default="", max_length=40),
        ),
        migrations.AddField(
            model_name="obstacle",
            name="modifier",
            field=models.SmallIntegerField(default=0),
        ),
    ]
