from django.urls import include, path

from rolls.talk import views

app_name = "talk"

_campaign = [
    path("chat/", views.messages, name="messages"),
    path("chat/send/", views.send, name="send"),
    path("chat/<uuid:message_id>/", views.change, name="change"),
    path("chat/<uuid:message_id>/withdraw/", views.withdraw, name="withdraw"),
    path("chat/<uuid:message_id>/read/", views.mark_read, name="read"),
    path("reactions/", views.changed_reactions, name="reactions"),
    path("reactions/<uuid:post_id>/", views.react, name="react"),
]

urlpatterns = [path("c/<uuid:campaign_id>/", include(_campaign))]
