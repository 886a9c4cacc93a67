"""The language of whoever typed the command. It is needed before Django has its settings."""

import gettext
import locale
import os
from pathlib import Path

CATALOGUES = Path(__file__).resolve().with_name("locale")


def terminal_language() -> str:
    named = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    name = next(named, None) or locale.setlocale(locale.LC_CTYPE)
    return "pt-br" if name.lower().startswith(("pt", "portuguese")) else "en"


def translate(message: str) -> str:
    """Translates a message for the terminal. Import it as `_`, so that its messages are found."""
    if terminal_language() == "en":
        return message
    return gettext.translation("django", CATALOGUES, ["pt_BR"]).gettext(message)
