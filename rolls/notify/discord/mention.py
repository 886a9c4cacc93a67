"""A mention in the campaign's Discord channel, for a person who gave their id."""

from campaigns.models import Member
from rolls.display.markup import DISCORD
from rolls.notify.channel import Channel, Message, Retry, release_connection
from rolls.notify.discord import courier, webhook
from rolls.notify.discord.models import Hook
from rolls.notify.models import Notification, Preferences, Subscription


class DiscordMention(Channel):
    is_public = True

    def addresses(self, seat: Member, preferences: Preferences) -> list[Subscription | None]:
        hooks = Hook.objects.filter(campaign=seat.campaign_id)
        return [None] if preferences.discord_id and hooks.exists() else []

    def send(self, row: Notification, preferences: Preferences, message: Message) -> Retry | None:
        hooks = Hook.objects.filter(campaign=row.seat.campaign_id)
        if not (preferences.discord_id and hooks.exists()):
            return None
        if not (hook := hooks.filter(courier.is_due()).first()):
            return Retry(was_tried=False)  # It is in use, paused or stopped.
        link = f"{hook.link_root}{message.path}"
        content = f"<@{preferences.discord_id}> {DISCORD.escape(message.text)}\n{link}"
        release_connection()
        reply = webhook.send(hook.path, content, mention=preferences.discord_id)
        if reply.trouble in webhook.LASTING:
            courier.stop(hook, reply.trouble)
        return Retry(reply.wait) if reply.trouble else None
