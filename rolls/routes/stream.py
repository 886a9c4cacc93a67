from django.urls import path

from rolls.table import stream

app_name = "rolls"

urlpatterns = [path("c/<uuid:campaign_id>/stream/", stream.stream, name="stream")]
