"""How the history answers what happens elsewhere."""

from typing import Any

from django.dispatch import receiver

from rolls.history.index.post_words import erase_words
from rolls.models import Entry
from rolls.story.signals import post_withdrawing


@receiver(post_withdrawing)
def forget_its_words(post: Entry, **signal: Any) -> None:
    erase_words(post)
