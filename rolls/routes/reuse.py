from django.urls import include, path

from rolls.archive import mission_views as views

app_name = "reuse"

_in_a_campaign = [
    path("scenes/<uuid:scene_id>/copy/", views.copy_scene, name="copy_scene"),
    path("missions/<uuid:mission_id>/copy/", views.copy_mission, name="copy_mission"),
    path("missions/<uuid:mission_id>/file/", views.download, name="download"),
    path("missions/<uuid:mission_id>/discard/", views.discard, name="discard"),
    path("missions/import/", views.bring_in, name="import"),
]

urlpatterns = [path("c/<uuid:campaign_id>/", include(_in_a_campaign))]
