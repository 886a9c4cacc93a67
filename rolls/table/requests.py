"""The GM asks, and each player answers when they can. A request supplies all the numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.dice import Standing
from campaigns.lib.prepared import insert, prepared
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, Refusal
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from characters.sheets.roster import character_by_id
from rolls import log
from rolls.checks import signals
from rolls.checks.rolling import AGENT, REACTOR, SIDES, hands_for
from rolls.checks.terms import (
    Matchup,
    Terms,
    character_in_play,
    matchup,
    own_character,
    require_able,
)
from rolls.checks.throwing import Entered, Hand
from rolls.models import Entry, Visibility
from rolls.table import attempts, obstacles, throws
from rolls.table.models import AttackTarget, Attempt, Call, Obstacle, Request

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
    skipped: list[str]  # why, for each character who cannot try


def waiting_calls(campaigns: Sequence[Campaign]) -> QuerySet[Call]:
    targets = AttackTarget.objects.filter(attack=OuterRef("request__obstacle__attack"))
    calls = Call.objects.filter(
        Q(request__obstacle__mission=None) | Q(request__obstacle__mission__closed_at=None),
        ~Exists(targets) | Exists(targets.filter(character__status=Status.APPROVED)),
        waiting=True,
        character__campaign__in=campaigns,
        character__status=Status.APPROVED,
    )
    calls = calls.exclude(request__obstacle__reactor__status=Status.DEAD)
    calls = calls.prefetch_related("request__obstacle__attack__targets__character")
    return calls.select_related(
        "request__obstacle__reactor",
        "request__obstacle__attack",
        "request__obstacle__scene",
        "character",
    ).order_by("request__at", "character__created_at")


def awaited(call: Call) -> dict[str, Character]:
    """The players' characters whose dice are still missing, by side."""
    obstacle = call.request.obstacle
    sides = zip(
        SIDES, (call.character, None if obstacle.passive else obstacle.reactor), strict=True
    )
    return {side: who for side, who in sides if who and not who.is_npc and side not in call.hands}


def concerns(call: Call, member: Member) -> bool:
    obstacle = call.request.obstacle
    reacts = obstacle.reactor and obstacle.reactor.player_id == member.id and not obstacle.passive
    return member.is_gm or call.character.player_id == member.id or bool(reacts)


def request_known_to(member: Member, request_id: UUID) -> Request:
    for request in _requests(member.campaign_id, request_id):
        if request.is_public or any(concerns(call, member) for call in _calls_of(request)):
            return request
    raise Http404


@prepared
def _requests(campaign_id: UUID, request_id: UUID) -> QuerySet[Request]:
    requests = Request.objects.filter(obstacle__campaign=campaign_id, id=request_id)
    return requests.select_related("obstacle__reactor")


@prepared
def _calls_of(request: Request) -> QuerySet[Call]:
    return request.calls.select_related("character")


@prepared
def _waiting_among(campaign: Campaign, call_ids: list[UUID]) -> QuerySet[Call]:
    return waiting_calls([campaign]).filter(id__in=call_ids)


@action
def ask_anew(*, by: Member, terms: Terms, asking: Asking, name: str = "") -> Asked:
    """With a name it becomes an obstacle, which keeps attempts and lets players retry."""
    obstacle = obstacles.prepare(by=by, name=name, terms=terms)
    return ask(by=by, obstacle_id=obstacle.id, asking=asking)


