from django.apps import AppConfig


class ObstaclesConfig(AppConfig):
    name = "rolls.obstacles"
    label = "table"  # Stored databases and backups name this app's tables by this label.
