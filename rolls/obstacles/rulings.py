"""What the GM adds to the log. A ruling is a new entry; the dice stay as they fell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.dice import Standing
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member, Viewer
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks import signals
from rolls.checks.kinds.game_test import Decision, GameTest
from rolls.checks.kinds.roll import Roll
from rolls.log import NewEntry, gate
from rolls.log.kind import Seen
from rolls.log.places import place_of
from rolls.models import Entry, Visibility
from rolls.obstacles import attempts, obstacles, requests
from rolls.obstacles.kinds.rulings import Judgement, Reveal, Ruling, Void
from rolls.obstacles.models import Attempt


@dataclass(frozen=True)
class Aftermath:
    """What followed from a roll that passed, such as the damage of a hit."""

    entries: Sequence[Entry] = ()  # voided if the roll no longer passes; oldest first
    stays: Sequence[str] = ()  # a sentence for each thing that no ruling takes back


def aftermath_of(entry_id: UUID) -> Aftermath:
    passed = Attempt.objects.filter(entry=entry_id, standing=Standing.PAST, void=False).first()
    answers = signals.aftermath_wanted.send(None, attempt=passed) if passed else []
    for _receiver, answer in answers:
        if isinstance(answer, Aftermath):
            return answer
    return Aftermath()


def _take_back_aftermath(by: Member, entry: Entry) -> None:
    for later in reversed(aftermath_of(entry.id).entries):
        void(by=by, entry_id=later.id)


def apply(*, by: Member, entry_id: UUID, ruling: str, outcome: str = "", note: str = "") -> Entry:
    """Makes the ruling that a form or the API names."""
    if ruling == "overrule":
        return overrule(by=by, entry_id=entry_id, outcome=outcome, note=note)
    if ruling in ("grant_marginal", "refuse_marginal"):
        granted = ruling == "grant_marginal"
        return decide_marginal(by=by, entry_id=entry_id, granted=granted, note=note)
    if ruling in ("void", "reveal"):
        return (void if ruling == "void" else reveal)(by=by, entry_id=entry_id, note=note)
    raise Invalid(_("Choose a ruling."), "ruling")


@action
def overrule(*, by: Member, entry_id: UUID, outcome: str, note: str = "") -> Entry:
    entry, seen = _standing(by, entry_id)
    test = _roll(seen)
    if not isinstance(test, GameTest) or outcome not in test.rule(seen).outcomes:
        raise Invalid(_("Choose one of this test's outcomes."), "outcome")
    rule = test.rule(seen)
    verdict = rule.ruled(outcome, test.passive)
    attempt = _attempt_of(entry)
    decision = Decision.of(verdict, attempt.obstacle.marginal if attempt else test.on_a_tie, rule)
    standing = Standing.PAST if decision.marginal else verdict.standing
    return _rule(by, entry, seen, decision, standing, note)


@action
def decide_marginal(*, by: Member, entry_id: UUID, granted: bool, note: str = "") -> Entry:
    entry, seen = _standing(by, entry_id)
    test = _roll(seen)
    outcome = test.as_ruled(seen).outcome if isinstance(test, GameTest) else None
    if not outcome or outcome != GameTest.rule(seen).marginal_outcome:
        raise Invalid(_("Only a tie in a goal test can be a marginal success."))
    rule = GameTest.rule(seen)
    verdict = rule.ruled(outcome)
    standing = Standing.PAST if granted else verdict.standing
    return _rule(by, entry, seen, Decision.of(verdict, granted, rule), standing, note)


@action
def void(*, by: Member, entry_id: UUID, note: str = "", alone: bool = False) -> Entry:
    """Voids an entry. A voided attempt frees its round again, and its lock is gone.

    The rest of a power's deed goes with the entry, unless it is voided `alone`.
    """
    entry, seen = _standing(by, entry_id)
    seen.content.undo(by, entry)
    made = log.append(
        by, _to_those_who_know(Void.on(entry, seen, note=log.clean_note(note)), entry, seen)
    )
    _take_back_aftermath(by, entry)
    _move_attempt(by, entry, void=True)
    if attempt := _attempt_of(entry):
        requests.ask_again(attempt)
        signals.attempt_voided.send(None, attempt=attempt)
    if not alone:
        signals.entry_judged.send(None, by=by, entry=entry, seen=seen, passes=None)
    return made


@action
def reveal(*, by: Member, entry_id: UUID, note: str = "") -> Entry:
    return log.append(by, _reveal(by, entry_id, note)[1])


def once_revealed(by: Member, entry_id: UUID) -> Seen:
    """Returns the roll as the table would see it after a reveal. It stores nothing."""
    entry, draft = _reveal(by, entry_id, "")
    unsaved = Entry(kind=draft.kind, facts=draft.facts, known=True, link=0, digest="")
    seen = gate.seen_by(Viewer(), entry, [unsaved])
    assert seen
    return seen


def reveals_to_the_cast(by: Member, entry_id: UUID) -> bool:
    """Whether a reveal would stop short of the whole table."""
    return not _reveal(by, entry_id, "")[1].is_known_to_all


def _reveal(by: Member, entry_id: UUID, note: str) -> tuple[Entry, NewEntry]:
    entry, seen = _gms_entry(by, entry_id)
    _roll(seen)
    if not seen.can_reveal:
        raise Conflict(_("The table can already see all of this roll."))
    characters = roster_of(by.campaign_id).characters.values()
    unhidden = (each.id for each in characters if not each.face.is_hidden_in(entry.scene_id))
    content = Reveal.of(entry, seen, set(map(str, unhidden)), log.clean_note(note))
    draft = NewEntry.of(content, subject_id=entry.id)
    gate.load_shares([entry])
    cast = None if gate.is_for_the_table(entry) else place_of(entry.scene).audience
    if cast is None:
        return entry, replace(draft, scene_id=entry.scene_id)
    # In a scene with a cast, the cast is shown first. Once it sees all, the table is.
    if not seen.revealed and (entry.sealed or not cast <= set(entry.seats)):
        to_the_cast = replace(draft, visibility=Visibility.PRIVATE, audience=cast | {*entry.seats})
        return entry, replace(to_the_cast, scene_id=entry.scene_id)
    return entry, draft


def _gms_entry(by: Member, entry_id: UUID) -> tuple[Entry, Seen]:
    seen = gate.seen_or_404(by.viewer, by.campaign_id, entry_id).shown
    require_gm(by)
    return Entry.objects.get(id=seen.id), seen


def _standing(by: Member, entry_id: UUID) -> tuple[Entry, Seen]:
    entry, seen = _gms_entry(by, entry_id)
    if seen.void:
        raise Conflict(_("This roll was voided."))
    return entry, seen


def _roll(seen: Seen) -> Roll:
    if not (isinstance(seen.content, Roll) and seen.content.sides):
        raise Invalid(_("Only a roll can be ruled on."))
    return seen.content


def _rule(
    by: Member, entry: Entry, seen: Seen, decision: Decision, standing: Standing, note: str
) -> Entry:
    current = seen.ruling and Decision.model_validate(seen.ruling)
    if current and (current.outcome, current.marginal) == (decision.outcome, decision.marginal):
        raise Conflict(_("That is already the ruling."))
    ruling = Ruling.deciding(entry, seen, decision, log.clean_note(note))
    draft = _to_those_who_know(ruling, entry, seen)
    if entry.visibility == Visibility.BLIND and not seen.revealed:
        draft = replace(draft, visibility=Visibility.SECRET)
    made = log.append(by, draft)
    if standing != Standing.PAST:
        _take_back_aftermath(by, entry)
    is_a_tie = decision.outcome == GameTest.rule(seen).marginal_outcome
    is_undecided = is_a_tie and decision.marginal is None
    _move_attempt(by, entry, standing=standing, awaits_ruling=is_undecided)
    passes = standing == Standing.PAST
    signals.entry_judged.send(None, by=by, entry=entry, seen=seen, passes=passes)
    return made


def _to_those_who_know(content: Judgement, entry: Entry, seen: Seen) -> NewEntry:
    latest = entry
    if seen.revealed:
        latest = entry.rulings.filter(kind=gate.REVEAL).latest("position")
    visibility = Visibility.PUBLIC if latest.known else latest.visibility
    if visibility == Visibility.BLIND:
        visibility = Visibility.PRIVATE
    draft = NewEntry.of(content, visibility, players=latest.seats, subject_id=entry.id)
    return replace(draft, scene_id=latest.scene_id)


def _attempt_of(entry: Entry) -> Attempt | None:
    return Attempt.objects.filter(entry=entry).select_related("obstacle", "character").first()


def _move_attempt(by: Member, entry: Entry, awaits_ruling: bool = False, **change: object) -> None:
    if not (attempt := _attempt_of(entry)):
        return
    obstacle = attempt.obstacle
    Attempt.objects.filter(id=attempt.id).update(awaits_ruling=awaits_ruling, **change)
    obstacles.withdraw_barred_calls(obstacle)
    # The squad's lock goes with the last catastrophe behind it.
    if obstacle.locked_for_all and attempt.standing == Standing.LOCKED:
        is_in_play = attempts.in_play(by.campaign).filter(id=obstacle.id).exists()
        if is_in_play and not obstacle.attempts.filter(standing=Standing.LOCKED, void=False):
            obstacles.lift_lock(by=by, obstacle_id=obstacle.id)
