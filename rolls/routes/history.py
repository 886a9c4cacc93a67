from django.urls import include, path

from rolls.archive import views as files
from rolls.history.views import copying, missions, permalink
from rolls.notify.discord import views as discord
from rolls.table import history

app_name = "history"

_RECAP = "missions/<uuid:mission_id>/recap/"
_in_a_campaign = [
    path("history/", history.log, name="log"),
    path("history/statistics/", history.statistics, name="statistics"),
    path("history/recaps/", history.recaps, name="recaps"),
    path(_RECAP, history.recap, name="recap"),
    path(f"{_RECAP}<uuid:session_id>/", history.recap, name="session_recap"),
    path("missions/<uuid:mission_id>/chronicle/", missions.chronicle, name="chronicle"),
    path("missions/<uuid:mission_id>/epilogue/", missions.epilogue, name="epilogue"),
    path("r/<uuid:entry_id>/", permalink.permalink, name="entry"),
    path("r/<uuid:entry_id>/copy/", copying.copy_entry, name="copy_entry"),
    path("round/copy/", copying.copy_round, name="copy_round"),
    path("requests/<uuid:request_id>/copy/", copying.copy_request, name="copy_request"),
    path("history/downloads/", files.downloads, name="downloads"),
    path("history/rolls.csv", files.spreadsheet, name="csv"),
    path("history/export.json", files.export, name="export"),
    path("discord/", discord.discord, name="discord"),
]

urlpatterns = [
    path("c/<uuid:campaign_id>/", include(_in_a_campaign)),
    path("import/", files.bring_in, name="import"),
]
