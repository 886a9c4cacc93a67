"""What waits for someone among a campaign's sheets, and the slice of the state that tells it."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, Max, OuterRef, Q, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.models import Seat
from campaigns.slices import State, state_slice
from campaigns.state import campaign_slice
from campaigns.web.pages import link
from characters.models import Character, LedgerEntry, Purchase, SheetEdit, Status
from characters.sheets.ledger import with_banks


@dataclass(frozen=True)
class Waiting:
    text: str
    url: str
    keep_url: str = ""  # for points to spend, which may be kept instead
    kind: str = "sheet"
    key: str = ""  # tells it from others of its kind at that address, earlier ones included
    is_public: bool = False  # the whole table may know that it waits, and read its text

    @property
    def mark(self) -> str:
        """A word that stays the same for as long as this waits, in any language."""
        named = f"{self.kind} {self.url} {self.key}"
        return hashlib.blake2b(named.encode(), digest_size=8).hexdigest()


class SheetState(NamedTuple):
    id: UUID
    player_id: UUID
    name: str
    status: str
    bank: int
    last_gain: int  # the number of the last line of its record that added points
    is_edited: bool
    proposes_a_power: bool
    epitaph: str | None
    kept_up_to: int  # the last line whose points the player chose to keep
    purchases: tuple[tuple[str, int], ...]  # the state and the cost of each open one


@dataclass(frozen=True, eq=False)
class Sheets:
    everyones: tuple[SheetState, ...]  # of the players' characters, oldest first

    def of(self, seat: Seat) -> list[SheetState]:
        return [each for each in self.everyones if each.player_id == seat.id]


@state_slice(
    "characters.Character characters.LedgerEntry characters.Purchase characters.SheetEdit"
    " campaigns.Member"
)
def sheets_slice(campaign_id: UUID) -> Sheets:
    states = [Purchase.State.PROPOSED, Purchase.State.RETURNED]
    purchases = defaultdict(list)
    for each in Purchase.objects.filter(character__campaign=campaign_id, state__in=states):
        purchases[each.character_id].append((each.state, each.cost))
    deaths = LedgerEntry.objects.filter(character=OuterRef("id"), kind=LedgerEntry.Kind.DEATH)
    played = Character.objects.filter(campaign=campaign_id, player__isnull=False)
    annotated = with_banks(played).annotate(
        last_gain=Max("ledger__number", filter=Q(ledger__points__gt=0), default=0),
        is_edited=Exists(SheetEdit.objects.filter(character=OuterRef("id"), waits_for_gm=True)),
        proposes_a_power=Q(status=Status.APPROVED) & ~Q(proposed_powers=[]),
        epitaph=Subquery(deaths.order_by("-number").values("reason")[:1]),
    )
    rows = annotated.values_list(*SheetState._fields[:-2])
    seats = dict(played.order_by().values_list("player", "player__kept_points"))
    return Sheets(
        tuple(
            SheetState._make((*row, seats[row[1]].get(str(row[0]), 0), tuple(purchases[row[0]])))
            for row in rows
        )
    )


def sheets_wait_for(state: State, seat: Seat) -> tuple[Waiting, ...]:
    is_in_mission = bool(state[campaign_slice].mission)
    return state.once(_waiting, state[sheets_slice], seat, is_in_mission) if seat.plays else ()


def _waiting(sheets: Sheets, seat: Seat, is_in_mission: bool) -> tuple[Waiting, ...]:
    waiting = _for_the_gm(seat, sheets.everyones) if seat.is_gm else []
    for sheet in sheets.of(seat):
        if not (is_in_mission and sheet.status == Status.APPROVED):
            waiting += _for_the_player(seat, sheet)
    return tuple(waiting)


def _for_the_gm(seat: Seat, sheets: tuple[SheetState, ...]) -> list[Waiting]:
    waiting = [
        Waiting(
            _("Review the sheet of %(name)s") % _named(sheet),
            link("characters:sheet", seat, sheet.id),
        )
        for sheet in sheets
        if sheet.status == Status.SUBMITTED
    ]
    waiting += [
        Waiting(
            _("See what changed on the sheet of %(name)s") % _named(sheet),
            link("characters:sheet", seat, sheet.id),
            key="edited",
        )
        for sheet in sheets
        if sheet.is_edited
    ]
    waiting += [
        Waiting(
            _("Review a new power of %(name)s") % _named(sheet),
            link("characters:sheet", seat, sheet.id),
            key="power",
        )
        for sheet in sheets
        if sheet.proposes_a_power
    ]
    states = Counter(state for sheet in sheets for state, _cost in sheet.purchases)
    if count := states[Purchase.State.PROPOSED]:
        text = ngettext("Review %(count)d purchase", "Review %(count)d purchases", count)
        debrief = link("debrief:latest", seat)
        waiting.append(Waiting(text % {"count": count}, debrief, kind="purchase"))
    return waiting


def _for_the_player(seat: Seat, sheet: SheetState) -> list[Waiting]:
    names, builder = _named(sheet), link("characters:edit", seat, sheet.id)
    if sheet.status == Status.DRAFT:
        text = _("Finish the sheet of %(name)s") if sheet.name else _("Finish your sheet")
        return [Waiting(text % names, builder, kind="draft")]
    if sheet.status == Status.RETURNED:
        return [Waiting(_("The GM returned the sheet of %(name)s") % names, builder)]
    if sheet.status != Status.APPROVED:
        return []
    costs: Counter[str] = Counter()
    for state, cost in sheet.purchases:
        costs[state] += cost
    debrief, key = link("debrief:latest", seat), str(sheet.id)
    if costs[Purchase.State.RETURNED]:
        text = _("The GM returned a purchase of %(name)s")
        return [Waiting(text % names, debrief, kind="purchase", key=key)]
    count = sheet.bank - costs[Purchase.State.PROPOSED]
    if count <= 0 or sheet.kept_up_to >= sheet.last_gain:
        return []
    text = ngettext(
        "%(name)s has %(count)d point to spend", "%(name)s has %(count)d points to spend", count
    )
    keep = f"{link('keep_points', seat, sheet.id)}?up_to={sheet.last_gain}"
    return [Waiting(text % (names | {"count": count}), debrief, keep, kind="points", key=key)]


def _named(sheet: SheetState) -> dict[str, object]:
    return {"name": sheet.name or _("Unnamed")}
