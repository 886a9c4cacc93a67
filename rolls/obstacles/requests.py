"""The GM asks, and each player answers when they can. A request supplies all the numbers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.dice import Standing
from campaigns.group import first_steps
from campaigns.lib import sql
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, Refusal
from campaigns.lib.text import clean_number
from campaigns.models import Member
from campaigns.slices import slice_of
from characters.sheets.state import Roster, roster_of
from rolls import log
from rolls.checks.rolling import AGENT, REACTOR, hands_for
from rolls.checks.terms import Matchup, Terms, in_play, matchup_now, own_in_play, require_able
from rolls.checks.throwing import Entered, Hand
from rolls.log.places import beside
from rolls.models import Entry, Visibility
from rolls.obstacles import attempts, obstacles, throws
from rolls.obstacles.models import Attempt, Call, Request
from rolls.obstacles.state import CallState, Obstacles, obstacles_slice
from rolls.obstacles.values import ObstacleState

ROUNDS_AHEAD = range(1, 11)
MAX_ASKED = 50


@dataclass(frozen=True, kw_only=True)
class Asking:
    character_ids: Sequence[UUID]
    rounds: int = 1
    note: str = ""
    roll_now: bool = False  # the GM rolls for them
    dice: Entered | None = None


@dataclass(frozen=True)
class Asked:
    request: Request | None  # None when no player has anything to roll
    entries: list[Entry]
    skipped: list[str]  # a reason for each character who cannot try


def _concerns(member: Member, roster: Roster, obstacle: ObstacleState, agent_id: UUID) -> bool:
    """Whether a call on that agent is the member's to know of."""
    reactor_id = obstacle.terms.reactor_id if obstacle.awaits_a_players_reaction else None
    sides = filter(None, (agent_id, reactor_id))
    return member.is_gm or any(roster[who].player_id == member.id for who in sides)


def request_known_to(member: Member, request_id: UUID) -> Request:
    requests = Request.objects.select_related("obstacle__reactor", "obstacle__scene")
    request = get_object_or_404(requests, obstacle__campaign=member.campaign_id, id=request_id)
    if request.is_public or _calls_concerning(member, request):
        return request
    raise Http404


def _calls_concerning(member: Member, request: Request) -> list[Call]:
    calls = list(request.calls.all())
    roster, obstacle = roster_of(member.campaign_id), request.obstacle.state
    return [call for call in calls if _concerns(member, roster, obstacle, call.character_id)]


@action
def ask_anew(*, by: Member, terms: Terms, asking: Asking, name: str = "") -> Asked:
    """Asks for a new test. With a `name` it becomes an obstacle, at which players may retry."""
    with beside(by, [*asking.character_ids, terms.reactor_id]):
        obstacle = obstacles.prepare(by=by, name=name, terms=terms)
        return ask(by=by, obstacle_id=obstacle.id, asking=asking)


@action
def ask(*, by: Member, obstacle_id: UUID, asking: Asking) -> Asked:
    row = obstacles.gms_obstacle(by, obstacle_id)
    with beside(by, [] if row.revealed else [*asking.character_ids, row.reactor_id]):
        obstacles.take_into_current_scene(row)
    clean_number(asking.rounds, field="rounds", label=_("Rounds"), allowed=ROUNDS_AHEAD)
    if asking.rounds > 1 and row.state.is_blind:
        raise Invalid(
            _("A blind test takes one round: more rolls would tell the result."), "rounds"
        )
    note = log.clean_note(asking.note)
    matches, skipped = _who_can_try(by, row.state, asking)
    if asking.dice is not None and (len(matches) > 1 or not asking.roll_now):
        raise Invalid(_("Physical dice are for one character, rolled now."), "dice")
    if any(match.visibility != Visibility.SECRET for match in matches):
        obstacles.put_on_the_table(by, row)
    obstacle = row.state
    asked = [match.agent.character.id for match in matches]
    earlier = Call.objects.filter(request__obstacle=row, character__in=asked, waiting=True)
    earlier.update(waiting=False)
    request = Request(obstacle=row, by=by, rounds=asking.rounds, note=note)
    calls = [
        CallState(
            uuid4(),
            request.id,
            row.id,
            who,
            asking.rounds,
            {},
            asking.rounds,
            note,
            False,
            request.at,
        )
        for who in asked
    ]
    # A call that no player may know of is never stored.
    known = [call for call, match in zip(calls, matches, strict=True) if any(match.players)]
    if known:
        request.save(force_insert=True)
        Call.objects.bulk_create(
            Call(id=call.id, request=request, character_id=call.character_id, rounds_left=rounds)
            for call in known
            for rounds in [call.rounds_left]
        )
    entries = []
    for call, match in zip(calls, matches, strict=True):
        if asking.roll_now or not any(match.players):
            hands = hands_for(by, match, asking.dice)
            entries += _resolve(by, obstacle, call, match, hands, note, was_sent=False)
    first_steps.end(by.campaign)
    return Asked(request if known and not asking.roll_now else None, entries, skipped)


