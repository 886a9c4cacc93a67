"""The notebook's routes, with the page to which play adds rolls on its lists."""

from django.urls import path

from campaigns.notebook import urls, views

app_name = urls.app_name

_PAGE = "c/<uuid:campaign_id>/notebook/<uuid:page_id>/"

urlpatterns = [
    path(_PAGE, views.read, {"template": "rolls/story/notebook_page.html"}, "page"),
    *urls.urlpatterns,
]
