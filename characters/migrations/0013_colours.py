from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0012_issued_gear")]

    operations = [
        migrations.AddField(
            model_name="character",
            name="colour",
            field=models.PositiveSmallIntegerField(default=None, null=True),
        ),
    ]
