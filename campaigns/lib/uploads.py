"""How much one request may send, and how long it may wait, given the way that it came."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.translation import gettext as _

MEGABYTE = 1024 * 1024
_NARROWS = "quartel.narrows"


@dataclass(frozen=True)
class Narrows:
    """What a tunnel lets through."""

    megabytes: int
    seconds: float


@dataclass(frozen=True)
class UploadLimit:
    bytes: int
    seconds: float | None = None  # for the answer, after which the tunnel gives up
    is_the_tunnels: bool = False  # whether more bytes would fit without the tunnel

    @property
    def megabytes(self) -> int:
        return self.bytes // MEGABYTE

    @property
    def refusal(self) -> str:
        if not self.is_the_tunnels:
            return _("This is too large. The limit is %d MB.") % self.megabytes
        message = _(
            "This is too large for Cloudflare's tunnel, where the limit is %d MB. Send it from "
            "the computer that runs Quartel, at the local address that its window shows."
        )
        return message % self.megabytes


def narrow(request: HttpRequest, narrows: Narrows) -> None:
    request.META[_NARROWS] = narrows


def upload_limit(request: HttpRequest, allowed: int) -> UploadLimit:
    """Returns the limit of this request, at a route that itself allows that many bytes."""
    if not (narrows := request.META.get(_NARROWS)):
        return UploadLimit(allowed)
    fits = narrows.megabytes * MEGABYTE
    return UploadLimit(min(allowed, fits), narrows.seconds, is_the_tunnels=fits < allowed)
