"""Checks the texts of an export's posts against the digests in its log."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from rolls.archive.reading import Json, damaged
from rolls.log import chain
from rolls.models import EDIT, KINDS_WITH_TEXT, WITHDRAWAL

TEXTS = "texts"
_DIGEST = "text_digest"


@dataclass
class TextCheck:
    """Texts and entries may come in either order, so it keeps a digest of each until the end."""

    # By the id of a post or an edit: the post, and the digest.
    _given: dict[str, tuple[str, str]] = field(default_factory=dict)
    _promised: dict[str, tuple[str, object]] = field(default_factory=dict)
    _withdrawn: set[str] = field(default_factory=set)

    def take_text(self, row: Any) -> None:
        match row:
            case {"entry": str(entry), "post": str(post), "salt": str(salt), "text": str(text)}:
                if entry not in self._given:
                    self._given[entry] = post, chain.text_digest(salt, text)
                    return
        raise damaged()

    def take_entry(self, entry: Json) -> None:
        kind, stored = entry["kind"], entry["facts"]
        post = str(entry["subject"] or entry["id"])
        if kind == WITHDRAWAL:
            self._withdrawn.add(post)
        elif kind in (*KINDS_WITH_TEXT, EDIT):
            digest = stored.get(_DIGEST) if isinstance(stored, dict) else None
            self._promised[str(entry["id"])] = post, digest

    def finish(self) -> None:
        """Checks that each post has all its versions as written or, once withdrawn, none."""
        due = {key: each for key, each in self._promised.items() if each[0] not in self._withdrawn}
        for key, (post, _digest) in (self._given | due).items():
            if key not in self._given:
                message = _("The text of post %(id)s is missing, and nobody withdrew it.")
            elif self._given[key] != due.get(key):
                message = _("The text of post %(id)s was changed.")
            else:
                continue
            raise Invalid(message % {"id": ascii(post).strip("'")[:40]}, "file")
