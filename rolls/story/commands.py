"""The commands that people bring from other tools, typed at the start of a post."""

import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.lib.markdown import bracketed_in
from campaigns.lib.refusals import Invalid

# A word between two slashes, as in "/sighs/", is no command. Pasted text may begin with
# characters that do not show, and some keyboards type a wide slash.
_COMMAND = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*[/\uff0f](?P<name>[^\W\d_]+)(?![^\W\d_]|/)")
_ROLLS = ("r", "roll", "rolar")
_WHISPERS = ("w", "whisper", "sussurrar")
_THE_GM = re.compile(r"\s+(?:gm|dm|mestre)[:,]?(?:\s+|$)", re.IGNORECASE)


class Obeyed(NamedTuple):
    text: str
    is_for_the_gm: bool


def obeyed(text: str) -> Obeyed:
    """Turns `/r 2d6` into `[[2d6]]`, takes `/w gm` off, and refuses any other command."""
    rolls, is_for_the_gm = [], False
    while command := _COMMAND.match(text):
        name, rest = command["name"].lower(), text[command.end() :]
        if name in _ROLLS:
            expression, _line_break, text = rest.partition("\n")
            rolls.append(_in_brackets(expression.strip()))
        elif name not in _WHISPERS:
            message = _("“%(command)s” is no command here. To post this, remove the slash.")
            raise Invalid(message % {"command": f"/{command['name']}"[:20]}, "text")
        elif reader := _THE_GM.match(rest):
            text, is_for_the_gm = rest[reader.end() :], True
        else:
            message = _("Type “/w gm” to whisper to the GM. For others, choose who reads it.")
            raise Invalid(message, "text")
        text = text.lstrip()
    return Obeyed("\n".join([*rolls, text]).strip(), is_for_the_gm)


def starts_with_a_command(text: str) -> bool:
    return bool(_COMMAND.match(text))


def refuse_in_an_edit(text: str) -> None:
    if starts_with_a_command(text):
        raise Invalid(_("An edit cannot obey a command. Remove it, or write a new post."), "text")


def _in_brackets(expression: str) -> str:
    if bracketed_in(roll := f"[[{expression}]]") != [expression]:
        raise Invalid(_("Type the dice after the command, as in “/r 2d6+1”."), "text")
    return roll
