"""The floor, which is the least that any such app must do; and a way to count a page's queries."""

from django.contrib.auth.decorators import login_required
from django.db import connection, models
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.test.utils import CaptureQueriesContext
from django.urls import path, resolve
from django.views.decorators.http import require_POST

from config import urls


class Mark(models.Model):
    author = models.UUIDField()
    text = models.TextField()

    class Meta:
        app_label = "benchmark"

    def __str__(self) -> str:
        return self.text


@login_required
@require_POST
def floor(request: HttpRequest) -> HttpResponse:
    Mark.objects.create(author=request.user.pk, text=request.POST["text"])
    return HttpResponse(status=204)


def queries(request: HttpRequest, page: str) -> HttpResponse:
    request.resolver_match = match = resolve(f"/{page}")
    with CaptureQueriesContext(connection) as made:
        response = match.func(request, **match.kwargs)
    return JsonResponse({"queries": len(made)}, status=response.status_code)


# The floor comes first, so that it pays for matching no other route.
urlpatterns = [path("floor/", floor), *urls.urlpatterns, path("queries/<path:page>", queries)]
