"""Keeps what was prepared, just before play uses it up."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from campaigns.models import Mission
from rolls.models import Entry, Scene
from rolls.reuse import originals
from rolls.story import signals
from rolls.story.models import PreparedPost


@receiver(signals.scene_opening)
def keep_the_scene(scene: Scene, mission_id: UUID | None, **signal: Any) -> None:
    originals.keep_scene(scene, mission_id)


@receiver(signals.post_released)
def keep_the_post(ready: PreparedPost, post: Entry, **signal: Any) -> None:
    originals.keep_post(ready, post)


@receiver(signals.scenes_ending)
def keep_the_mission(mission: Mission, **signal: Any) -> None:
    originals.keep_mission(mission)


@receiver(signals.post_withdrawing)
def erase_the_original_too(post: Entry, **signal: Any) -> None:
    if post.scene_id:
        originals.erase_post(post)
