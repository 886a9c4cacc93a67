import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management import CommandError
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Refusal
from campaigns.models import Viewer
from config.console import HostCommand
from rolls.archive.entries import entry_from, require_told
from rolls.archive.reading import Json
from rolls.archive.verifying import TABLE, text_written_in, verify
from rolls.display.markup import PLAIN
from rolls.history.forum import quote_entry
from rolls.log import chain, gate
from rolls.models import KINDS_WITH_TEXT, Version


class Command(HostCommand):
    help = "Checks the log in a campaign export. It needs no server and no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a GM's export, or a player's")
        parser.add_argument(
            "--fingerprint",
            action="append",
            default=[],
            help="from an old post: it must be in this log; may be repeated",
        )

    def handle(self, file: Path, fingerprint: list[str], **options: Any) -> None:
        sought = [_clean(each) for each in fingerprint]
        try:
            with file.open("rb") as export:
                verifier, found = verify(export, sought)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        for each in sought:
            if each not in found:
                message = _(
                    "No entry has the fingerprint %s. The log was rewritten since, or this "
                    "export is older than the post, or is of another campaign."
                )
                raise CommandError(message % each)
        say = self.stdout.write
        say(_("The log is intact. Entries in the file: %d.") % verifier.count)
        for name, end in verifier.chains().items():
            label = _("The table's chain") if name == TABLE else _("The GM's chain")
            say(_("%(chain)s: length %(length)d, head %(head)s") % (end | {"chain": label}))
        for each, entry in found.items():
            message = _(
                "Fingerprint %(fingerprint)s is entry %(link)d of its chain (%(id)s). "
                "Nothing in that chain was edited, removed or reordered up to it."
            )
            say("")
            say(message % {"fingerprint": each, "link": entry["link"], "id": ascii(entry["id"])})
            say(_in_words(entry, file))
            for ruling in verifier.rulings.get(each, ()):
                say("")
                say(_("Later, in an entry that this fingerprint does not cover:"))
                say(_in_words(ruling, file))


def _clean(fingerprint: str) -> str:
    fingerprint = fingerprint.strip().lower()
    if not re.fullmatch(f"[0-9a-f]{{{chain.FINGERPRINT_LENGTH}}}", fingerprint):
        message = _("A fingerprint is %d characters, each a digit or a letter from a to f.")
        raise CommandError(message % chain.FINGERPRINT_LENGTH)
    return fingerprint


def _in_words(written: Json, file: Path) -> str:
    """Describes an exported entry as a forum post would, so that the two can be compared."""
    try:
        entry = entry_from(written, uuid4(), 0)
        if entry.kind in KINDS_WITH_TEXT:
            with file.open("rb") as export:
                text = text_written_in(export, written["id"])
            entry.versions = (Version(entry.at, text),) if text else ()
        seen = gate.seen_by(Viewer(is_gm=not entry.known), entry)
        assert seen
        require_told(seen)
    except Refusal as refusal:
        return str(refusal)
    return f"{written['local_time']}\n{quote_entry(seen, PLAIN, '').body}"
