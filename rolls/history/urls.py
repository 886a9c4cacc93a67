from django.urls import include, path

from rolls.history.views import copying, discord, files, log, permalink

app_name = "history"

_RECAP = "missions/<uuid:mission_id>/recap/"
_in_a_campaign = [
    path("history/", log.log, name="log"),
    path("history/statistics/", log.statistics, name="statistics"),
    path("history/recaps/", log.recaps, name="recaps"),
    path(_RECAP, log.recap, name="recap"),
    path(f"{_RECAP}<uuid:session_id>/", log.recap, name="session_recap"),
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
