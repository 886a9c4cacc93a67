"""Discord's tables are renamed for the app `notify`, which takes them over with their rows."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("history", "0002_story_posts_in_the_outbox")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterModelTable("Hook", "notify_hook"),
                migrations.AlterModelTable("Post", "notify_hookmessage"),
            ],
            state_operations=[migrations.DeleteModel("Post"), migrations.DeleteModel("Hook")],
        ),
    ]
