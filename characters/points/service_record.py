"""Reading the ledger: its lines in words, and the sheet as it stood after a mission."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate

from django.db.models import Q, QuerySet

from campaigns.games.scales import Scales
from campaigns.games.sheets import Sheet
from campaigns.missions import started_missions
from campaigns.models import Campaign, GameSession, Mission
from characters.models import Character, LedgerEntry
from characters.points.corrections import UNDOABLE
from characters.sheets.catalogue import recorded_skill_names


@dataclass(frozen=True)
class RecordLine:
    entry: LedgerEntry
    skill: str
    level: int
    bank: int
    is_undone: bool

    @property
    def level_before(self) -> int | None:
        """The level before this line, or None where an earlier release did not note the start."""
        is_first = self.entry.kind == LedgerEntry.Kind.CREATION
        return self.entry.start if is_first else self.level - self.entry.levels

    @property
    def can_be_undone(self) -> bool:
        return self.entry.kind in UNDOABLE and not self.is_undone


def entries_of(character: Character, until: Mission | None = None) -> list[LedgerEntry]:
    """Returns a character's ledger: all of it, or up to the mission `until` and its debrief."""
    entries = character.ledger.select_related("mission", "by", "undoes", "purchase__teacher")
    if until:
        entries = entries.exclude(mission__in=until.later_missions())
    return list(entries)


def missions_lived_through(character: Character) -> QuerySet[Mission]:
    """Returns the closed missions since a character's approval, and the one joined on arriving."""
    closed = started_missions(character.campaign).exclude(closed_at=None)
    if not (opening := character.ledger.first()):
        return closed.none()
    if not opening.mission:
        return closed
    joined = character.participations.values("mission")
    return closed.filter(Q(id__in=opening.mission.later_missions()) | Q(id__in=joined))


def written_in(session: GameSession) -> Q:
    """Finds the lines written from this session's opening until the next one's."""
    # Release 0.1.0 named no session on a line, so there the clock must do.
    by_clock = Q(session=None, at__gte=session.opened_at)
    if later := session.mission.sessions.filter(number__gt=session.number).first():
        by_clock &= Q(at__lt=later.opened_at)
    return Q(session=session) | by_clock


def record_lines(campaign: Campaign, entries: list[LedgerEntry]) -> list[RecordLine]:
    names, undone = recorded_skill_names(campaign), {entry.undoes_id for entry in entries}
    levels: Counter[str] = Counter()
    lines = []
    for entry, bank in zip(entries, accumulate(each.points for each in entries), strict=True):
        levels[entry.skill] += entry.levels
        skill = names.get(entry.skill, entry.skill)
        if entry.start != entry.levels:  # A level that stayed at its start is no event.
            lines.append(RecordLine(entry, skill, levels[entry.skill], bank, entry.id in undone))
    return lines


def sheet_from(entries: list[LedgerEntry], today: Sheet, scales: Scales) -> Sheet:
    """Returns the sheet with the levels and the bank that these entries add up to."""
    levels: Counter[str] = Counter()
    for entry in entries:
        levels[entry.skill] += entry.levels
    return replace(
        today,
        skills=scales.raised({key: level for key, level in levels.items() if key}),
        specialties={key: named[: levels[key]] for key, named in today.specialties.items()},
        unspent=sum(entry.points for entry in entries),
    )