def _who_can_try(
    by: Member, obstacle: ObstacleState, asking: Asking
) -> tuple[list[Matchup], list[str]]:
    character_ids = list(dict.fromkeys(asking.character_ids))
    if not 1 <= len(character_ids) <= MAX_ASKED:
        raise Invalid(
            _("Choose who rolls: from 1 to %(limit)d characters.") % {"limit": MAX_ASKED},
            "characters",
        )
    attempts.require_open(by.campaign, obstacle)
    matches, refusals = [], []
    for character in [in_play(by, each, "characters") for each in character_ids]:
        try:
            attempts.free_round(by.campaign, obstacle, character, may_go_ahead=asking.rounds > 1)
            match = _matchup(by, obstacle, character.id)
            if not character.is_npc and any(match.players) and not asking.roll_now:
                require_able(character.face)
            matches.append(match)
        except Refusal as refusal:
            refusals.append(refusal)
    if not matches:
        raise type(refusals[0]).listing([each.problems[0] for each in refusals])
    return matches, [str(refusal) for refusal in refusals]


@dataclass(frozen=True)
class _Choice:
    """The ids by which an answer picks one of several waiting calls."""

    character_id: UUID | None
    agent_id: UUID | None
    call_id: UUID | None

    def is_the_reactors(self, by: Member, roster: Roster, obstacle: ObstacleState) -> bool:
        reactor_id = None if obstacle.terms.passive else obstacle.terms.reactor_id
        is_named = reactor_id is not None and reactor_id == self.character_id
        return bool(reactor_id and is_named and (by.is_gm or roster[reactor_id].player_id == by.id))

    def fits(
        self, by: Member, roster: Roster, obstacle: ObstacleState, call: Call | CallState
    ) -> bool:
        reacts = self.is_the_reactors(by, roster, obstacle)
        return (
            (self.agent_id if reacts else self.character_id) in (None, call.character_id)
            and self.call_id in (None, call.id)
            and _concerns(by, roster, obstacle, call.character_id)
        )


@action
def answer(
    *,
    by: Member,
    request_id: UUID,
    character_id: UUID | None = None,
    agent_id: UUID | None = None,
    note: str = "",
    dice: Entered | None = None,
    call_id: UUID | None = None,
) -> list[Entry]:
    """Answers a request, with an entry for each round, or none until the other player rolls.

    `character_id` is who rolls, for someone who could answer for several. `agent_id` tells which
    contest is meant, when several characters act against that one. So does `call_id`, which does
    not name an agent who may be hidden.
    """
    roster, waiting = roster_of(by.campaign_id), slice_of(by.campaign_id, obstacles_slice)
    call = _call_to_answer(by, waiting, request_id, _Choice(character_id, agent_id, call_id))
    note, obstacle = log.clean_note(note), waiting.by_id[call.obstacle_id]
    match = _matchup(by, obstacle, call.character_id)
    if by.is_gm and dice and len(dice) > 1:
        if call.hands:
            raise Conflict(_("One side has already rolled. Enter only the other's dice."), "dice")
        hands = hands_for(by, match, dice)
        return _resolve(by, obstacle, call, match, hands, _lines(call.note, note))
    awaited = waiting.awaited(call, roster)
    if by.is_gm:
        own = [side for side, who in awaited.items() if who == character_id] or list(awaited)
    else:
        own = [side for side, who in awaited.items() if roster[who].player_id == by.id]
        for side in own:
            require_able(roster[awaited[side]].face)
    kept = call.hands | throws.to_keep(hands_for(by, match, dice, own), note)
    if awaited.keys() - kept.keys():
        _store(call, kept, is_waiting=True)
        return []
    notes = _lines(call.note, *throws.kept_notes(kept))
    return _resolve(by, obstacle, call, match, throws.kept_hands(kept, match), notes)


