from django.urls import path

from campaigns.accounts import entrance, views

app_name = "accounts"

urlpatterns = [
    path("sign-in/", entrance.sign_in, name="sign_in"),
    path("sign-out/", entrance.sign_out, name="sign_out"),
    path("sign-up/", entrance.sign_up, name="sign_up"),
    path("set-up/<slug:secret>/", entrance.set_up, name="set_up"),
    path("enter/<slug:secret>/", entrance.enter, name="enter"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change_password"),
    path("account/devices/", views.add_device, name="add_device"),
    path("account/tokens/", views.make_token, name="make_token"),
    path("account/tokens/<uuid:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("account/strangers/", views.admit_strangers, name="admit_strangers"),
    path("account/delete/", views.delete_account, name="delete"),
]
