import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from campaigns.games.files import MAX_FILE_LENGTH, SHIPPED
from campaigns.lib.refusals import Refusal
from campaigns.web.faults import game_or_refuse
from config.backups.automatic import migrate_safely
from config.checkpoints import start_checkpoints
from config.console import HostCommand
from config.demo.campaign import DEFAULT_ROLLS, Person, make_demo
from config.demo.story import tell_story

MOST_ROLLS = 2_000_000


class Command(HostCommand):
    help = "Adds a demo campaign: a GM, four players, a finished mission and a story in progress."

    def add_arguments(self, parser: ArgumentParser) -> None:
        games = f"{', '.join(SHIPPED)}, or a game's file"
        parser.add_argument("--ruleset", default=SHIPPED[0], help=games)
        parser.add_argument("--rolls", type=int, help="this many in its history, and no story")
        parser.add_argument("--json", action="store_true", help="print only JSON, with tokens")

    def handle(self, ruleset: str, rolls: int | None, **options: Any) -> None:
        if rolls is not None and not 0 <= rolls <= MOST_ROLLS:
            raise CommandError(_("--rolls must be from 0 to %d.") % MOST_ROLLS)
        try:
            game_file = "" if ruleset in SHIPPED else _game_file(ruleset)
            migrate_safely()
            if rolls:
                start_checkpoints()
            demo = make_demo(ruleset, DEFAULT_ROLLS if rolls is None else rolls, game_file)
            if rolls is None:
                tell_story(demo, starts_mission=not options["json"])
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        if options["json"]:
            people = {"gm": _access(demo.gm), "players": list(map(_access, demo.players))}
            self.stdout.write(json.dumps({"campaign": str(demo.campaign.id), **people}))
            return
        self.stdout.write(_("Added “%s”. Sign in with a name and its password:") % demo.campaign)
        for person in (demo.gm, *demo.players):
            role = person.character or _("GM")
            self.stdout.write(f"  {person.user.username:<16}{person.password:<18}{role}")


def _game_file(path: str) -> str:
    try:
        with Path(path).open(encoding="utf-8") as file:
            text = file.read(MAX_FILE_LENGTH + 1)
    except (OSError, ValueError) as error:
        message = _(
            "--ruleset takes %(games)s, or a game's file in UTF-8. %(path)s cannot be read."
        )
        raise CommandError(message % {"games": ", ".join(SHIPPED), "path": path}) from error
    game_or_refuse(text)
    return text


def _access(person: Person) -> dict[str, str]:
    access = {"username": person.user.username, "password": person.password, "token": person.token}
    return access | ({"character": str(person.character.id)} if person.character else {})
