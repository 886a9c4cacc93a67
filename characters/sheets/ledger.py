"""The point ledger. Once a sheet is approved, its levels and its bank change only through here.

A purchase moves points from the bank to a skill, and only an opening, an award, a correction or
an undoing grants any. Each line keeps the prices of its day, so no change of rules alters a total.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid
from campaigns.missions import latest_mission
from campaigns.models import Member
from characters.models import Character, CharacterSkill, LedgerEntry
from characters.sheets.catalogue import scales_of
from characters.sheets.checking import without_repeats

Kind = LedgerEntry.Kind


def banked(character: Character) -> int:
    if hasattr(character, "bank"):
        return int(character.bank)
    return int(character.ledger.aggregate(bank=Sum("points", default=0))["bank"])


def with_banks(characters: QuerySet[Character]) -> QuerySet[Character]:
    """Lets `banked` answer for each of them without another query."""
    return characters.annotate(bank=Coalesce(Sum("ledger__points"), 0)).order_by("created_at")


def write_entry(by: Member, character: Character, kind: str, **fields: Any) -> LedgerEntry:
    """Adds a line to the ledger, under the latest mission unless it is given another."""
    if "mission" not in fields:
        fields["mission"] = latest_mission(by.campaign)
    if mission := fields["mission"]:
        fields["session"] = mission.sessions.last()
    number = character.ledger.count() + 1
    return character.ledger.create(number=number, kind=kind, by=by, **fields)


def starting_line(
    by: Member, character: Character, number: int, skill: str, level: int
) -> LedgerEntry:
    """Makes the unsaved line of a level that was never bought, so that a skill's lines add up."""
    kind = Kind.CREATION
    return LedgerEntry(
        character=character, number=number, kind=kind, by=by, skill=skill, levels=level, start=level
    )


def points_in_skills(character: Character, sheet: Sheet, lines: Iterable[LedgerEntry]) -> int:
    """Returns what the levels cost when bought or, with no ledger yet, what they cost today."""
    worths = [line.worth for line in lines]
    return sum(worths) if worths else scales_of(character.campaign).spent(sheet.skills)


def take_back_award(by: Member, character: Character, award: LedgerEntry, reason: str = "") -> None:
    if banked(character) < award.points:
        raise Invalid(_("These points are already spent. Undo the purchases first."))
    write_entry(by, character, Kind.UNDO, undoes=award, points=-award.points, reason=reason)


def change_level(
    by: Member,
    character: Character,
    kind: str,
    *,
    skill: str,
    levels: int,
    specialties: Sequence[str] = (),
    **fields: Any,
) -> CharacterSkill:
    """Writes the entry, and brings the sheet into line with it.

    What the player wrote for a level is kept when the level goes, and returns with it. New
    `specialties` come before those.
    """
    start = scales_of(by.campaign)[skill].start
    row, is_new = character.skills.get_or_create(key=skill, defaults={"level": start})
    if is_new and start:
        starting_line(by, character, character.ledger.count() + 1, skill, start).save()
    entry = write_entry(by, character, kind, skill=skill, levels=levels, **fields)
    row.level += levels
    named = without_repeats([*row.specialties, *specialties, *row.spare_specialties])
    slots = max(row.level, 0)
    row.specialties, row.spare_specialties = named[:slots], named[slots:]
    if row.level != start and not row.justification and not row.citation:
        row.justification = entry.reason
    elif row.level == start and _is_justified_by_a_mistake(row):
        row.justification = ""
    row.save()
    Character.objects.filter(id=character.id).update(revision=F("revision") + 1)
    return row


def _is_justified_by_a_mistake(row: CharacterSkill) -> bool:
    """Whether its justification only repeats a correction's reason, or an undone purchase's."""
    lines = row.character.ledger.filter(skill=row.key, reason=row.justification)
    return lines.filter(Q(kind=Kind.CORRECTION) | Q(undone_by__isnull=False)).exists()
