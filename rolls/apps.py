from importlib import import_module
from pathlib import Path

from django.apps import AppConfig


class RollsConfig(AppConfig):
    name = "rolls"

    def ready(self) -> None:
        """Importing a kind of entry registers it, and so does importing a slice of the state."""
        for file in sorted(Path(self.path).glob("*/kinds/[!_]*.py")):
            import_module(f"rolls.{file.parent.parent.name}.kinds.{file.stem}")
        import_module("rolls.table.panels")
