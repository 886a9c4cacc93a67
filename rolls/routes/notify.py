from django.urls import path

from rolls.notify import installing, views

app_name = "notify"

urlpatterns = [
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service_worker"),
    path("notifications/", views.preferences, name="preferences"),
    path("notifications/subscribe/", views.subscribe, name="subscribe"),
    path("notifications/renewal/", views.renewal, name="renewal"),
    path("notifications/dismiss/", views.dismiss, name="dismiss"),
    path("notifications/unsubscribe/", views.unsubscribe, name="unsubscribe"),
    path("notifications/count/", views.count, name="count"),
    path("notifications/seen/", views.seen, name="seen"),
    path("c/<uuid:campaign_id>/nudge/<uuid:seat_id>/", views.nudge, name="nudge"),
    path("c/<uuid:campaign_id>/away/", views.away, name="away"),
    path("c/<uuid:campaign_id>/back/", views.back, name="back"),
]
