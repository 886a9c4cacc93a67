from django.urls import path

from rolls import views

app_name = "rolls"

urlpatterns = [path("c/<uuid:campaign_id>/stream/", views.stream, name="stream")]
