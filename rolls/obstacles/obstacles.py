"""What the GM does to obstacles, and to the rounds that pace them."""

from dataclasses import asdict, replace
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.dice import Standing
from campaigns.lib import rows
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import NAME_LIMIT, Member
from characters.models import Character
from rolls import log
from rolls.checks import signals
from rolls.checks.terms import Terms, checked, rule_in
from rolls.log import NewEntry
from rolls.log.clocks import clock_at, set_round
from rolls.log.places import current_place, current_stage, place_of, within
from rolls.models import Scene, Visibility
from rolls.obstacles import attempts
from rolls.obstacles.kinds.notes import LockChange, LockEvent
from rolls.obstacles.models import Call, Obstacle

MAX_IN_PLAY = 100


def gms_obstacle(by: Member, obstacle_id: UUID) -> Obstacle:
    """Finds an obstacle for a GM. A player gets a 403 if they know of it, and otherwise a 404."""
    if not (found := _known(by, obstacle_id)):
        raise Http404
    require_gm(by)
    return found[0]


def _known(by: Member, obstacle_id: UUID) -> QuerySet[Obstacle]:
    obstacles = by.campaign.obstacles.select_related("reactor").filter(id=obstacle_id)
    return obstacles if by.is_gm else attempts.known_to(by, obstacles)


@action
def prepare(*, by: Member, name: str, terms: Terms, gm_notes: str = "") -> Obstacle:
    require_gm(by)
    name = _clean_name(name, required=False)
    if name and attempts.in_play(by.campaign).exclude(name="").count() >= MAX_IN_PLAY:
        message = _("There are already %(limit)d obstacles in play. Close some first.")
        raise TooLarge(message % {"limit": MAX_IN_PLAY})
    return by.campaign.obstacles.create(
        name=name,
        gm_notes=_clean_gm_notes(gm_notes),
        mission_id=None if name else by.campaign.mission_id,
        scene_id=current_place().scene_id,
        **asdict(checked(by, terms)),
    )


@action
def reveal(*, by: Member, obstacle_id: UUID) -> None:
    put_on_the_table(by, gms_obstacle(by, obstacle_id))


def put_on_the_table(by: Member, obstacle: Obstacle) -> None:
    if obstacle.visibility == Visibility.SECRET:
        raise Invalid(_("A secret obstacle stays off the table. You can reveal its rolls."))
    if not obstacle.revealed:
        obstacle.revealed, obstacle.mission_id = True, by.campaign.mission_id
        rows.update(obstacle, "revealed", "mission")


@action
def move_to_scene(*, by: Member, obstacle_id: UUID, scene: Scene | None) -> Obstacle:
    """Moves an obstacle to another scene, which is refused once it has been revealed."""
    obstacle = gms_obstacle(by, obstacle_id)
    if obstacle.scene != scene:
        if obstacle.revealed:
            raise Conflict(_("This obstacle is already in play."), "obstacle")
        obstacle.scene = scene
        obstacle.save()
    return obstacle


def take_into_current_scene(obstacle: Obstacle) -> None:
    """Moves an obstacle with no scene into the current one, unless that would hide it."""
    place = current_place()
    if place.scene_id and not obstacle.scene_id:
        if place.audience is None or not obstacle.revealed:
            obstacle.scene_id = place.scene_id
            obstacle.save()
        else:
            raise Conflict(_("This obstacle is already in play outside this scene."), "scene")


@action
def edit(
    *,
    by: Member,
    obstacle_id: UUID,
    name: str,
    gm_notes: str,
    difficulty: int | None,
    marginal: bool | None,
    passive: bool | None = None,
) -> None:
    """Changes an obstacle's name, notes and terms. Its locks and attempts stay."""
    obstacle = gms_obstacle(by, obstacle_id)
    if not rule_in(by.campaign, obstacle.test).is_opposed:
        terms = checked(by, replace(obstacle.terms, difficulty=difficulty, marginal=marginal))
        obstacle.difficulty, obstacle.marginal = terms.difficulty, terms.marginal
    elif passive is not None and passive != obstacle.passive:
        if obstacle.state.is_against_a_player:
            message = _("Only an NPC's reaction can be switched. Set a new test for a player's.")
            raise Invalid(message, "passive")
        obstacle.passive = passive
    obstacle.name, obstacle.gm_notes = _clean_name(name, required=True), _clean_gm_notes(gm_notes)
    obstacle.save()


@action
def close(*, by: Member, obstacle_id: UUID) -> None:
    obstacle = gms_obstacle(by, obstacle_id)
    attempts.require_in_play(by.campaign, obstacle)
    obstacle.closed = True
    obstacle.save()
    withdraw_calls(Call.objects.filter(request__obstacle=obstacle))


