"""Lets a block of code change the words of every message that is translated inside it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.utils.translation.trans_real import CONTEXT_SEPARATOR, DjangoTranslation

Rewording = Callable[[str, str], str]  # takes a language and a message

_current: ContextVar[Rewording | None] = ContextVar("rewording", default=None)


@contextmanager
def reworded(rewording: Rewording | None) -> Iterator[None]:
    token = _current.set(rewording)
    try:
        yield
    finally:
        _current.reset(token)


def current_rewording() -> Rewording | None:
    return _current.get()


def _reword_after(method: str) -> None:
    translate = getattr(DjangoTranslation, method)

    def translated(self: DjangoTranslation, *message: Any) -> str:
        text: str = translate(self, *message)
        if not (rewording := _current.get()):
            return text
        return rewording(self.to_language(), text.rpartition(CONTEXT_SEPARATOR)[2])

    setattr(DjangoTranslation, method, translated)


# Django has no hook here, and every one of its translating functions and tags ends in these two.
_reword_after("gettext")
_reword_after("ngettext")
