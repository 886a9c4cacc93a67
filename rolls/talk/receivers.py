from typing import Any

from django.dispatch import receiver

from campaigns.lib.clock import distinct_now
from rolls.models import Entry
from rolls.story.signals import post_withdrawing
from rolls.talk.models import Reaction


@receiver(post_withdrawing)
def take_back_its_reactions(post: Entry, **signal: Any) -> None:
    Reaction.objects.filter(post=post, is_on=True).update(is_on=False, changed_at=distinct_now())
