from django.urls import path

from rolls.game_form import views

app_name = "games"

urlpatterns = [
    path("games/new/", views.new, name="new"),
    path("games/odds/", views.odds, name="odds"),
    path("games/file/", views.download, name="download"),
    path("c/<uuid:campaign_id>/game/", views.edit, name="edit"),
]
