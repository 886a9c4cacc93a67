"""Checks the log in an export, with no server and no database. See docs/proof.md."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from rolls.archive.reading import Json, damaged, header_of, pieces
from rolls.archive.texts import TEXTS, TextCheck
from rolls.log import chain
from rolls.log.gate import REVEAL
from rolls.models import KNOWN_TO_ALL, Visibility

TABLE, GM = "table", "gm"
PARTS = ("sealed", "gm_only")
RECORD = (
    *("id", "link", "at", "kind", "visibility", "by", "player", "other_player"),
    *("mission", "session", "round", "subject", "facts"),
)
_KEYS = frozenset({*RECORD, *PARTS, "chain", "digest", "local_time", "follows", "check"})


def check_after(previous: str, entry: Json) -> str:
    """Returns the file's running checksum after this entry.

    It also covers what no chain can: the order of one chain's entries among the other's, and a
    player's private entries.
    """
    return chain.commitment(previous, {key: entry[key] for key in entry if key != "check"})


@dataclass
class Verifier:
    """Takes the entries in the file's order, and refuses the first that is wrong."""

    header: Json
    count: int = 0
    last_id: str | None = None
    check: str = ""
    heads: dict[str, tuple[int, str]] = field(default_factory=dict)
    texts: TextCheck = field(default_factory=TextCheck)
    # By a fingerprint that `verify` found: the later entries about the same roll.
    rulings: dict[str, list[Json]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in (TABLE, GM) if self.header["view"] == "gm" else (TABLE,):
            self.heads[name] = 0, chain.genesis(self.header["campaign"]["id"], known=name == TABLE)

    def take(self, entry: Any) -> None:
        self.count += 1
        names = {"entry": self._name(entry)}
        changed = _("%(entry)s was changed.")
        if not (isinstance(entry, dict) and entry.keys() == _KEYS and self._is_sound(entry)):
            raise Invalid(changed % names, "file")
        length, previous = self.heads.get(entry["chain"], (0, ""))
        if entry["follows"] != self.last_id:
            raise _missing(entry["follows"], names["entry"], self._skipped(entry, length))
        if previous and (entry["link"], entry["digest"]) != (length + 1, _digest(previous, entry)):
            raise Invalid(changed % names, "file")
        if entry["check"] != check_after(self.check, entry):
            raise Invalid(changed % names, "file")
        if previous:
            self.heads[entry["chain"]] = entry["link"], entry["digest"]
        self.last_id, self.check = entry["id"], entry["check"]
        self.texts.take_entry(entry)

    def finish(self, end: Any) -> None:
        if not isinstance(end, dict):
            raise damaged()
        stated, reached = self.header["chains"], self.chains()
        if end.get("last") != self.last_id:
            length = self.heads[TABLE][0]
            number = length + 1 if stated.get(TABLE) != reached[TABLE] else None
            raise _missing(end.get("last"), _("the end of the file"), number)
        if stated != reached or (end.get("entries"), end.get("check")) != (self.count, self.check):
            message = _("The log does not end where the file says, after entry #%(number)d.")
            raise Invalid(message % {"number": self.heads[TABLE][0]}, "file")
        self.texts.finish()

    def chains(self) -> Json:
        return {name: {"length": end[0], "head": end[1]} for name, end in self.heads.items()}

    def _is_sound(self, entry: Json) -> bool:
        visibility = entry["visibility"]
        # A blind roll is in the table's chain, unless it was made in a whisper or for a cast.
        if entry["chain"] == TABLE or visibility == Visibility.PUBLIC:
            is_placed = entry["chain"] == TABLE and visibility in KNOWN_TO_ALL
        elif GM in self.heads:
            is_placed = entry["chain"] == GM
        else:
            is_unchained = entry["chain"] is entry["link"] is entry["digest"] is None
            is_placed = is_unchained and visibility in (Visibility.PRIVATE, Visibility.BLIND)
        try:
            at, local = map(datetime.fromisoformat, (entry["at"], entry["local_time"]))
        except (TypeError, ValueError):
            return False
        return is_placed and at == local and all(_is_a_part(entry[name]) for name in PARTS)

    def _name(self, entry: Any) -> str:
        given = entry if isinstance(entry, dict) else {}
        names = {"place": self.count, "id": _printable(given.get("id"))}
        if given.get("chain") == TABLE and isinstance(given.get("link"), int):
            return _("Entry #%(number)d (%(id)s)") % (names | {"number": given["link"]})
        return _("Entry %(id)s (place %(place)d in the file)") % names

    def _skipped(self, entry: Json, length: int) -> int | None:
        return length + 1 if entry["chain"] == TABLE and entry["link"] != length + 1 else None


def _printable(value: object) -> str:
    return ascii(value).strip("'")[:40]


def _missing(entry_id: object, found: str, number: int | None) -> Invalid:
    names = {"id": _printable(entry_id), "found": found}
    message = _("An entry is missing or out of place. %(id)s should come right before: %(found)s.")
    gap = _("The table's chain breaks at #%(number)d.") % {"number": number} if number else ""
    return Invalid(f"{message % names} {gap}".strip(), "file")


def _is_a_part(part: Any) -> bool:
    match part:
        case {"salt": str(), "facts": dict(), **rest} | {"commitment": str(), **rest}:
            return not rest
    return False


def _digest(previous: str, entry: Json) -> str:
    commitments = (
        part["commitment"]
        if "commitment" in part
        else chain.commitment(part["salt"], part["facts"])
        for part in (entry[name] for name in PARTS)
    )
    return chain.link(previous, {key: entry[key] for key in RECORD}, *commitments)


def verify(file: IO[bytes], fingerprints: Collection[str] = ()) -> tuple[Verifier, dict[str, Json]]:
    """Verifies an export, and returns the verifier and the entries with these fingerprints."""
    verifier, end = Verifier(header_of(file)), None
    found: dict[str, Json] = {}
    for key, piece in pieces(file):
        if key == "entries":
            verifier.take(piece)
            for fingerprint, cited in found.items():
                # A secret roll is cited by its reveal.
                if piece["subject"] == cited["subject" if cited["kind"] == REVEAL else "id"]:
                    verifier.rulings.setdefault(fingerprint, []).append(piece)
            if (fingerprint := chain.fingerprint(piece["digest"] or "")) in fingerprints:
                found[fingerprint] = piece
        elif key == TEXTS:
            verifier.texts.take_text(piece)
        elif key == "end":
            end = piece
    verifier.finish(end)
    return verifier, found


def text_written_in(file: IO[bytes], entry_id: str) -> str | None:
    """Returns the text of a post or an edit, from a file that has passed `verify`."""
    rows = (row for key, row in pieces(file) if key == TEXTS and row["entry"] == entry_id)
    return next((row["text"] for row in rows), None)
