"""The fights' slices of the state: the turn order, the surroundings and the open attacks."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self
from uuid import UUID

from pydantic import Json

from campaigns.lib import sql
from campaigns.slices import slice_of, state_slice
from rolls.combat.models import Prop, Surroundings
from rolls.combat.wording import BLOW_NAMES
from rolls.obstacles.state import IN_PLAY
from rolls.rules.scenery import Blow, Build
from rolls.rules.visibility import Condition


class CombatantState(NamedTuple):
    character_id: UUID
    place: int
    total: int
    turn: str
    owed: int
    missed: bool
    group: str
    turned_at: sql.Time | None
    has_attacked: bool  # on the turn that it is owed next
    stage_id: UUID | None
    by_sides: bool  # its fight is


@state_slice("combat.Combatant combat.Fight table.Attack characters.Character rolls.Clock")
def order_slice(campaign_id: UUID) -> Mapping[UUID | None, tuple[CombatantState, ...]]:
    """Reads the turn order of each stage that has a fight."""
    query = """
        SELECT who.id, place, total, turn, owed, missed, "group", turned_at, EXISTS (
            SELECT 1 FROM table_attack
            WHERE attacker_id = who.id AND round = COALESCE(clock.round, 1) + 1 - owed), apart_in,
            COALESCE(fight.by_sides, FALSE)
        FROM characters_character who
        JOIN combat_combatant ON character_id = who.id
        LEFT JOIN rolls_clock clock ON clock.campaign_id = who.campaign_id
            AND COALESCE(clock.scene_id, who.campaign_id) = COALESCE(apart_in, who.campaign_id)
        LEFT JOIN combat_fight fight ON fight.campaign_id = who.campaign_id
            AND COALESCE(fight.scene_id, who.campaign_id) = COALESCE(apart_in, who.campaign_id)
        WHERE who.campaign_id = %(campaign)s ORDER BY place"""
    orders: defaultdict[UUID | None, tuple[CombatantState, ...]] = defaultdict(tuple)
    for row in sql.select_planned(CombatantState, query, campaign=campaign_id):
        orders[row.stage_id] += (row,)
    return dict(orders)


class FightState(NamedTuple):
    difficulty: int | None = None
    applies_damage: bool = False
    round_of_last_step: int = 0  # 0 if no turn has ended


@state_slice("combat.Fight")
def fight_slice(campaign_id: UUID) -> Mapping[UUID | None, FightState]:
    query = """
        SELECT scene_id, difficulty, applies_damage, steps FROM combat_fight
        WHERE campaign_id = %(id)s"""
    row: Any = tuple[UUID | None, int | None, bool, Json[list[Any]]]
    return {
        stage_id: FightState(difficulty, applies_damage, steps[-1]["round"] if steps else 0)
        for stage_id, difficulty, applies_damage, steps in sql.select(row, query, id=campaign_id)
    }


def fight_on(campaign_id: UUID, stage_id: UUID | None) -> FightState:
    return slice_of(campaign_id, fight_slice).get(stage_id, FightState())


class PropState(NamedTuple):
    id: UUID
    name: str
    hidden: bool
    build: Build
    dno_left: int
    vulnerable_to: tuple[str, ...]
    weakness: str
    apart_in: UUID | None

    @property
    def short_name(self) -> str:
        return self.name

    @property
    def vulnerabilities(self) -> str:
        blows = (str(BLOW_NAMES[Blow(blow)]).lower() for blow in self.vulnerable_to)
        return ", ".join(filter(None, (*blows, self.weakness)))

    @classmethod
    def of(cls, row: Prop) -> Self:
        blows = tuple(row.vulnerable_to)
        return cls(
            row.id, row.name, row.hidden, row.build, row.dno_left, blows, row.weakness, row.apart_in
        )


@dataclass(frozen=True, eq=False)
class SurroundingsState:
    lights: Mapping[UUID | None, str]  # by scene
    props: tuple[PropState, ...]

    def light_in(self, scene_id: UUID | None) -> Condition:
        return Condition(self.lights.get(scene_id) or self.lights.get(None, Condition.NORMAL))


@state_slice("combat.Surroundings combat.Prop")
def surroundings_slice(campaign_id: UUID) -> SurroundingsState:
    lights = Surroundings.objects.filter(campaign=campaign_id).values_list("scene", "condition")
    props = tuple(map(PropState.of, Prop.objects.filter(campaign=campaign_id)))
    return SurroundingsState(dict(lights), props)


class AttackState(NamedTuple):
    id: UUID
    attacker_id: UUID
    weapon: str
    skill: str  # empty where the GM set the test's terms by hand
    damage: str
    note: str
    scenery: Json[tuple[str, ...]]
    rolled: int | None
    waits: bool


class HitState(NamedTuple):
    """An attack's test that was won, and whose damage is not all settled."""

    test_id: UUID
    attack_id: UUID
    reactor_id: UUID | None
    visibility: str
    scene_id: UUID | None


