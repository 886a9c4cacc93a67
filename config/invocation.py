"""How to type Quartel's command in this installation, for the pages that name one."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest


def quartel_command(request: HttpRequest) -> dict[str, object]:
    """Gives templates the command, which is worked out only by a page that shows it."""
    return {"quartel_command": _command}


def _command() -> str:
    if from_outside := os.environ.get("QUARTEL_COMMAND"):  # As for a container.
        return from_outside
    if (settings.BASE_DIR / "pyproject.toml").exists():  # A clone, so it is typed in that folder.
        python = Path(sys.executable)
        if python.is_relative_to(settings.BASE_DIR):
            return f"{python.relative_to(settings.BASE_DIR)} manage.py"
        return f"{_as_typed(python)} manage.py"
    return _as_typed(Path(sysconfig.get_path("scripts"), "quartel"))


def _as_typed(program: Path) -> str:
    found = shutil.which(program.name)
    if found and (Path(found).parent == program.parent or _is_a_link_to(Path(found), program)):
        return program.name
    # Anyone may read the sign-in page, and a home folder has its owner's name.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (pathlib fails for a user with no home)
    return str("~" / program.relative_to(home) if program.is_relative_to(home) else program)


def _is_a_link_to(link: Path, program: Path) -> bool:
    """Whether `link` is a symbolic link to the program, as pipx makes."""
    return link.is_symlink() and link.readlink() == program
