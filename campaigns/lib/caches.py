"""A cache for what is made from users' text, whose size a count of items would not bound."""

from collections.abc import Callable
from functools import wraps
from sys import getsizeof
from threading import Lock
from typing import TypeVar, TypeVarTuple

from cachetools import LRUCache, cached

Given = TypeVarTuple("Given")
Text = TypeVar("Text", bound=str)
_BYTES_OF_A_SLOT = 250  # what the cache itself spends on each item


def kept_up_to(*, megabytes: int) -> Callable[[Callable[[*Given], Text]], Callable[[*Given], Text]]:
    """Keeps a function's latest results. Its arguments count towards the limit too."""

    def decorate(make: Callable[[*Given], Text]) -> Callable[[*Given], Text]:
        @cached(LRUCache(megabytes * 2**20, getsizeof=lambda item: item[1]), lock=Lock())
        def weighed(*given: *Given) -> tuple[Text, int]:
            made = make(*given)
            return made, _BYTES_OF_A_SLOT + sum(getsizeof(each) for each in (made, *given))

        @wraps(make)
        def kept(*given: *Given) -> Text:
            return weighed(*given)[0]

        return kept

    return decorate
