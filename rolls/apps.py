from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class RollsConfig(AppConfig):
    name = "rolls"

    def ready(self) -> None:
        autodiscover_modules("stories")
