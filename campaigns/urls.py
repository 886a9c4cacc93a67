from django.urls import include, path

from campaigns.group import (
    campaign_views,
    front_page_views,
    invitation_views,
    look_views,
    password_link_views,
    seat_views,
)

app_name = "campaigns"

_in_a_campaign = [
    path("about/", front_page_views.read, name="front_page"),
    path("about/edit/", front_page_views.edit, name="edit_front_page"),
    path("people/", seat_views.people, name="people"),
    path("people/<uuid:seat_id>/", seat_views.seat, name="seat"),
    path("people/<uuid:seat_id>/remove/", seat_views.remove, name="remove"),
    path("people/<uuid:seat_id>/hand-over/", invitation_views.offer_seat, name="offer_seat"),
    path("people/<uuid:seat_id>/password-link/", password_link_views.make, name="password_link"),
    path("leave/", seat_views.leave, name="leave"),
    path("invitations/", invitation_views.invite, name="invite"),
    path("invitations/players/", invitation_views.invite_players, name="invite_players"),
    path("invitations/<uuid:invitation_id>/", invitation_views.invitation, name="invitation"),
    path("invitations/<uuid:invitation_id>/revoke/", invitation_views.revoke, name="revoke"),
    path("first-steps/pass/", campaign_views.pass_over_step, name="pass_over_step"),
    path("settings/", campaign_views.change_settings, name="settings"),
    path("delete/", campaign_views.delete, name="delete"),
]

urlpatterns = [
    path("campaigns/new/", campaign_views.new, name="new"),
    path("campaigns/<uuid:campaign_id>/restore/", campaign_views.restore, name="restore"),
    path("look.css", look_views.look, name="look"),
    path("join/<slug:code>/", invitation_views.join, name="join"),
    path("c/<uuid:campaign_id>/", include(_in_a_campaign)),
]
