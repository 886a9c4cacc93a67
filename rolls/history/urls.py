from django.urls import path

from rolls.history.views import log

app_name = "history"

urlpatterns = [
    path("c/<uuid:campaign_id>/history/", log.log, name="log"),
    path("c/<uuid:campaign_id>/r/<uuid:entry_id>/", log.entry, name="entry"),
]
