"""An entry as a sentence of the story. static/rolls/lines.js joins those that share a line."""

from dataclasses import dataclass

# Neighbours with the same `run` share a line.
BOOKKEEPING, RULINGS = "bookkeeping", "rulings"


@dataclass(frozen=True)
class Sequel:
    """What an entry adds to the line of the deed that it belongs to."""

    clause: str = ""  # "11 damage to Soldier 2"
    brief: str = ""  # "11 damage", for a deed that has no other target
    is_provisional: bool = False  # A later entry of the deed replaces it.


@dataclass(frozen=True)
class Line:
    """It reads "what: figures, outcome". It holds nothing that its `Seen` does not."""

    what: str
    figures: str = ""
    outcome: str = ""
    icon: str = ""  # These two default to the summary's.
    tone: str = ""
    name: str = ""  # the deed whatever its outcome, if `what` tells that
    deed: str = ""  # the id that all entries of one deed share
    whom: str = ""  # its targets
    sequel: Sequel | None = None  # None for the entry that begins a deed
    run: str = ""

    @property
    def text(self) -> str:
        result = ", ".join(filter(None, (self.figures, self.outcome)))
        return f"{self.what}: {result}" if result else self.what


def mid_sentence(words: str) -> str:
    return words[:1].lower() + words[1:] if words[1:2].islower() else words
