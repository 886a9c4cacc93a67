from django.urls import path

from characters.transfer import views

app_name = "transfer"

SHEETS = "c/<uuid:campaign_id>/sheets/"

urlpatterns = [
    path(SHEETS + "import/", views.preview, name="import"),
    path(SHEETS + "import/confirm/", views.confirm, name="confirm"),
    path(SHEETS + "blank/", views.blank_sheet, name="blank"),
    path(SHEETS + "<uuid:character_id>/print/", views.print_sheet, name="print"),
    path(SHEETS + "<uuid:character_id>/export/", views.export, name="export"),
]
