from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("campaigns", "0001_initial"), ("config", "0001_initial"))
    operations = (
        migrations.CreateModel(
            "Medal",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("campaign", models.ForeignKey("campaigns.Campaign", models.CASCADE)),
            ],
        ),
        migrations.RunSQL(
            "INSERT INTO config_medal (campaign_id) SELECT id FROM campaigns_campaign"
        ),
    )
