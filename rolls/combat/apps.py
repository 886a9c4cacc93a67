from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class CombatConfig(AppConfig):
    name = "rolls.combat"

    def ready(self) -> None:
        autodiscover_modules("receivers")
