from importlib import import_module
from pathlib import Path

from django.apps import AppConfig


class RollsConfig(AppConfig):
    name = "rolls"

    def ready(self) -> None:
        """Imports the kinds of entry and the slices of the state, which registers them."""
        for file in sorted(Path(self.path).glob("*/kinds/[!_]*.py")):
            import_module(f"rolls.{file.parent.parent.name}.kinds.{file.stem}")
        import_module("rolls.table.panels")
