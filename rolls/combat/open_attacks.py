"""The attacks that are not over, as one seat may know them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Seat
from campaigns.slices import State
from characters.models import Status
from characters.sheets.state import Face, Roster, roster_slice
from rolls.combat.state import Attacks, AttackState, HitState, TargetState, attacks_slice
from rolls.models import Visibility

Awaited = Literal["difficulty", "damage", "apply"]


class Named(NamedTuple):
    name: str
    short_name: str


class OpenAttack(NamedTuple):
    """An attack that waits for its `difficulty`, its `damage` roll, or the GM to `apply` it."""

    id: UUID
    attacker: Face
    awaits: Awaited
    targets: tuple[Named, ...]  # those aimed at or, once it is rolled, those hit
    weapon: str
    damage: str
    note: str
    rolled: int | None
    is_set_by_hand: bool  # the GM set its test's terms, and types its damage
    first_hit: tuple[UUID, UUID] | None  # the test, and whom it hit


def open_attacks(state: State, seat: Seat) -> tuple[OpenAttack, ...]:
    """Returns a player's own open attacks, or everyone's for a GM, oldest first."""
    attacks = state[attacks_slice]
    roster = state[roster_slice].seen_by(seat)
    return state.once(_open_attacks, attacks, roster, seat) if attacks.by_id else ()


def struck_by(hit: HitState, attacks: Attacks, roster: Roster) -> list[TargetState]:
    """Returns the characters and objects that a test hit, and whose damage is still to come."""
    return [
        each
        for each in attacks.targets.get(hit.attack_id, ())
        if not each.settled
        if each.is_prop
        or (hit.reactor_id in (None, each.id) and roster[each.id].status == Status.APPROVED)
    ]


def hits_known_to(seat: Seat, attack: AttackState, attacks: Attacks) -> list[HitState]:
    """Returns the hits of an attack that a GM, or the attacker's player, may know of."""
    hits = [each for each in attacks.hits if each.attack_id == attack.id]
    unseen = (Visibility.BLIND, Visibility.SECRET)
    return [each for each in hits if seat.is_gm or (attack.skill and each.visibility not in unseen)]


def _open_attacks(attacks: Attacks, roster: Roster, seat: Seat) -> tuple[OpenAttack, ...]:
    found = []
    for attack in attacks.by_id.values():
        attacker = roster[attack.attacker_id]
        if not (seat.is_gm or attacker.player_id == seat.id):
            continue
        awaits: Awaited = "damage" if attack.rolled is None else "apply"
        hits = [
            (hit, struck)
            for hit in hits_known_to(seat, attack, attacks)
            if (struck := struck_by(hit, attacks, roster))
        ]
        targets = [name for _hit, struck in hits for name in _those_hit(seat, roster, struck)]
        if attack.waits and attacker.status == Status.APPROVED:
            awaits, targets = "difficulty", _those_aimed_at(seat, roster, attack, attacks)
        elif not targets:
            continue
        found.append(
            OpenAttack(
                attack.id,
                attacker.face,
                awaits,
                tuple(targets),
                attack.weapon,
                attack.damage,
                attack.note,
                attack.rolled,
                is_set_by_hand=not attack.skill,
                first_hit=(hits[0][0].test_id, hits[0][1][0].id) if hits and seat.is_gm else None,
            )
        )
    return tuple(found)


def _those_aimed_at(
    seat: Seat, roster: Roster, attack: AttackState, attacks: Attacks
) -> list[Named]:
    people = (each for each in attacks.targets.get(attack.id, ()) if not each.is_prop)
    named = sorted(_named(seat, roster, each) for each in people)
    named += (Named(name, name) for name in attack.scenery)
    return _with_the_circle(named, seat, roster, attacks.targets.get(attack.id, ()))


def _those_hit(seat: Seat, roster: Roster, struck: list[TargetState]) -> list[Named]:
    """Names those who were hit. If a player can see none of them, the name is "Someone"."""
    known = [each for each in struck if each.caught is None and (seat.is_gm or not each.hidden)]
    unseen = [each for each in struck if not each.is_prop][:1]
    named = [_named(seat, roster, each) for each in known or unseen]
    return _with_the_circle(named, seat, roster, struck)


def _with_the_circle(
    named: list[Named], seat: Seat, roster: Roster, targets: Sequence[TargetState]
) -> list[Named]:
    """Adds, for a GM, those only caught in a circle. One that names nobody goes by that word."""
    for caught in (each.caught for each in targets if each.caught is not None):
        faces = (roster[who].face for who in caught if seat.is_gm and who in roster.characters)
        named = [*named, *(Named(each.name, each.short_name) for each in faces)]
        return named or [Named(_("the circle"), _("the circle"))]
    return named


def _named(seat: Seat, roster: Roster, target: TargetState) -> Named:
    if target.hidden and not seat.is_gm:
        return Named(_("Someone"), _("Someone"))
    return Named(target.name, target.name if target.is_prop else roster[target.id].face.short_name)
