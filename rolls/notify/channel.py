"""What a way of calling someone must do. `outbox.CHANNELS` lists them."""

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
        """Each gets a row of the outbox. None is the one address of a channel with no devices."""

    @abstractmethod
    def send(self, row: Notification, preferences: Preferences, message: Message) -> Retry | None:
        """With no `Retry` the row is done with, whether it was delivered or never can be."""


def release_connection() -> None:
    """Back to PostgreSQL's pool, which the pages need more than a thread that waits does."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
