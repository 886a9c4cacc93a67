from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0011_blindness_is_a_condition"),
    ]

    operations = [
        migrations.RemoveField(model_name="vitals", name="blind"),
    ]
