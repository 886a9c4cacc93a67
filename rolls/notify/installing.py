"""What lets a phone put Quartel on its home screen, which iOS needs for push."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe


@require_safe
@cache_control(max_age=24 * 3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"site/app-icons/{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {"id": "/", "name": "Quartel", "start_url": "/", "scope": "/", "display": "standalone"}
    looks = {"theme_color": "#353d22", "background_color": "#4a5527", "icons": icons}
    return JsonResponse(app | looks, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serves the service worker, whose address must stay the same and lie at the root."""
    return render(request, "rolls/notify/service_worker.js", content_type="text/javascript")
