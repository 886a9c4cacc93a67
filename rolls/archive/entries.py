"""Turns an exported entry into an unsaved `Entry`, if everything that will read it can.

A sound chain only shows that it was not edited, and anyone can make a sound chain.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.group.seats import SEAT_LIMIT
from campaigns.lib.refusals import Invalid
from rolls.archive import shapes
from rolls.archive.reading import Json
from rolls.archive.shapes import Shape, is_id, number, optional, text
from rolls.archive.verifying import PARTS, TABLE
from rolls.display.payloads import entry_json
from rolls.display.storytelling import summary_of
from rolls.history.index.audiences import views_of
from rolls.history.index.counts import counts_of
from rolls.history.index.terms import terms_of
from rolls.log.facts import merged
from rolls.log.kind import IN_POST, IN_SCENE, READERS, Seen
from rolls.models import Entry, Visibility

REFERENCES = ("by", "player", "other_player", "mission", "session", "subject")
_SALT = shapes.written("[0-9a-f]{32}")
_TEXT = text(10_000)
_NUMBER = number()
_ID_OR_NONE = optional(is_id)
_SEATS = optional(shapes.list_of(is_id, SEAT_LIMIT))


def _is_object(value: Any) -> bool:
    return isinstance(value, dict)


_ENTRY: dict[str, Shape] = {
    **dict.fromkeys(REFERENCES, optional(is_id)),
    **dict.fromkeys(("id", "by"), is_id),
    "at": shapes.is_moment,
    "kind": text(20),
    "visibility": shapes.one_of(*Visibility.values),
    "round": number(range(shapes.LARGEST)),
    "link": number(),
}


def unreadable(entry_id: object) -> Invalid:
    message = _("Entry %(id)s holds something that Quartel cannot show.")
    return Invalid(message % {"id": entry_id if is_id(entry_id) else "?"}, "file")


def entry_from(written: Json, campaign_id: UUID, position: int) -> Entry:
    """Builds an entry that has passed the verifier. A part with only a digest is left empty."""
    hidden: list[Json] = [written[name] for name in PARTS]
    sealed, gm_only = hidden
    parts = (written["facts"], sealed.get("facts", {}), gm_only.get("facts", {}))
    is_sound = all(shape(written[key]) for key, shape in _ENTRY.items())
    if not (is_sound and all(_is_object(part) and _is_plain(part) for part in parts)):
        raise unreadable(written["id"])
    scene, post, readers = parts[0].get(IN_SCENE), parts[0].get(IN_POST), parts[2].get(READERS)
    if not (_ID_OR_NONE(scene) and _ID_OR_NONE(post) and _SEATS(readers)):
        raise unreadable(written["id"])
    return Entry(
        id=UUID(written["id"]),
        campaign_id=campaign_id,
        position=position,
        known=written["chain"] == TABLE,
        at=datetime.fromisoformat(written["at"]).astimezone(UTC),
        scene_id=scene and UUID(scene),
        post_id=post and UUID(post),
        readers=None if readers is None else " ".join(readers),
        facts=parts[0],
        sealed=parts[1],
        gm_only=parts[2],
        sealed_salt=sealed.get("salt", ""),
        gm_only_salt=gm_only.get("salt", ""),
        **{key: written[key] for key in ("link", "kind", "visibility", "round", "digest")},
        **{f"{key}_id": written[key] and UUID(written[key]) for key in REFERENCES},
    )


def require_whole(entry: Entry, written: Json) -> None:
    """Refuses an entry that, as stored, would not give the digest that it came with."""
    has_salts = _SALT(entry.sealed_salt) and _SALT(entry.gm_only_salt)
    is_for_seats = entry.player_id or entry.other_player_id
    if is_for_seats and entry.visibility != Visibility.PRIVATE:
        raise unreadable(written["id"])
    if entry.readers is None:
        is_placed = entry.known or entry.visibility != Visibility.BLIND
    else:
        is_placed = not (entry.known or is_for_seats or entry.visibility == Visibility.SECRET)
    if not (has_salts and is_placed) or entry.record()["at"] != written["at"]:
        raise unreadable(written["id"])


def _is_plain(value: Any) -> bool:
    """Whether a value is plain JSON, with no fractions, which the engines write back unalike."""
    if isinstance(value, str):
        return _TEXT(value)
    if isinstance(value, dict):
        return all(map(_TEXT, value)) and all(map(_is_plain, value.values()))
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, bool) or _NUMBER(value)


@contextmanager
def _on_trial(entry_id: UUID) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, AssertionError):
        raise unreadable(str(entry_id)) from None


def require_readable(entry: Entry, rulings: Sequence[Entry] = ()) -> None:
    """Refuses an entry that one of its audiences could not read, now or once it is revealed."""
    with _on_trial(entry.id):
        views = [seen for _audiences, seen in views_of(entry, rulings)]
        if entry.sealed or entry.gm_only:
            facts = merged(entry.facts, entry.sealed)
            views.append(replace(views[0], facts=facts, for_gm=False, revealed=True))
    for seen in views:
        require_told(seen)


def require_told(seen: Seen) -> None:
    with _on_trial(seen.id):
        seen.content.model_validate(seen.facts, extra="forbid")
        seen.content.check(seen)
        seen.shown.content.check(seen.shown)
        told = summary_of(seen)
        for side in told.sides:
            str(side.arithmetic)
        entry_json(seen)
        terms_of(seen, told)
        list(counts_of(seen))
