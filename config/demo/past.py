"""The demo's finished mission: real dice and the real chain, written in bulk so as to be quick."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import count, islice
from uuid import uuid4

from django.utils import timezone

from campaigns.actions import locked
from campaigns.game_sessions import open_session
from campaigns.models import GameSession, Member, Mission
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks import recording
from rolls.checks.terms import Terms, matchup
from rolls.history.index.indexing import catch_up
from rolls.log import NewEntry
from rolls.log.clocks import clock_at, set_round
from rolls.models import Entry

BETWEEN_ROLLS = timedelta(minutes=2)
# Each batch is a transaction, so a server on the same SQLite file is never kept waiting long.
BATCH = 1000


def play_past_mission(gm: Member, scenes: list[tuple[str, Terms]], rolls: int) -> None:
    campaign, session = gm.campaign, open_session(by=gm)
    start = timezone.now() - BETWEEN_ROLLS * (rolls + 1)
    with locked(campaign):
        Mission.objects.filter(id=session.mission_id).update(created_at=start, started_at=start)
        GameSession.objects.filter(id=session.id).update(opened_at=start)
    played = enumerate(islice(_rolls(gm, scenes), rolls), 1)
    for _batch in range(0, rolls, BATCH):
        with locked(campaign):
            heads = log.heads_of(campaign.id, True)
            Entry.objects.bulk_create(
                log.chained(seat, draft, start + BETWEEN_ROLLS * number, heads)
                for number, (seat, draft) in islice(played, BATCH)
            )
    catch_up(campaign.id)


def _rolls(gm: Member, scenes: list[tuple[str, Terms]]) -> Iterator[tuple[Member, NewEntry]]:
    """Yields the squad's rolls through each scene, and then plain tests without end."""
    campaign = gm.campaign
    roster = roster_of(campaign.id)
    seats = {seat.id: seat for seat in campaign.members.all()}
    line_ups = [
        (name, [matchup(roster, terms, agent.id) for agent in roster.squad])
        for name, terms in scenes
    ]
    for lap in count():
        for name, trying in line_ups:
            facts = {"note": "", "self_set": False}
            if lap == 0:
                facts |= {"obstacle": name, "obstacle_id": str(uuid4())}
            while trying:
                results = [(match, *recording.decide(match, [], **facts)) for match in trying]
                for match, draft, _verdict in results:
                    yield seats[match.agent.character.player_id or gm.id], draft
                trying = [match for match, _draft, verdict in results if verdict.retry and not lap]
                set_round(campaign.id, None, clock_at(campaign.id).round + 1)
