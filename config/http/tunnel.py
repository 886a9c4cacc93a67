"""Visitors who come through `serve --share`, and the page that explains it."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.lib.uploads import Narrows, narrow
from config.http.middleware import Handler
from config.serving import tailscale
from config.serving.cloudflare import DOWNLOADS, INSTALL_COMMANDS
from config.serving.reach import CLOUDFLARE, TAILSCALE, follow_tunnel

# Each tunnel writes one header itself, and passes the other on in the visitor's own words.
_VISITOR_HEADERS = {CLOUDFLARE: "CF-Connecting-IP", TAILSCALE: "X-Forwarded-For"}
# Cloudflare refuses a body over 100 MB, and gives up on an answer after 100 to 125 seconds.
CLOUDFLARE_NARROWS = Narrows(megabytes=95, seconds=90)


def tunnel_visitors(get_response: Handler) -> Handler:
    """Gives each tunnel visitor their real address, and requires HTTPS of them alone."""
    if not settings.TUNNEL:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        shared = follow_tunnel().address
        host = urlsplit(shared).netloc
        visitor = request.headers.get(_VISITOR_HEADERS[settings.TUNNEL])
        if not ((visitor or request.headers.get("Host") == host) and _is_from_here(request)):
            return get_response(request)
        if shared and request.headers.get("X-Forwarded-Proto") == "http":
            return HttpResponsePermanentRedirect(shared + request.get_full_path())
        if settings.TUNNEL == CLOUDFLARE:
            narrow(request, CLOUDFLARE_NARROWS)
        request.META |= {"REMOTE_ADDR": visitor or "unknown", "wsgi.url_scheme": "https"}
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response

    return middleware


def _is_from_here(request: HttpRequest) -> bool:
    """Whether a request comes from this machine, as a tunnel's do. A neighbour's may lie."""
    peer = request.META["REMOTE_ADDR"]
    return peer == request.META["SERVER_NAME"] or ip_address(peer).is_loopback


@require_safe
def internet(request: HttpRequest) -> HttpResponse:
    context = {
        "install_commands": INSTALL_COMMANDS,
        "downloads": DOWNLOADS,
        "tailscale": tailscale.DOWNLOADS,
    }
    return render(request, "internet.html", context)