def _call_to_answer(by: Member, waiting: Obstacles, request_id: UUID, choice: _Choice) -> CallState:
    roster, calls, reacts = roster_of(by.campaign_id), [], False
    for call in waiting.calls:
        obstacle = waiting.by_id[call.obstacle_id]
        if call.request_id == request_id and choice.fits(by, roster, obstacle, call):
            awaited = waiting.awaited(call, roster)
            reacts = choice.is_the_reactors(by, roster, obstacle)
            is_own = by.is_gm or any(roster[who].player_id == by.id for who in awaited.values())
            if is_own and (REACTOR in awaited or not reacts):
                calls.append(call)
    if not calls:
        request = request_known_to(by, request_id)
        require_player(by)
        if any(choice.fits(by, roster, request.obstacle.state, c) for c in request.calls.all()):
            raise Conflict(_("This request was already answered, or the GM withdrew it."))
        raise Forbidden(_("This request is for someone else's character."), "character")
    require_player(by)
    if by.is_gm and len(calls) > 1 and not reacts:
        raise Invalid(_("Choose the character to roll for."), "character")
    return calls[0]


def _lines(*notes: str) -> str:
    return "\n".join(filter(None, notes))


def _resolve(
    by: Member,
    obstacle: ObstacleState,
    call: CallState,
    match: Matchup,
    hands: Sequence[Hand | None],
    note: str,
    *,
    was_sent: bool = True,
) -> list[Entry]:
    """Rolls the rounds allowed, up to the first outcome that allows no retry."""
    entries = []
    is_physical = any(hand and hand.physical for hand in hands)
    while True:
        entry, standing = attempts.record(
            by,
            obstacle,
            match,
            hands,
            note=note,
            may_go_ahead=call.rounds > 1,
            answering=call if was_sent else None,
        )
        entries.append(entry)
        call = call._replace(rounds_left=call.rounds_left - 1)
        is_waiting = call.rounds_left > 0 and standing == Standing.TRYING
        # With physical dice, the next round's are still in someone's hand.
        if is_physical or not is_waiting:
            break
        hands, note = hands_for(by, match, None), ""
    _store(call, {}, is_waiting=is_waiting)
    return entries


def _store(call: CallState, hands: throws.Kept, *, is_waiting: bool) -> None:
    sql.execute(
        "UPDATE table_call SET waiting = %(waiting)s, rounds_left = %(left)s, hands = %(hands)s"
        " WHERE id = %(id)s",
        waiting=is_waiting,
        left=call.rounds_left,
        hands=json.dumps(hands),
        id=call.id,
    )


@action
def attempt(
    *,
    by: Member,
    obstacle_id: UUID,
    character_id: UUID | None,
    note: str = "",
    dice: Entered | None = None,
) -> list[Entry]:
    """Tries an obstacle that is on the table, with no need to be asked."""
    known = attempts.known_to(by, by.campaign.obstacles.select_related("reactor", "scene"))
    obstacle = get_object_or_404(known, id=obstacle_id).state
    require_player(by)
    character = own_in_play(by, character_id)
    for call in slice_of(by.campaign_id, obstacles_slice).calls:
        if (call.obstacle_id, call.character_id) == (obstacle.id, character.id):
            return answer(
                by=by, request_id=call.request_id, character_id=character.id, note=note, dice=dice
            )
    if by.is_gm:
        asking = Asking(character_ids=[character.id], note=note, roll_now=True, dice=dice)
        return ask(by=by, obstacle_id=obstacle.id, asking=asking).entries
    if obstacle.is_only_on_request:
        raise Forbidden(_("Here you roll only when the GM asks."))
    attempts.free_round(by.campaign, obstacle, character)
    match = _matchup(by, obstacle, character.id)
    hands = hands_for(by, match, dice, [AGENT])
    return [attempts.record(by, obstacle, match, hands, note=log.clean_note(note))[0]]


@action
def withdraw(*, by: Member, request_id: UUID, character_id: UUID | None = None) -> None:
    request = request_known_to(by, request_id)
    require_gm(by)
    calls = request.calls.filter(character=character_id) if character_id else request.calls.all()
    obstacles.withdraw_calls(calls)


def ask_again(voided: Attempt) -> None:
    """Makes the call that a voided roll answered wait again, if it could now be answered."""
    if not (call := voided.call):
        return
    others = Call.objects.filter(request__obstacle=voided.obstacle, character=voided.character)
    if others.filter(waiting=True).exclude(id=call.id).exists():
        return
    obstacle, rounds = call.request.obstacle, call.request.rounds
    campaign, ahead = obstacle.campaign, rounds > 1
    if not attempts.why_not_now(campaign, obstacle.state, call.character, may_go_ahead=ahead):
        call.rounds_left = min(call.rounds_left + 1, rounds) if call.waiting else 1
        call.waiting = True
        call.save()


def _matchup(by: Member, obstacle: ObstacleState, character_id: UUID) -> Matchup:
    if obstacle.has_lost_its_reactor:
        raise Invalid(_("The other side of this contest is dead."))
    match = matchup_now(by.campaign_id, obstacle.terms, character_id)
    attempts.require_fits_its_place(by.campaign, obstacle, match)
    return match
