from django.urls import path

from config.server import restore_views, views

app_name = "server"

urlpatterns = [
    path("server/", views.page, name="page"),
    path("server/backup/", views.backup, name="backup"),
    path("server/backup/file/", views.backup_file, name="backup_file"),
    path("set-up/<slug:secret>/restore/", restore_views.restore, name="restore"),
]
