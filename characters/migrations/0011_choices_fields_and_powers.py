from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0010_partings"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="choices",
            field=models.JSONField(default=dict, help_text="{choice key: option key}"),
        ),
        migrations.AddField(
            model_name="character",
            name="declined_powers",
            field=models.JSONField(default=list, help_text="The GM returned these."),
        ),
        migrations.AddField(
            model_name="character",
            name="fields",
            field=models.JSONField(default=dict, help_text="{field key: text}"),
        ),
        migrations.AddField(
            model_name="character",
            name="own_powers",
            field=models.JSONField(default=list, help_text="Each as a game's file has one."),
        ),
        migrations.AddField(
            model_name="character",
            name="powers",
            field=models.JSONField(default=list, help_text="Keys of the game's powers."),
        ),
        migrations.AddField(
            model_name="character",
            name="proposed_powers",
            field=models.JSONField(default=list, help_text="These wait for the GM."),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="price",
            field=models.IntegerField(
                help_text="Of a correction. Null: one point a level.", null=True
            ),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="start",
            field=models.SmallIntegerField(
                help_text="Of a skill's first line: its start.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="sheetedit",
            name="part",
            field=models.CharField(
                choices=[
                    ("name", "Name"),
                    ("rank", "Rank"),
                    ("nationality", "Nationality"),
                    ("backstory", "Backstory"),
                    ("equipment", "Equipment"),
                    ("hit_points", "Hit points"),
                    ("movement", "Base movement"),
                    ("specialties", "Specialties"),
                    ("justifications", "Justification"),
                    ("citations", "Cited passage"),
                    ("choices", "Choice"),
                    ("fields", "Details"),
                    ("powers", "Powers"),
                ],
                max_length=20,
            ),
        ),
    ]
