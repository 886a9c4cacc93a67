"""Finds a route's path by its name faster than Django does, since a page asks for hundreds."""

from functools import lru_cache
from uuid import UUID

from django.urls import reverse

_BLANK = UUID(int=0)


def path_to(name: str, *arguments: object) -> str:
    if not all(isinstance(each, UUID) for each in arguments):
        return reverse(name, args=arguments)
    return _pattern(name, len(arguments)) % arguments


@lru_cache(maxsize=1024)
def _pattern(name: str, ids: int) -> str:
    return reverse(name, args=[_BLANK] * ids).replace("%", "%%").replace(str(_BLANK), "%s")