class TargetState(NamedTuple):
    attack_id: UUID
    is_prop: bool
    hidden: bool
    name: str
    id: UUID
    settled: bool
    # For a circle, which has no name: the ids of those who are only caught in it.
    caught: Json[tuple[UUID, ...]] | None


@dataclass(frozen=True, eq=False)
class Attacks:
    """The attacks that wait for a difficulty or for their damage."""

    by_id: Mapping[UUID, AttackState]  # oldest first
    hits: tuple[HitState, ...]  # oldest first
    targets: Mapping[UUID, list[TargetState]]  # by attack: characters first, the hidden last


_NO_ATTACKS = Attacks({}, (), {})


@state_slice(
    "table.Attack table.AttackTarget table.Obstacle table.Attempt combat.PropTarget combat.Prop"
    " combat.Blast campaigns.Campaign characters.Character rolls.Scene"
)
def attacks_slice(campaign_id: UUID) -> Attacks:
    hits = sql.select_planned(HitState, _HITS, campaign=campaign_id)
    hitting = {each.attack_id for each in hits}
    if not (attacks := sql.select(AttackState, _ATTACKS, campaign=campaign_id, hitting=hitting)):
        return _NO_ATTACKS
    targets = defaultdict(list)
    for target in sorted(sql.select(TargetState, _TARGETS, ids=[each.id for each in attacks])):
        targets[target.attack_id].append(target)
    return Attacks({each.id: each for each in attacks}, hits, dict(targets))


_HITS = f"""
    SELECT obstacle.id, attack_id, reactor_id, visibility, scene_id FROM {IN_PLAY}
    WHERE attack_id IS NOT NULL AND EXISTS (
        SELECT 1 FROM table_attempt
        WHERE obstacle_id = obstacle.id AND standing = 'past' AND NOT void)
    ORDER BY obstacle.created_at, obstacle.id"""

_ATTACKS = """
    SELECT id, attacker_id, weapon, skill, damage, note, scenery, rolled, waits FROM table_attack
    WHERE (campaign_id = %(campaign)s AND waits) OR id IN %(hitting)s
    ORDER BY at, id"""

_TARGETS = """
    SELECT attack_id, FALSE, who.hidden, who.name, who.id, settled, NULL
    FROM table_attacktarget JOIN characters_character who ON who.id = character_id
    WHERE attack_id IN %(ids)s
    UNION ALL SELECT attack_id, TRUE, prop.hidden, prop.name, prop.id, settled, NULL
    FROM combat_proptarget JOIN combat_prop prop ON prop.id = prop_id
    WHERE attack_id IN %(ids)s
    UNION ALL SELECT attack_id, TRUE, FALSE, '', id, settled, CAST(caught AS TEXT)
    FROM combat_blast WHERE attack_id IN %(ids)s"""
