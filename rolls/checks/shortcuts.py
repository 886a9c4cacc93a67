"""Free rolls that come back with a tap: a seat's recent ones, and those kept on a sheet."""

from dataclasses import dataclass
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.games.formulas.faults import MAX_LENGTH
from campaigns.lib.refusals import Forbidden
from campaigns.models import Member
from characters.models import Character
from characters.sheets.kept_rolls import with_kept_roll
from characters.sheets.roster import characters_known_to
from rolls.checks.free import FREE, read_free_roll
from rolls.checks.kinds.free import FreeRoll
from rolls.log import gate
from rolls.models import Entry, Visibility

RECENT_SHOWN = 4
_LOOKED_BACK = 200  # how many of the seat's latest entries are searched


@dataclass(frozen=True)
class Shortcut:
    dice: str
    name: str = ""
    character_id: str = ""
    character_name: str = ""
    visibility: str = ""

    @property
    def audience(self) -> str:
        """The name of those who see the roll, or "" if everyone does."""
        is_public = self.visibility in ("", Visibility.PUBLIC)
        return "" if is_public else str(Visibility(self.visibility).label)

    @property
    def expression(self) -> str:
        """The dice, with the roll's name as their label if it fits."""
        labelled = f"{self.dice} # {self.name}"
        return labelled if self.name and len(labelled) <= MAX_LENGTH else self.dice


def named_rolls(character: Character) -> list[Shortcut]:
    return [
        Shortcut(roll["dice"], roll["name"], str(character.id), character.name)
        for roll in character.named_rolls
    ]


def recent_rolls(member: Member, rollers: list[Character]) -> list[Shortcut]:
    """Returns the seat's recent free rolls, newest first, each with the visibility that it had."""
    latest = Entry.objects.filter(by=member).order_by("-at").values("id")[:_LOOKED_BACK]
    entries = Entry.objects.filter(id__in=latest, kind=FREE).order_by("-position")
    found: dict[Shortcut, None] = {}
    in_play = {"", *(str(character.id) for character in rollers)}
    for entry in entries[: 10 * RECENT_SHOWN]:
        seen = gate.seen_by(member.viewer, entry)
        if seen and isinstance(roll := seen.content, FreeRoll) and roll.expression:
            side = roll.sides[0]
            who = (side.character, side.shown_name) if side.character else ("", "")
            found[Shortcut(roll.expression, roll.label, *who, entry.visibility)] = None
    return [roll for roll in found if roll.character_id in in_play][:RECENT_SHOWN]


@action
def keep_roll(*, by: Member, character_id: UUID, name: str, expression: str) -> None:
    """Saves a named roll on a sheet, in place of any that has the same name."""
    character = _sheet_of(by, character_id)
    formula = read_free_roll(expression, by.campaign)
    character.named_rolls = with_kept_roll(character.named_rolls, name, formula)
    character.save(update_fields=["named_rolls"])


@action
def forget_roll(*, by: Member, character_id: UUID, name: str) -> None:
    character = _sheet_of(by, character_id)
    character.named_rolls = [roll for roll in character.named_rolls if roll["name"] != name]
    character.save(update_fields=["named_rolls"])


def _sheet_of(by: Member, character_id: UUID) -> Character:
    require_player(by)
    character = get_object_or_404(characters_known_to(by), id=character_id)
    if not by.is_gm and character.player_id != by.id:
        raise Forbidden(_("Only its player and the GM keep rolls on a sheet."))
    return character
