"""The trace that editing an approved sheet leaves, and telling the GM of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Conflict
from campaigns.lib.text import fold
from campaigns.models import Campaign, Member
from characters.models import Character, SheetEdit
from characters.sheets.catalogue import recorded_skill_names
from characters.sheets.profile import profile_of
from characters.sheets.roster import own_sheet
from characters.sheets.vitality import figure_for

# The builder saves as one types. Saves closer together than this are one edit.
TYPING_PAUSE = timedelta(minutes=2)
EDITS_SHOWN = 100
_LONGEST_KEY = 40  # the length of the column `SheetEdit.skill`

Part = SheetEdit.Part
_BY_SKILL = (Part.SPECIALTIES, Part.JUSTIFICATIONS, Part.CITATIONS)


def record_edits(by: Member, character: Character, old: Sheet, new: Sheet) -> None:
    before, after = _texts(by.campaign, old), _texts(by.campaign, new)
    for place in sorted(before.keys() | after.keys()):
        if before.get(place, "") != after.get(place, ""):
            _record(by, character, *place, before.get(place, ""), after.get(place, ""))


def _texts(campaign: Campaign, sheet: Sheet) -> dict[tuple[str, str], str]:
    """Returns the sheet's texts, by part and by skill, choice or field."""
    profile = profile_of(campaign, figure_for(campaign, sheet), sheet.fields)
    texts: dict[tuple[str, str], str] = {
        **{(Part.CHOICES, each.name[:_LONGEST_KEY]): each.terms for each in profile.choices},
        **{(Part.FIELDS, each.name[:_LONGEST_KEY]): each.text for each in profile.fields},
        (Part.POWERS, ""): "\n".join(each.name for each in profile.powers),
    }
    for part in set(Part) - {Part.CHOICES, Part.FIELDS, Part.POWERS}:
        value = getattr(sheet, part)
        if part in _BY_SKILL:
            for key, said in value.items():
                texts[part, key] = "\n".join(said) if part == Part.SPECIALTIES else said
        elif value is not None:
            texts[part, ""] = str(value)
    return texts


def _record(by: Member, character: Character, part: str, skill: str, old: str, new: str) -> None:
    edit = character.edits.filter(part=part, skill=skill).last()
    if not edit or not _is_being_typed(edit, by, old):
        number = character.edits.aggregate(last=Max("number", default=0))["last"] + 1
        edit = SheetEdit(
            character=character, number=number, by=by, part=part, skill=skill, before=old
        )
    if edit.before == new:
        edit.delete()
        return
    edit.after, edit.at = new, timezone.now()
    edit.waits_for_gm = not by.is_gm and not _is_free(edit)
    edit.save()


def _is_being_typed(edit: SheetEdit, by: Member, old: str) -> bool:
    is_recent = abs(timezone.now() - edit.at) < TYPING_PAUSE
    return is_recent and edit.by_id == by.id and edit.after == old and not edit.seen


def _is_free(edit: SheetEdit) -> bool:
    """Whether the GM need not hear of an edit: it fills a blank, or changes the equipment."""
    if edit.part == Part.SPECIALTIES:
        before, after = (set(map(fold, text.splitlines())) for text in (edit.before, edit.after))
        return before <= after
    return edit.part == Part.EQUIPMENT or not (edit.before or edit.part == Part.CHOICES)


@action
def mark_seen(*, by: Member, character_id: UUID, revision: int) -> None:
    require_gm(by)
    character = own_sheet(by, character_id)
    if revision != character.revision:
        raise Conflict(_("This sheet changed while you were reading. Read it again."))
    character.edits.filter(waits_for_gm=True).update(waits_for_gm=False, seen=True)


@dataclass(frozen=True)
class EditLine:
    edit: SheetEdit
    skill: str


def edit_lines(campaign: Campaign, edits: Iterable[SheetEdit]) -> list[EditLine]:
    names = recorded_skill_names(campaign)
    return [EditLine(edit, names.get(edit.skill, edit.skill)) for edit in edits]


def latest_edits(character: Character, *, only_waiting: bool = False) -> list[EditLine]:
    edits = character.edits.filter(waits_for_gm=True) if only_waiting else character.edits.all()
    return edit_lines(character.campaign, edits.select_related("by").reverse()[:EDITS_SHOWN])