@action
def ask(*, by: Member, obstacle_id: UUID, asking: Asking) -> Asked:
    obstacle = obstacles.gms_obstacle(by, obstacle_id)
    obstacles.take_into_current_scene(obstacle)
    clean_number(asking.rounds, field="rounds", label=_("Rounds"), allowed=ROUNDS_AHEAD)
    if asking.rounds > 1 and obstacle.is_blind:
        raise Invalid(
            _("A blind test takes one round: more rolls would tell the result."), "rounds"
        )
    note = log.clean_note(asking.note)
    matches, skipped = _who_can_try(by, obstacle, asking)
    if asking.dice is not None and (len(matches) > 1 or not asking.roll_now):
        raise Invalid(_("Physical dice are for one character, rolled now."), "dice")
    if any(match.visibility != Visibility.SECRET for match in matches):
        obstacles.reveal(by=by, obstacle_id=obstacle.id)
        obstacle.refresh_from_db(fields=["revealed", "mission"])
    request = Request(obstacle=obstacle, by=by, rounds=asking.rounds, note=note)
    is_sent = False
    entries = []
    asked = [match.agent.character for match in matches]
    Call.objects.filter(request__obstacle=obstacle, character__in=asked).update(waiting=False)
    for match in matches:
        character = match.agent.character
        call = Call(request=request, character=character, rounds_left=asking.rounds)
        # A call that no player may know of is never stored.
        if any(match.players):
            if request._state.adding:
                insert(request)
            insert(call)
            is_sent |= not asking.roll_now
        if asking.roll_now or not any(match.players):
            hands = hands_for(by, match, asking.dice)
            entries += _resolve(by, call, match, hands, note, was_sent=False)
    return Asked(request if is_sent else None, entries, skipped)


def _who_can_try(by: Member, obstacle: Obstacle, asking: Asking) -> tuple[list[Matchup], list[str]]:
    character_ids = list(dict.fromkeys(asking.character_ids))
    if not 1 <= len(character_ids) <= MAX_ASKED:
        raise Invalid(
            _("Choose who rolls: from 1 to %(limit)d characters.") % {"limit": MAX_ASKED},
            "characters",
        )
    attempts.require_open(by.campaign, obstacle)
    matches, refusals = [], []
    for character in [character_in_play(by, each, "characters") for each in character_ids]:
        try:
            attempts.free_round(obstacle, character, may_go_ahead=asking.rounds > 1)
            match = _matchup(by, obstacle, character)
            if not character.is_npc and any(match.players) and not asking.roll_now:
                require_able(character)
            matches.append(match)
        except Refusal as refusal:
            refusals.append(refusal)
    if not matches:
        raise type(refusals[0]).listing([each.problems[0] for each in refusals])
    return matches, [str(refusal) for refusal in refusals]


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
    """Gives an entry for each round rolled, or none while the other player has yet to roll.

    `character_id` is who rolls, for someone who could answer for several. `agent_id` tells which
    contest is meant, when several characters act against that one. So does `call_id`, which does
    not name an agent who may be hidden.
    """
    request = request_known_to(by, request_id)
    require_player(by)
    note = log.clean_note(note)
    call = _call_to_answer(by, request, character_id, agent_id, call_id)
    match = _matchup(by, request.obstacle, character_by_id(by.campaign, call.character_id))
    if by.is_gm and dice and len(dice) > 1:
        if call.hands:
            raise Conflict(_("One side has already rolled. Enter only the other's dice."), "dice")
        return _resolve(by, call, match, hands_for(by, match, dice), _lines(request.note, note))
    own = {side: who for side, who in awaited(call).items() if by.is_gm or who.player_id == by.id}
    if by.is_gm:
        own = {side: who for side, who in own.items() if who.id == character_id} or own
    else:
        for side in own:
            require_able(match.characters[SIDES.index(side)])
    hands = hands_for(by, match, dice, list(own))
    throws.keep(call, dict(zip(SIDES, hands, strict=True)), note)
    if awaited(call):
        call.save()
        return []
    notes = _lines(request.note, *throws.kept_notes(call))
    return _resolve(by, call, match, throws.kept_hands(call, match), notes)


def _call_to_answer(
    by: Member,
    request: Request,
    character_id: UUID | None,
    agent_id: UUID | None,
    call_id: UUID | None,
) -> Call:
    reactor = None if request.obstacle.passive else request.obstacle.reactor
    reacts = reactor and reactor.id == character_id and (by.is_gm or reactor.player_id == by.id)
    agent_id = agent_id if reacts else character_id
    asked = [call for call in _calls_of(request) if agent_id in (None, call.character_id)]
    own = [call.id for call in asked if concerns(call, by) and call_id in (None, call.id)]
    if not own:
        raise Forbidden(_("This request is for someone else's character."), "character")
    calls = [
        call
        for call in _waiting_among(by.campaign, own)
        if by.is_gm or any(who.player_id == by.id for who in awaited(call).values())
        if not reacts or REACTOR in awaited(call)
    ]
    if not calls:
        raise Conflict(_("This request was already answered, or the GM withdrew it."))
    if by.is_gm and len(calls) > 1 and not reacts:
        raise Invalid(_("Choose the character to roll for."), "character")
    return calls[0]


