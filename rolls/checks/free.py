"""Free rolls, in dice notation."""

from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.games.formulas import Formula
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from rolls import log
from rolls.checks import throwing
from rolls.checks.kinds.free import FreeRoll
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.rolling import refuse_seen_blind_dice
from rolls.checks.terms import check_visibility, own_character
from rolls.checks.throwing import Entered
from rolls.checks.typed_dice import read_formula, roll_formula
from rolls.log import NewEntry
from rolls.log.places import beside
from rolls.models import Entry, Visibility

FREE = FreeRoll.key


@action
def roll_free(
    *,
    by: Member,
    expression: str,
    character_id: UUID | None = None,
    visibility: str = "",
    note: str = "",
    dice: Entered | None = None,
) -> Entry:
    require_player(by)
    check_visibility(by, visibility)
    parsed = read_free_roll(expression, by.campaign)
    roller = roller_of(by, parsed, character_id)
    if dice is not None:
        throwing.require_physical_dice_allowed(by)
        refuse_seen_blind_dice(by, visibility)
    with beside(by, [roller.id] if roller else []):
        return _roll(by, parsed, roller, visibility, note, dice)


def _roll(
    by: Member,
    parsed: Formula,
    roller: Character | None,
    visibility: str,
    note: str,
    dice: Entered | None,
) -> Entry:
    if roller:
        side = SideFacts.of(roller, skill=None, critical=None)
    else:
        side = SideFacts(character=None, name=by.name, skill=None, critical=None)
    roll = FreeRoll(
        expression=str(parsed),
        label=parsed.label,
        note=log.clean_note(note),
        physical=dice is not None,
        self_set=False,
        sides=roll_formula(parsed, side, roller, dice),
    )
    hides = roller and roller.hidden
    visibility = visibility or (Visibility.SECRET if hides else Visibility.PUBLIC)
    player = roller.player_id if roller else by.id
    return log.append(by, NewEntry.of(roll, visibility, players=(player,)))


def read_free_roll(expression: str, campaign: Campaign) -> Formula:
    formula = read_formula(expression, campaign)
    if not formula.has_dice:
        raise Invalid(_("There are no dice in this. Try something like 2d6+3."), "expression")
    return formula


def roller_of(by: Member, formula: Formula, character_id: UUID | None) -> Character | None:
    if formula.names and not character_id:
        character_id = _only_character(by)
    return own_character(by, character_id) if character_id else None


def _only_character(by: Member) -> UUID | None:
    """Returns the id of the player's character, if they have exactly one in play."""
    playing = by.characters.filter(status=Status.APPROVED).values_list("id", flat=True)[:2]
    return playing[0] if len(playing) == 1 else None
