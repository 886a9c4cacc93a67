"""Short ways to look at the state as one seat."""

from campaigns.slices import state_of
from campaigns.state import state_for
from characters.sheets.waiting import sheets_wait_for
from rolls.combat.open_attacks import open_attacks
from rolls.notify.waiting import discord_waits_for
from rolls.obstacles.board import board_of
from rolls.story import reading, storyline


def obstacle_cards(member):
    """The revealed first, and then the oldest."""
    board = board_of(member)
    cards = map(board.card, reversed(board.obstacle_ids))
    return sorted(cards, key=lambda card: card.is_prepared)


def attacks_of(member):
    return open_attacks(state_of(member.campaign_id), member.seat)


def open_hits(gm):
    """The attacks whose damage is still to come, latest first."""
    return [each for each in reversed(attacks_of(gm)) if each.first_hit]


def waiting_for(member):
    return list(sheets_wait_for(state_for(member), member.seat))


def failing_hook(member):
    return discord_waits_for(state_for(member), member.seat)


def total_unread(member):
    return storyline.total_of(storyline.unread_of(member))


def open_story(member, scene_id=None):
    return reading.open_story(member, scene_id, storyline.unread_of(member))


def calls_on(member):
    return storyline.calls_on(state_for(member), member.seat)


def call_progress(member):
    return storyline.call_progress(state_for(member), member.seat)
