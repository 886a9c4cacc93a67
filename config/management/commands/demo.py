import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.backups.automatic import migrate_safely
from config.console import HostCommand
from config.demo.campaign import DEFAULT_ROLLS, Person, make_demo
from config.demo.troupes import TROUPES

MOST_ROLLS = 2_000_000


class Command(HostCommand):
    help = "Adds a demo campaign: a GM, four players, NPCs and a finished mission."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ruleset", choices=list(TROUPES), default="vingador")
        parser.add_argument("--rolls", type=int, default=DEFAULT_ROLLS, help="in its history")
        parser.add_argument("--json", action="store_true", help="print only JSON, with tokens")

    def handle(self, ruleset: str, rolls: int, **options: Any) -> None:
        if not 0 <= rolls <= MOST_ROLLS:
            raise CommandError(_("--rolls must be from 0 to %d.") % MOST_ROLLS)
        migrate_safely()
        demo = make_demo(ruleset, rolls)
        if options["json"]:
            people = {"gm": _access(demo.gm), "players": list(map(_access, demo.players))}
            self.stdout.write(json.dumps({"campaign": str(demo.campaign.id), **people}))
            return
        self.stdout.write(_("Added “%s”. Sign in with a name and its password:") % demo.campaign)
        for person in (demo.gm, *demo.players):
            role = person.character or _("GM")
            self.stdout.write(f"  {person.user.username:<16}{person.password:<18}{role}")


def _access(person: Person) -> dict[str, str]:
    access = {"username": person.user.username, "password": person.password, "token": person.token}
    return access | ({"character": str(person.character.id)} if person.character else {})
