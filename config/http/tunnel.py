"""Visitors who come through `serve --share`, and the page that explains it."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.views.decorators.http import require_safe

from config.http.middleware import Handler
from config.serving.tunnel import DOWNLOADS, INSTALL_COMMANDS


def tunnel_visitors(get_response: Handler) -> Handler:
    """Gives each tunnel visitor their real address, and requires HTTPS of them alone."""
    if not (shared := settings.SHARED_URL):
        raise MiddlewareNotUsed
    host = urlsplit(shared).netloc

    def middleware(request: HttpRequest) -> HttpResponse:
        # Cloudflare writes this header itself. X-Forwarded-For starts with the visitor's own words.
        visitor = request.headers.get("CF-Connecting-IP")
        if not ((visitor or request.headers.get("Host") == host) and _is_from_here(request)):
            return get_response(request)
        if request.headers.get("X-Forwarded-Proto") == "http":
            return HttpResponsePermanentRedirect(shared + request.get_full_path())
        request.META |= {"REMOTE_ADDR": visitor or "unknown", "wsgi.url_scheme": "https"}
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response

    return middleware


def _is_from_here(request: HttpRequest) -> bool:
    """Whether a request comes from this machine, as cloudflared's do. A neighbour's may lie."""
    peer = request.META["REMOTE_ADDR"]
    return peer == request.META["SERVER_NAME"] or ip_address(peer).is_loopback


@require_safe
def internet(request: HttpRequest) -> HttpResponse:
    address = settings.PUBLIC_URL
    context = {
        "install_commands": INSTALL_COMMANDS,
        "downloads": DOWNLOADS,
        "address": address if address.startswith("https://") else "",
        "is_shared": address == settings.SHARED_URL,
        "is_lost": settings.SHARED_URL not in ("", address),
    }
    return render(request, "internet.html", context)
