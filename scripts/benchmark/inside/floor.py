"""The floor, which is the least that any such app must do; and a list of the product's routes."""

from django.contrib.auth.decorators import login_required
from django.db import models
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_POST

from config import urls
from tests.routes import all_routes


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


def routes(request: HttpRequest) -> HttpResponse:
    """Lists each route's path, with its parameters in braces."""
    found = all_routes(urls.urlpatterns)
    paths = [each.path(**{name: f"{{{name}}}" for name in each.parameters}) for each in found]
    return JsonResponse(paths, safe=False)


# The floor comes first, so that it pays for matching no other route.
urlpatterns = [path("floor/", floor), *urls.urlpatterns, path("routes/", routes)]
