from django.urls import include, path
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from config.http.api import api
from config.http.health import healthz
from config.http.home import home, home_stream, keep_points
from config.http.tunnel import internet

handler400 = "config.http.errors.bad_request"
handler403 = "config.http.errors.forbidden"
handler404 = "config.http.errors.not_found"
handler500 = "config.http.errors.server_error"

urlpatterns = [
    path("", home, name="home"),
    path("stream/", home_stream, name="home_stream"),
    path("healthz", healthz, name="healthz"),
    path("internet/", internet, name="internet"),
    path("language/", require_POST(set_language), name="set_language"),
    path("api/v1/", api.urls),
    path("", include("rolls.routes.table")),  # Routes are tried in turn, and these are the busiest.
    path("", include("rolls.routes.story")),
    path("", include("rolls.routes.talk")),
    path("", include("rolls.routes.maps")),
    path("", include("campaigns.group.account_urls")),
    path("", include("campaigns.urls")),
    path("", include("campaigns.pictures.urls")),
    path("", include("rolls.routes.sheets")),
    path("", include("characters.transfer.urls")),
    path("", include("rolls.routes.stream")),
    path("", include("rolls.routes.combat")),
    path("", include("rolls.routes.history")),
    path("", include("rolls.routes.notebook")),
    path("", include("rolls.routes.debrief")),
    path("", include("rolls.routes.reuse")),
    path("", include("rolls.routes.games")),
    path("", include("rolls.routes.notify")),
    path("", include("config.server.urls")),
    path(
        "c/<uuid:campaign_id>/keep-points/<uuid:character_id>/",
        keep_points,
        name="keep_points",
    ),
]
