"""Rolls that nobody asked for: a player's own, or the GM's for anyone."""

from collections.abc import Sequence
from itertools import chain, repeat
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib.refusals import Forbidden, Invalid
from campaigns.models import Member
from rolls import log
from rolls.checks import recording, throwing
from rolls.checks.terms import (
    Matchup,
    Terms,
    checked,
    in_play,
    matchup_now,
    own_in_play,
    somewhere_else,
)
from rolls.checks.throwing import Entered, Hand
from rolls.log.places import beside
from rolls.models import Entry, Visibility

MAX_THROWS = 20
SIDES = AGENT, REACTOR = ("agent", "reactor")


@action
def roll(
    *,
    by: Member,
    character_id: UUID | None,
    terms: Terms,
    note: str = "",
    dice: Entered | None = None,
) -> Entry:
    require_player(by)
    agent = own_in_play(by, character_id)
    terms = checked(by, terms)
    if terms.reactor_id and not by.is_gm:
        reactor = in_play(by, terms.reactor_id, "reactor")
        if reactor.is_npc and reactor.face.apart_in != agent.face.apart_in:
            raise somewhere_else(reactor.name, "reactor")
    match = matchup_now(by.campaign_id, terms, agent.id)
    note = log.clean_note(note)
    hands = hands_for(by, match, dice)
    on_a_tie = {} if terms.marginal is None else {"tie_passes": terms.marginal}
    with beside(by, [agent.id, terms.reactor_id]):
        draft, _verdict = recording.decide(
            match, hands, note=note, self_set=not by.is_gm, **on_a_tie
        )
        return log.append(by, draft)


def hands_for(
    by: Member, match: Matchup, dice: Entered | None, sides: Sequence[str] | None = None
) -> list[Hand | None]:
    """Returns one person's hands: the agent's, the reactor's, then any for throws after a tie.

    Someone who rolls only some `sides` leaves the other's hand None. Their physical dice go to
    those sides, and then to a difficulty's.
    """
    entered = list(dice or ())
    if dice is not None:
        check_entered(by, match, entered)
    if sides is None:
        places = list(range(max(2, len(entered))))
    elif len(entered) > len(sides) + (match.reactor is None):
        raise Forbidden(_("Enter only your own dice: the server rolls the other side."), "dice")
    else:
        places = [SIDES.index(side) for side in sides] + [1] * (len(entered) > len(sides))
    hands: list[Hand | None] = [None] * max(2, len(places))
    for place, faces in zip(places, chain(entered, repeat(None)), strict=False):
        side = (match.agent, match.reactor)[place % 2]
        is_absent = bool(side and side.character.player_id not in (None, by.id))
        hands[place] = recording.hand_of(match, place % 2, faces, by_gm=is_absent)
    return hands


def check_entered(by: Member, match: Matchup, entered: Entered) -> None:
    throwing.require_physical_dice_allowed(by)
    rule = match.rule
    sides = 1 + rule.formulas[1].has_dice
    rethrows = sides == 2 and rule.may_throw_again
    if not 1 <= len(entered) <= (MAX_THROWS if rethrows else sides):
        raise Invalid(_("Physical dice: give one list of faces for each side that rolls."), "dice")
    if by.is_gm:
        return
    refuse_seen_blind_dice(by, match.visibility)
    if len(entered) == 1:
        return
    # Choosing both sides' dice would find a concealed level in a few tries.
    if match.concealed:
        raise Forbidden(_("Enter only your own dice: the server rolls the concealed side."), "dice")
    if match.reactor and match.reactor.character.player_id not in (None, by.id):
        raise Forbidden(_("Enter only your own dice: the server rolls the other side."), "dice")


def refuse_seen_blind_dice(by: Member, visibility: str) -> None:
    if visibility == Visibility.BLIND and not by.is_gm:
        raise Invalid(_("A blind roll cannot use dice that you have seen."), "dice")
