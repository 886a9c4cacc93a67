"""The panels of obstacles and requests, and of all else that waits."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple
from uuid import UUID

from campaigns.live.panels import Panel, panel
from characters.sheets.waiting import Waiting, sheets_wait_for
from rolls.log.state import scenes_slice
from rolls.notify.moves import move_waiting_in
from rolls.notify.preferences import subject_of
from rolls.notify.state import away_slice, reach_slice
from rolls.notify.waiting import discord_waits_for, waits_in
from rolls.obstacles.board import Board, CallCard, ObstacleCard, Odds, Row
from rolls.story.storyline import call_progress
from rolls.table.panels.outlook import SHOWN, Listed, Outlook, Place


class Try(NamedTuple):
    """An attempt that a player may make without being asked."""

    obstacle_id: UUID
    name: str
    brief: str
    row: Row
    chance: Fraction | None


def waiting(look: Outlook) -> Panel:
    """Lists what waits for the GM, and whom the GM waits for."""
    state, seat = look.state, look.seat
    return panel(
        "waiting",
        errands=(
            *_moves_elsewhere(look),
            *sheets_wait_for(state, seat),
            *discord_waits_for(state, seat),
        ),
        ties=look.board.ties,
        requests=look.place.listed("requests", look.board.calls),
        silences=look.place.listed("calls", call_progress(state, seat)),
        reachable=nudgeable(look),
        away=tuple(state[away_slice].items()),
    )


def _moves_elsewhere(look: Outlook) -> Iterator[Waiting]:
    """Yields the moves that wait in other scenes. The current scene has a panel of its own."""
    for scene in (None, *look.story.open):
        if scene != look.here and (
            move := move_waiting_in(look.state, look.seat, scene.id if scene else None)
        ):
            yield move


def nudgeable(look: Outlook) -> frozenset[UUID]:
    """Returns the seats that a GM can call by a notification."""
    return look.state[reach_slice].seats.difference([look.seat.id], look.state[away_slice])


def waiting_marks(look: Outlook) -> Panel:
    waits = waits_in(look.state, look.seat)
    return panel("marks", waits=tuple((each.mark, subject_of(each.kind)) for each in waits))


def obstacle_cards(look: Outlook) -> Listed[ObstacleCard]:
    off_stage = look.state[scenes_slice].off_stage if look.seat.is_gm else frozenset()
    return look.state.once(_cards, look.board, off_stage, look.place)


def _cards(board: Board, off_stage: frozenset[UUID], place: Place) -> Listed[ObstacleCard]:
    ids = place.listed("obstacles", [each for each in board.obstacle_ids if each not in off_stage])
    return Listed(ids.name, tuple(map(board.card, ids.items)), ids.left_out, ids.whole_at)


def gms_obstacles(look: Outlook) -> Panel:
    cards = obstacle_cards(look)
    return panel("gm_obstacles", cards=cards, best=look.state.once(_best, look.board, cards.items))


def _best(board: Board, cards: tuple[ObstacleCard, ...]) -> tuple[Fraction | None, ...]:
    return tuple(map(board.best_chance, cards))


def players_obstacles(look: Outlook) -> Panel:
    cards = obstacle_cards(look)
    told = (card._replace(rows=tuple(filter(_says_something, card.rows))) for card in cards.items)
    return panel("obstacles", cards=cards._replace(items=tuple(told)))


def _says_something(row: Row) -> bool:
    return bool(row.progress.attempts or row.is_asked or row.why_not)


def asked(look: Outlook) -> Panel:
    """Offers a player the rolls asked of them, then those they may try.

    The first is the big button.
    """
    calls, tries = look.state.once(_rolls_on_offer, look.board, obstacle_cards(look).items)
    return panel(
        "asked",
        calls=calls,
        tries=tries,
        round=look.battle.clock.round if tries else None,
        has_one_character=len(look.board.own) == 1,
        enters_dice=look.campaign.players_enter_dice,
        awaits_other_side=look.board.is_waiting_for_the_other_side,
    )


def _rolls_on_offer(
    board: Board, cards: tuple[ObstacleCard, ...]
) -> tuple[tuple[tuple[CallCard, Odds | None], ...], tuple[Try, ...]]:
    open_to_me = [(card, row) for card in cards for row in card.rows if row.can_try]
    open_to_me.sort(key=lambda pair: not pair[1].progress.attempts)  # A retry comes first.
    tries = tuple(
        Try(card.id, card.name, card.brief, row, board.chance_at(card.id, row.character))
        for card, row in open_to_me[:SHOWN]
    )
    return tuple((card, board.odds_of(card)) for card in board.calls), tries
