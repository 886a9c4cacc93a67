from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("table", "0004_stored_attacks")]

    operations = [migrations.RemoveField(model_name="obstacle", name="target")]
