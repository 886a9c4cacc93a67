"""The inverted index. A term's entries are the bits of a number: bit n is position n in the log.

Any mix of filters is then one query and a few ANDs, however rare or common each term is.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice
from operator import or_
from types import MappingProxyType
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from campaigns.models import Member
from rolls.history.index.audiences import audiences_of
from rolls.history.models import Posting

BLOCK = 16_384
# For terms that are the same to all who know of the entry. Read them only together with `KNOWN`.
ANYONE = "any"
_AT_A_TIME = 500
_RANGES_A_QUERY = 200  # SQLite joins at most 500 selects
_TABLE = Posting._meta.db_table


class Span(NamedTuple):
    """The terms from `first` up to, but without, `end`."""

    first: str
    end: str
    is_for_anyone: bool = False


def exactly(term: str, *, is_for_anyone: bool = False) -> Span:
    return Span(term, f"{term}\x01", is_for_anyone)


def starting(prefix: str, *, is_for_anyone: bool = False) -> Span:
    return Span(prefix, f"{prefix}\U0010ffff", is_for_anyone)


def key_of(audience: str, term: str) -> bytes:
    return f"{audience} {term}".encode()


def read(member: Member, groups: Sequence[Sequence[Span]]) -> list[dict[str, int]]:
    """Returns, for each group of spans, its terms with their bits, as this member sees them."""
    # The SQL is written out, since neither planner reliably uses the index for a long OR.
    select = (
        f'SELECT %s, "key", block, bits FROM {_TABLE} '
        'WHERE campaign_id = %s AND "key" >= %s AND "key" < %s'
    )
    campaign = Posting._meta.get_field("campaign").get_db_prep_value(member.campaign_id, connection)
    ranges = [
        (place, campaign, key_of(audience, span.first), key_of(audience, span.end))
        for place, spans in enumerate(groups)
        for span in spans
        for audience in ([ANYONE] if span.is_for_anyone else audiences_of(member.viewer))
    ]
    found: list[dict[str, int]] = [defaultdict(int) for _ in groups]
    with connection.cursor() as cursor:
        for start in range(0, len(ranges), _RANGES_A_QUERY):
            some = ranges[start : start + _RANGES_A_QUERY]
            values = [value for each in some for value in each]
            cursor.execute(" UNION ALL ".join([select] * len(some)), values)
            for place, key, block, bits in cursor.fetchall():
                name = bytes(key).decode().partition(" ")[2]
                found[place][name] |= _unpack(bits) << block * BLOCK
    return found


def any_of(terms: Mapping[str, int]) -> int:
    return reduce(or_, terms.values(), 0)


def bits_of(positions: Iterable[int]) -> int:
    places = list(positions)
    packed = bytearray(max(places, default=0) // 8 + 1)
    for place in places:
        packed[place // 8] |= 1 << place % 8
    return int.from_bytes(packed, "little")


def newest_first(bits: int) -> Iterator[int]:
    while bits:
        position = bits.bit_length() - 1
        yield position
        bits ^= 1 << position


def oldest_first(bits: int) -> Iterator[int]:
    """Yields the positions of the set bits, lowest first, and skips runs of zeros quickly."""
    if not bits:
        return
    first = (bits & -bits).bit_length() - 1
    for one in re.finditer("1", f"{bits >> first:b}"[::-1]):
        yield first + one.start()


def flip(
    campaign_id: UUID,
    block: int,
    changes: Mapping[bytes, int],
    cleared: Mapping[bytes, int] = MappingProxyType({}),
) -> None:
    """In one block, turns off the bits of `cleared` and then turns over those of `changes`.

    A term that is left with no entry is deleted. The caller holds the campaign's bookmark.
    """
    keys = iter({*changes, *cleared})
    while some := list(islice(keys, _AT_A_TIME)):
        stored = Posting.objects.filter(campaign_id=campaign_id, block=block, key__in=some)
        before = {bytes(key): _unpack(bits) for key, bits in stored.values_list("key", "bits")}
        after = {
            key: (before.get(key, 0) & ~cleared.get(key, 0)) ^ changes.get(key, 0) for key in some
        }
        if emptied := [key for key in before if not after[key]]:
            stored.filter(key__in=emptied).delete()
        Posting.objects.bulk_create(
            (
                Posting(campaign_id=campaign_id, key=key, block=block, bits=_pack(bits))
                for key, bits in after.items()
                if bits
            ),
            update_conflicts=True,
            unique_fields=["campaign", "key", "block"],
            update_fields=["bits"],
        )


def _pack(bits: int) -> bytes:
    return zlib.compress(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), 1)


def _unpack(packed: bytes | memoryview) -> int:
    return int.from_bytes(zlib.decompress(packed), "little")
