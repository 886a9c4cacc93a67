"""Whose turn it is.

The table's turn never rests on a hidden NPC. It goes straight to the next in the open, and the
hidden ones that it passed are due: the GM plays them first, with no pause for players to notice.
"""

from collections.abc import Sequence

from campaigns.models import Campaign
from characters.models import Status
from rolls.combat.models import Combatant, vitals_of

Turn = Combatant.Turn


def order_of(campaign: Campaign) -> list[Combatant]:
    combatants = Combatant.objects.filter(character__campaign=campaign)
    joined = combatants.select_related("character__vitals", "character__campaign")
    return list(joined.prefetch_related("character__skills"))


def can_act(combatant: Combatant) -> bool:
    character = combatant.character
    return character.status == Status.APPROVED and not vitals_of(character).is_down


def current_of(order: Sequence[Combatant]) -> Combatant | None:
    """Those who are due go first, in the order in which the table's turn passed them."""
    now = next((n for n, each in enumerate(order) if each.turn == Turn.NOW), None)
    since = order if now is None else [*order[now + 1 :], *order[: now + 1]]
    return next((each for each in since if each.turn == Turn.NOW or _is_due(each)), None)


def _is_due(combatant: Combatant) -> bool:
    return combatant.turn == Turn.DUE and can_act(combatant)


def pass_along(following: Sequence[Combatant]) -> bool:
    """Gives the turn to the first in the open who can act, and tells whether there was one."""
    for combatant in filter(can_act, following):
        combatant.turn = Turn.DUE if combatant.character.hidden else Turn.NOW
        if combatant.turn == Turn.NOW:
            return True
    return False


def start_from_the_top(order: Sequence[Combatant]) -> None:
    for combatant in order:
        combatant.turn = Turn.WAITING
    pass_along(order)


def save_order(order: Sequence[Combatant]) -> None:
    for place, combatant in enumerate(order):
        combatant.place = place
    Combatant.objects.bulk_update(order, ["place", "turn"])