def _lines(*notes: str) -> str:
    return "\n".join(filter(None, notes))


def _resolve(
    by: Member,
    call: Call,
    match: Matchup,
    hands: Sequence[Hand | None],
    note: str,
    *,
    was_sent: bool = True,
) -> list[Entry]:
    """Rolls the rounds allowed, up to the first outcome that allows no retry."""
    request, entries = call.request, []
    is_physical = any(hand and hand.physical for hand in hands)
    while True:
        entry, standing = attempts.record(
            by,
            request.obstacle,
            match,
            hands,
            note=note,
            may_go_ahead=request.rounds > 1,
            answering=call if was_sent else None,
        )
        entries.append(entry)
        call.rounds_left -= 1
        call.waiting = call.rounds_left > 0 and standing == Standing.TRYING
        # With physical dice, the next round's are still in someone's hand.
        if is_physical or not call.waiting:
            break
        hands, note = hands_for(by, match, None), ""
    if any(match.players):
        call.hands = {}
        call.save()
    return entries


@action
def attempt(
    *,
    by: Member,
    obstacle_id: UUID,
    character_id: UUID | None,
    note: str = "",
    dice: Entered | None = None,
) -> list[Entry]:
    """A try at an obstacle on the table, with no need to be asked."""
    obstacle = get_object_or_404(attempts.known_to(by, by.campaign.obstacles.all()), id=obstacle_id)
    require_player(by)
    character = own_character(by, character_id)
    if (
        call := waiting_calls([by.campaign])
        .filter(request__obstacle=obstacle, character=character)
        .first()
    ):
        return answer(
            by=by, request_id=call.request_id, character_id=character.id, note=note, dice=dice
        )
    if by.is_gm:
        asking = Asking(character_ids=[character.id], note=note, roll_now=True, dice=dice)
        return ask(by=by, obstacle_id=obstacle.id, asking=asking).entries
    if is_only_on_request(obstacle):
        raise Forbidden(_("Here you roll only when the GM asks."))
    attempts.free_round(obstacle, character)
    match = _matchup(by, obstacle, character)
    hands = hands_for(by, match, dice, [AGENT])
    return [attempts.record(by, obstacle, match, hands, note=log.clean_note(note))[0]]


def is_only_on_request(obstacle: Obstacle) -> bool:
    return obstacle.is_blind or (obstacle.is_against_a_player and not obstacle.passive)


@action
def withdraw(*, by: Member, request_id: UUID, character_id: UUID | None = None) -> None:
    request = request_known_to(by, request_id)
    require_gm(by)
    calls = request.calls.filter(character=character_id) if character_id else request.calls.all()
    calls.update(waiting=False)
    signals.request_withdrawn.send(None, obstacle=request.obstacle)


def ask_again(voided: Attempt) -> None:
    """The call that a voided roll answered waits again, if it could now be answered."""
    if not (call := voided.call):
        return
    others = Call.objects.filter(request__obstacle=voided.obstacle, character=voided.character)
    if others.filter(waiting=True).exclude(id=call.id).exists():
        return
    rounds = call.request.rounds
    if not attempts.why_not_now(call.request.obstacle, call.character, may_go_ahead=rounds > 1):
        call.rounds_left = min(call.rounds_left + 1, rounds) if call.waiting else 1
        call.waiting = True
        call.save()


def _matchup(by: Member, obstacle: Obstacle, character: Character) -> Matchup:
    reactor = by.campaign.characters.get(id=obstacle.reactor_id) if obstacle.reactor_id else None
    if reactor and reactor.status == Status.DEAD:
        raise Invalid(_("The other side of this contest is dead."))
    match = matchup(obstacle.terms, character, reactor)
    attempts.require_fits_its_place(obstacle, match)
    return match
