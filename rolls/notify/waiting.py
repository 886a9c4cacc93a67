"""What waits for a seat. Home, the API, the tab's title and every channel read it here."""

from django.utils.translation import gettext as _

from campaigns.models import Member, Seat
from campaigns.slices import State
from campaigns.state import state_for
from campaigns.web.pages import link
from characters.sheets.waiting import Waiting, sheets_wait_for
from rolls.combat.waiting import fight_waits_for
from rolls.notify.moves import moves_wait_for
from rolls.notify.state import Reach, reach_slice
from rolls.obstacles.board import board_in
from rolls.story.waiting import news_waits_for, story_waits_for


def waits_for(member: Member) -> list[Waiting]:
    with member.campaign.in_its_words():
        return waits_in(state_for(member), member.seat)


def waits_in(state: State, seat: Seat) -> list[Waiting]:
    """Returns what waits for a seat, most urgent first, and only what that seat may know."""
    return [item for source in SOURCES for item in source(state, seat)]


def _table_waits_for(state: State, seat: Seat) -> list[Waiting]:
    board = board_in(state, seat)
    rolls = [
        Waiting(
            _("Roll %(skill)s for %(name)s") % {"skill": card.skill, "name": card.character},
            link("table:request", seat, card.request_id),
            kind="request",
            key=f"{card.character.id} {card.id} {card.rounds_left}",
            is_public=card.is_public,
        )
        for card in board.calls
        if card.character.player_id == seat.id
    ]
    return rolls + [
        Waiting(
            _("Rule on the tie of %(name)s") % {"name": tie.character},
            link("table:rule", seat, tie.entry_id),
            kind="ruling",
        )
        for tie in board.ties
    ]


def discord_waits_for(state: State, seat: Seat) -> list[Waiting]:
    return failing_discord(state[reach_slice], seat)


def failing_discord(reach: Reach, seat: Seat) -> list[Waiting]:
    if seat.is_gm and reach.is_discord_failing:
        page = link("history:discord", seat)
        return [Waiting(_("Posts to Discord are failing"), page, kind="discord")]
    return []


SOURCES = (
    fight_waits_for,
    story_waits_for,
    _table_waits_for,
    moves_wait_for,
    sheets_wait_for,
    discord_waits_for,
    news_waits_for,
)
