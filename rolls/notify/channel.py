"""The interface of a channel of notifications. `outbox.CHANNELS` lists the channels."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from django.db import connection

from campaigns.models import Member
from rolls.notify.models import Notification, Preferences, Subscription


@dataclass(frozen=True)
class Message:
    title: str
    text: str
    path: str


@dataclass(frozen=True)
class Retry:
    seconds: float = 0  # the least that the service asks to be left alone
    was_tried: bool = True  # If not, it counts as no failure, and so is never given up.


class Channel(ABC):
    # Whether others read it too. It then carries only what the whole table knows.
    is_public: ClassVar[bool] = False

    @abstractmethod
    def addresses(self, seat: Member, preferences: Preferences) -> list[Subscription | None]:
        """Returns the devices to notify, or `[None]` for a channel that has no devices."""

    @abstractmethod
    def send(self, row: Notification, preferences: Preferences, message: Message) -> Retry | None:
        """Sends a notification. It returns None if it was delivered, or never can be."""


def release_connection() -> None:
    """Returns the connection to PostgreSQL's pool, so that a waiting thread holds none."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
