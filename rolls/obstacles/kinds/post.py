"""What every entry that is shown as a post shares."""

from datetime import datetime
from typing import ClassVar, Literal

from rolls.log.kind import Kind, Seen
from rolls.models import Version

Voice = Literal["character", "npc", "narration", "out_of_character"]


class ShownAsPost(Kind):
    template: ClassVar[str] = "rolls/entries/post.jinja"

    def spoken_as(self) -> Voice:
        return "narration"

    def addressees(self) -> list[str] | None:
        """Returns the names that a whisper goes to, beside the GMs, or None if it is no whisper."""
        return None

    def due_at(self) -> datetime | None:
        """Returns when the answers to the post's calls are due."""
        return None

    def called(self) -> list[str]:
        """Returns the names of those whose answer the GM awaits."""
        return []

    def versions(self, seen: Seen) -> tuple[Version, ...]:
        """Returns the versions of the text, oldest first. A withdrawn post has none."""
        raise NotImplementedError

    def text(self, seen: Seen) -> str:
        versions = self.versions(seen)
        return versions[-1].text if versions else ""

    def edit_count(self, seen: Seen) -> int:
        return max(len(self.versions(seen)) - 1, 0)

    def is_withdrawn(self, seen: Seen) -> bool:
        return False
