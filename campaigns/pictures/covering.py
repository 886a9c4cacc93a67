"""A picture with parts painted over, as a player gets one that is a covered map."""

import hashlib
import threading
from collections.abc import Callable, Mapping
from uuid import UUID

from cachetools import LRUCache, cached
from django.http import Http404

from campaigns.models import Member
from campaigns.pictures.converting import convert
from campaigns.pictures.models import PictureFile, Size

# The left, top, right and bottom of each part, in millionths of the picture's width and height.
Covers = tuple[tuple[int, ...], ...]
Source = Callable[[Member, UUID], Covers]
MEMORY_BYTES = 48 * 1024 * 1024
_sources: list[Source] = []


def covers_pictures(source: Source) -> Source:
    """Marks a function that says which parts of a picture a player may not see."""
    _sources.append(source)
    return source


def covers_for(member: Member, picture_id: UUID) -> Covers:
    if member.is_gm:
        return ()
    return tuple(area for source in _sources for area in source(member, picture_id))


def version_of(picture_id: UUID, covers: Covers) -> str:
    """Returns a word that changes whenever the pixels do, for addresses and browsers' caches."""
    shown = f"{picture_id} {[tuple(each) for each in covers]}"
    return hashlib.blake2b(shown.encode(), digest_size=8).hexdigest()


def file_of(picture_id: UUID, size: str, covers: Covers) -> bytes:
    """Returns one size of a picture. Painting it can take seconds, so hold no campaign's lock."""
    if covers:
        files = _painted(picture_id, covers)
        return files.get(size) or files[Size.FULL]
    for each in (size, Size.FULL):
        for file in PictureFile.objects.filter(picture=picture_id, size=each):
            return bytes(file.data)
    raise Http404


# With the condition, players who ask at the same moment wait for one painting.
@cached(
    LRUCache(MEMORY_BYTES, getsizeof=lambda files: 1000 + sum(map(len, files.values()))),
    key=version_of,
    condition=threading.Condition(),
)
def _painted(picture_id: UUID, covers: Covers) -> Mapping[str, bytes]:
    """Makes every size anew from the painted one, since shrinking first would smear the edges."""
    return convert(file_of(picture_id, Size.FULL, ()), covers).files
