from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("rolls", "0005_clocks"), ("story", "0006_stored_casts")]

    operations = [
        migrations.DeleteModel("CastMember"),
    ]
