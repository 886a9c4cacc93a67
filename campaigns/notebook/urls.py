from django.urls import include, path

from campaigns.notebook import views

app_name = "notebook"

_in_the_notebook = [
    path("", views.contents, name="list"),
    path("new/", views.add, name="add"),
    path("<uuid:page_id>/", views.read, name="page"),
    path("<uuid:page_id>/edit/", views.edit, name="edit"),
    path("<uuid:page_id>/show/", views.show, name="show"),
    path("<uuid:page_id>/remove/", views.remove, name="remove"),
    path("<uuid:page_id>/erase/", views.erase, name="erase"),
]

urlpatterns = [path("c/<uuid:campaign_id>/notebook/", include(_in_the_notebook))]
