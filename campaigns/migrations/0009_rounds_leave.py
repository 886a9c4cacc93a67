from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0008_front_page"), ("story", "0006_stored_casts")]

    operations = [
        migrations.RemoveField("campaign", "round"),
        migrations.RemoveField("campaign", "rounds_before_mission"),
    ]
