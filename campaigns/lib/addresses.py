"""Links that leave the page: in a chat, on a forum, or through a phone's camera."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    return request.build_absolute_uri(path)


@dataclass(frozen=True)
class SharedLink:
    """A link with its QR code, as `campaigns/shared_link.html` shows it."""

    url: str

    @property
    def qr_code(self) -> str:
        """A data: image, since the content security policy would refuse an inline SVG's styles."""
        return segno.make_qr(self.url, error="m").svg_data_uri(light="#fff", omitsize=True)

    @property
    def is_local(self) -> bool:
        """Whether the link leads to this machine itself, so that no other device can open it."""
        host = urlsplit(self.url).hostname or ""
        try:
            address = ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified
