from django.urls import include, path

from rolls.maps import views
from rolls.table import map_page

app_name = "maps"

_map = [
    path("move/", views.move, name="move"),
    path("", map_page.map_page, name="page"),
    path("edit/", views.edit, name="edit"),
    path("scale/", views.scale, name="scale"),
    path("remove/", views.remove, name="remove"),
    path("cover/", views.cover, {"covered": True}, name="cover"),
    path("uncover/", views.cover, {"covered": False}, name="uncover"),
    path("take-off/", views.take_off, name="take_off"),
    path("point/", views.point, name="point"),
    path("look/", views.look, name="look"),
    path("picture/", views.picture, name="picture"),
]

urlpatterns = [
    path("c/<uuid:campaign_id>/scenes/<uuid:scene_id>/map/", include(_map)),
    path("c/<uuid:campaign_id>/map/new/", views.start, name="start"),
]