@action
def extend_lock(*, by: Member, obstacle_id: UUID, note: str = "") -> None:
    obstacle = gms_obstacle(by, obstacle_id)
    attempts.require_open(by.campaign, obstacle)
    if obstacle.locked_for_all:
        raise Conflict(_("This is already locked for the whole squad."))
    obstacle.locked_for_all = True
    obstacle.save()
    withdraw_barred_calls(obstacle)
    _log(by, obstacle, "lock_extended", note)


@action
def lift_lock(
    *, by: Member, obstacle_id: UUID, character_id: UUID | None = None, note: str = ""
) -> None:
    """Lifts the lock for one character or, with none named, for everyone."""
    obstacle = gms_obstacle(by, obstacle_id)
    character = _character(by, character_id)
    if obstacle.locked_for_all and character:
        raise Conflict(_("This is locked for the whole squad. Lift the lock for everyone."))
    freed = _let_try_again(obstacle, character, Standing.LOCKED)
    if obstacle.locked_for_all:
        obstacle.locked_for_all, freed = False, True
        obstacle.save()
    if not freed:
        raise Conflict(_("There is no lock to lift."))
    _log(by, obstacle, "lock_lifted", note, character)


@action
def reopen(*, by: Member, obstacle_id: UUID, character_id: UUID | None, note: str = "") -> None:
    obstacle = gms_obstacle(by, obstacle_id)
    character = _character(by, character_id)
    if not _let_try_again(obstacle, character, Standing.CLOSED):
        raise Conflict(_("There is no closed contest to reopen."))
    _log(by, obstacle, "reopened", note, character)


@action
def advance_round(*, by: Member, seen_round: int | None = None) -> int:
    """Begins the next round, unless the screen's `seen_round` shows that another GM just did."""
    require_gm(by)
    stage_id = current_stage(by.campaign_id)
    clock = clock_at(by.campaign_id, stage_id)
    if seen_round not in (None, clock.round):
        raise Conflict(_("It is already round %(round)d.") % {"round": clock.mission_round})
    return begin_next_round(by, stage_id)


def begin_next_round(by: Member, stage_id: UUID | None) -> int:
    """Advances a stage's round. The caller checks who may, as a player's last turn does it too."""
    clock = set_round(by.campaign_id, stage_id, clock_at(by.campaign_id, stage_id).round + 1)
    signals.round_began.send(None, by=by, stage_id=stage_id)
    return clock.mission_round


def withdraw_calls(calls: QuerySet[Call]) -> None:
    """Stops waiting for these rolls. An attack that is left with none gives its shot back."""
    tests = list(
        Obstacle.objects.filter(id__in=calls.filter(waiting=True).values("request__obstacle"))
    )
    calls.update(waiting=False)
    for test in tests:
        signals.request_withdrawn.send(None, obstacle=test)


def withdraw_barred_calls(obstacle: Obstacle) -> None:
    """Withdraws the calls that can no longer be answered, so that none waits on a screen."""
    for call in Call.objects.filter(request__obstacle=obstacle, waiting=True):
        standing = attempts.progress_at(obstacle.id, call.character_id).standing
        if obstacle.locked_for_all or standing != Standing.TRYING:
            call.waiting = False
            call.save()


def _let_try_again(obstacle: Obstacle, character: Character | None, standing: Standing) -> bool:
    held = obstacle.attempts.filter(standing=standing, void=False)
    return bool(
        (held.filter(character=character) if character else held).update(standing=Standing.TRYING)
    )


def _log(
    by: Member, obstacle: Obstacle, event: LockEvent, note: str, character: Character | None = None
) -> None:
    """Logs a change of lock. At a blind obstacle it would tell the outcome, so it is the GM's."""
    attempts.require_open(by.campaign, obstacle)
    name = character.name if character else ""
    change = LockChange(event=event, obstacle=obstacle.name, name=name, note=log.clean_note(note))
    is_the_gms = (
        obstacle.state.is_blind or not obstacle.revealed or bool(character and character.is_npc)
    )
    if is_the_gms:
        draft = NewEntry.of(change, Visibility.SECRET)
    elif obstacle.state.is_followed:
        draft = NewEntry.of(change)
    else:
        seat = character.player_id if character else None
        draft = NewEntry.of(change, Visibility.PRIVATE, players=(seat,))
    place = place_of(obstacle.scene)
    if not place.includes(draft.players):
        draft = NewEntry.of(change, Visibility.SECRET)
    with within(place):
        log.append(by, draft)


def _character(by: Member, character_id: UUID | None) -> Character | None:
    return get_object_or_404(by.campaign.characters, id=character_id) if character_id else None


def _clean_name(name: str, *, required: bool) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=required)


def _clean_gm_notes(text: str) -> str:
    return clean_text(text, field="gm_notes", label=_("GM's notes"), limit=log.NOTE_LIMIT)
