"""Brings a GM's export into this installation, whole or not at all.

The whole file is judged first, with the database left free. Then it is written out of sight.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from typing import IO, Any
from uuid import UUID

from django.db import DataError, IntegrityError, models
from django.utils.translation import gettext as _

from campaigns.accounts.models import User
from campaigns.accounts.sessions import holding
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.group.founding import FOUNDINGS
from campaigns.group.seats import require_room_for_a_campaign
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Campaign, Member, Role, Ruleset
from campaigns.web.faults import game_or_refuse
from characters.sheets.colours import give_everyone_a_colour
from characters.sheets.short_names import give_everyone_a_short_name
from rolls.archive import old_scenes
from rolls.archive.coherence import require_coherent
from rolls.archive.entries import entry_from, require_readable, require_whole
from rolls.archive.old_attacks import OldAttacks
from rolls.archive.old_turns import OldTurns
from rolls.archive.reading import HEADER, Json, damaged, header_of, pieces
from rolls.archive.rows import row_from, wrong
from rolls.archive.storing import Spool, require_new, stored_out_of_sight
from rolls.archive.tables import CAMPAIGN, TABLES
from rolls.archive.texts import TEXTS
from rolls.archive.verifying import Verifier
from rolls.combat.models import Combatant
from rolls.history.index.indexing import catch_up
from rolls.history.paging import BATCH
from rolls.log import gate
from rolls.models import Entry
from rolls.story import whereabouts
from rolls.story.unread import start_at_the_end

TRIES = Throttle("exports read for an account", 60, HOUR)


def import_campaign(*, user: User, file: IO[bytes]) -> Member:
    """Imports a campaign. The importer takes the exporting GM's seat, and the others stay empty."""
    TRIES.spend(user.id)
    header = header_of(file)
    if header["view"] != "gm":
        raise Invalid(_("This is a player's export. Only a GM's holds the whole campaign."), "file")
    is_old = header["version"] < 3
    old_rows = [("clocks", old_scenes.take_clock(header["campaign"]))] if is_old else []
    campaign = row_from(CAMPAIGN, header["campaign"], header["version"])
    assert isinstance(campaign, Campaign)
    if bool(campaign.game_file) != (campaign.ruleset == Ruleset.FILE):
        raise wrong("campaign", "game_file")
    require_new(campaign.id)
    if campaign.game_file:
        game_or_refuse(campaign.game_file)
    require_room_for_a_campaign(user)
    FOUNDINGS.spend(user.id)
    try:
        with Spool() as spool:
            _judge(_rows(chain(old_rows, pieces(file)), header, campaign), campaign, spool)
            with stored_out_of_sight(campaign, spool) as show:
                require_coherent(campaign)
                _require_rulings_readable(campaign)
                seat = _exporters_seat(campaign, header)
                if header["version"] == 1:
                    start_at_the_end(campaign.id)
                if is_old:
                    whereabouts.settle(campaign)
                    give_everyone_a_colour(campaign)
                give_everyone_a_short_name(campaign)
                with holding(user):
                    require_room_for_a_campaign(user)
                    show()
                    seat.user = user
                    seat.save(update_fields=["user"])
    except (IntegrityError, DataError):
        require_new(campaign.id)
        message = _("This file's rows contradict each other, or have ids that are taken here.")
        raise Invalid(message, "file") from None
    catch_up(campaign.id)
    return seat


def _rows(
    read: Iterable[tuple[str, Any]], header: Json, campaign: Campaign
) -> Iterator[models.Model]:
    verifier, end, counts = Verifier(header), None, Counter[str]()
    tables = {table.name: table for table in TABLES}
    old_attacks, old_turns = OldAttacks(), OldTurns()
    for key, piece in starmap(old_scenes.as_placement, read):
        counts[key] += 1
        if key == "entries":
            verifier.take(piece)
            entry = entry_from(piece, campaign.id, verifier.count)
            require_whole(entry, piece)
            require_readable(entry)
            yield entry
        elif table := tables.get(key):
            if counts[key] > table.limit:
                message = _("“%(name)s” has too many rows. The limit is %(limit)d.")
                raise TooLarge(message % vars(table), "file")
            if key == TEXTS:
                verifier.texts.take_text(piece)
            if table.model is Combatant and header["version"] < 3 and isinstance(piece, dict):
                old_turns.take(table, piece)
                continue
            row = row_from(table, piece, header["version"])
            if header["version"] == 1:
                old_attacks.take(row, piece)
            yield row
        elif key == "end":
            end = piece
        elif key not in (*HEADER, "zone"):
            raise damaged()
    verifier.finish(end)
    yield from old_attacks.rows()
    yield from old_turns.rows()


def _judge(rows: Iterator[models.Model], campaign: Campaign, spool: Spool) -> None:
    """Checks the rows. Every reference must be to a row of this same file and campaign."""
    held: dict[object, set[UUID]] = defaultdict(set)
    wanted: dict[models.Field[Any, Any], set[UUID]] = defaultdict(set)

    def note(row: models.Model) -> None:
        held[type(row)].add(row.pk)
        for field in row._meta.fields:
            if field.is_relation and (target := getattr(row, field.attname)):
                wanted[field].add(target)

    note(campaign)
    for row in rows:
        note(row)
        spool.add(row)
    names = {table.model: table.name for table in (CAMPAIGN, *TABLES)}
    for field, targets in wanted.items():
        if not targets <= held[field.related_model]:
            raise wrong(names.get(field.model, "entries"), field.name)


def _exporters_seat(campaign: Campaign, header: Json) -> Member:
    for seat in campaign.members.filter(role=Role.GM, left_at=None):
        if str(seat.id) == header["seat"]:
            return seat
    raise wrong("seats", "role")


def _require_rulings_readable(campaign: Campaign) -> None:
    """Checks that each entry can still be read with each of its rulings applied."""
    subjects = campaign.entries.exclude(subject=None).values_list("subject", flat=True)
    ids = iter(set(subjects))
    while entries := list(Entry.objects.filter(id__in=list(islice(ids, BATCH)))):
        rulings = gate.rulings_on(entries)
        for entry in entries:
            for ruling in rulings[entry.id]:
                require_readable(entry, [ruling])
            require_readable(entry, rulings[entry.id])
