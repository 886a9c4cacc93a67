from django.urls import include, path
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from config.api import api
from config.health import healthz
from config.home import home

handler400 = "config.errors.bad_request"
handler403 = "config.errors.forbidden"
handler404 = "config.errors.not_found"
handler500 = "config.errors.server_error"

urlpatterns = [
    path("", home, name="home"),
    path("healthz", healthz, name="healthz"),
    path("language/", require_POST(set_language), name="set_language"),
    path("api/v1/", api.urls),
    path("", include("rolls.table.urls")),  # Routes are tried in turn, and these are the busiest.
    path("", include("campaigns.accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("characters.urls")),
    path("", include("characters.transfer.urls")),
    path("", include("rolls.urls")),
    path("", include("rolls.combat.urls")),
    path("", include("rolls.history.urls")),
    path("", include("rolls.history.debrief_urls")),
]
