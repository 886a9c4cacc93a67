from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from rolls.notify.discord import webhook
from tests.rolls.notify.discord.mock_discord import ADDRESS
from tests.rolls.notify.discord.posting import flush, notes, say

RELEASED = [("history", "0002_story_posts_in_the_outbox")]


def test_a_webhook_and_its_waiting_posts_outlive_the_upgrade(transactional_db, cast, discord):
    before = MigrationExecutor(connection).migrate(RELEASED).apps
    try:
        hook = before.get_model("history", "Hook").objects.create(
            campaign_id=cast.campaign.id, path=webhook.path_in(ADDRESS), language="en", position=0
        )
        hook.posts.create(content="> before")
    finally:
        call_command("migrate", verbosity=0)
    say(cast, "after")
    flush()
    assert notes(discord) == ["before", "after"]
