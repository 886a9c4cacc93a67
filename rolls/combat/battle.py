"""What one viewer may know of the fight, read in a fixed number of queries."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from campaigns.lib.prepared import prepared
from campaigns.lib.sharing import shared_read
from campaigns.models import Campaign, Viewer
from characters.models import Character, Status
from characters.sheets.vitality import max_hit_points
from rolls.combat import wording
from rolls.combat.borrowing import in_force
from rolls.combat.models import Combatant, Fight, Prop, Surroundings, fight_of, scene_of, vitals_of
from rolls.combat.order import as_order, steps_of
from rolls.rules.dying import Fate, dying_odds
from rolls.rules.turn_order import Order
from rolls.rules.visibility import Condition
from rolls.table.in_play import everyone_in_play


@dataclass(frozen=True)
class Fighter:
    """None stands for a number that the viewer may not know."""

    character: Character
    hit_points: int | None
    maximum: int | None
    state: str  # "", "down", "dying", "doomed", "unconscious" or "fallen"
    wakes: str
    blind: bool
    initiative: int | None
    is_current: bool
    has_acted: bool = False  # in the table's round
    group: str = ""

    @property
    def state_name(self) -> str:
        return self.wakes or str(wording.STATE_NAMES[self.state])

    @property
    def odds(self) -> Mapping[str, Fraction]:
        chances = dying_odds(self.hit_points or 0)
        return {str(wording.FATE_NAMES[fate]): chance for fate, chance in chances.items()}


@shared_read
@prepared
def _props(campaign: Campaign) -> QuerySet[Prop]:
    return campaign.props.all()


class Battle:
    def __init__(self, campaign: Campaign, viewer: Viewer) -> None:
        self.campaign = campaign
        self.viewer = viewer
        self.rules = in_force(campaign)
        self._made: dict[UUID, Fighter] = {}

    @cached_property
    def _characters(self) -> list[Character]:
        everyone = everyone_in_play(self.campaign)
        return [each for each in everyone if self.viewer.is_gm or not each.hidden]

    @cached_property
    def _combatants(self) -> list[Combatant]:
        fighting = (each.combatant for each in self._characters if hasattr(each, "combatant"))
        return sorted(fighting, key=lambda combatant: combatant.place)

    @cached_property
    def _turns(self) -> Order:
        return as_order(self._combatants, self.campaign.round)

    @cached_property
    def _acting_ids(self) -> tuple[str, ...]:
        return self._turns.acting

    @cached_property
    def fighters(self) -> dict[Character, Fighter]:
        return {each: self._fighter(each) for each in self._characters}

    def fighters_among(self, some: Iterable[Character]) -> dict[Character, Fighter]:
        """A table may have hundreds, and a screen shows few."""
        ids = {each.id for each in some}
        return {each: self._fighter(each) for each in self._characters if each.id in ids}

    def _fighter(self, character: Character) -> Fighter:
        if character.id not in self._made:
            self._made[character.id] = self._new_fighter(character)
        return self._made[character.id]

    def _new_fighter(self, character: Character) -> Fighter:
        vitals, combatant = vitals_of(character), getattr(character, "combatant", None)
        state = self._state(character)
        is_open = state != "fallen" and (self.viewer.is_gm or vitals.is_open_to_players)
        knows_the_total = self.viewer.is_gm or not character.is_npc
        return Fighter(
            character,
            hit_points=vitals.hit_points if is_open else None,
            maximum=max_hit_points(character) if is_open else None,
            state=state,
            wakes=wording.wakes(vitals.fate, vitals.wakes_in) if state == "unconscious" else "",
            blind=vitals.blind and self.rules.visibility,
            initiative=combatant.total if combatant and knows_the_total else None,
            is_current=str(character.id) in self._acting_ids,
            has_acted=bool(combatant) and not self._turns.place(str(character.id)).owed,
            group=combatant.group if combatant else "",
        )

    def _state(self, character: Character) -> str:
        vitals = vitals_of(character)
        if character.status == Status.DEAD:
            return "fallen"
        if not vitals.is_down:
            return ""
        if not self.rules.dying or (character.is_npc and not vitals.fate):
            return "down"
        if not vitals.fate:
            return "dying"
        return "doomed" if vitals.fate == Fate.DEAD else "unconscious"

    @cached_property
    def order(self) -> list[Fighter]:
        return [self._fighter(combatant.character) for combatant in self._combatants]

    @cached_property
    def groups(self) -> list[list[Fighter]]:
        """The order, with those who share a turn as one item."""
        groups: dict[object, list[Fighter]] = {}
        for each in self.order:
            key = each.group or each.character.id, each.character.hidden
            groups.setdefault(key, []).append(each)
        return list(groups.values())

    @cached_property
    def acting(self) -> list[Fighter]:
        """Whose turn it is: one fighter, or a group."""
        by_id = {str(fighter.character.id): fighter for fighter in self.order}
        return [by_id[each] for each in self._acting_ids]

    @property
    def current(self) -> Fighter | None:
        return next(iter(self.acting), None)

    @property
    def round(self) -> int:
        """Of the current turn, which for a GM may be a hidden one that the table has left."""
        return max(self.turn_round - self.campaign.rounds_before_mission, 1)

    @property
    def turn_round(self) -> int:
        """As `round`, but counted from the campaign's first."""
        return self._turns.current_round

    @property
    def turns_left(self) -> int:
        """What Next round would discard."""
        return self._turns.turns_left

    @cached_property
    def fight(self) -> Fight:
        return fight_of(self.campaign)

    @property
    def can_go_back(self) -> bool:
        return self.viewer.is_gm and bool(self.order and steps_of(self.campaign, self.fight))

    @property
    def fallen_npcs(self) -> list[Fighter]:
        """Those whom ending the fight offers to clear."""
        down = (each for each in self.order if each.state not in ("", "fallen"))
        return [each for each in down if each.character.is_npc]

    @cached_property
    def survivors(self) -> list[Character]:
        """Players' characters first."""
        alive = (each for each in self._characters if each.status != Status.DEAD)
        return sorted(alive, key=lambda each: each.is_npc)

    @cached_property
    def living(self) -> list[Fighter]:
        return list(map(self._fighter, self.survivors))

    @cached_property
    def bystanders(self) -> list[Fighter]:
        return [fighter for fighter in self.living if not hasattr(fighter.character, "combatant")]

    @cached_property
    def onlookers(self) -> list[Fighter]:
        """NPCs outside the fight."""
        return [fighter for fighter in self.bystanders if fighter.character.is_npc]

    @cached_property
    def own(self) -> list[Fighter]:
        seat = self.viewer.seat_id
        return [self._fighter(each) for each in self.survivors if seat and each.player_id == seat]

    @cached_property
    def at_deaths_door(self) -> list[Fighter]:
        """Those who wait for their dying roll, or for the GM to confirm it."""
        dying = (each for each in self.survivors if self._state(each) in ("dying", "doomed"))
        return list(map(self._fighter, dying))

    @cached_property
    def scene(self) -> Surroundings:
        return scene_of(self.campaign)

    @cached_property
    def condition(self) -> Condition:
        return Condition(self.scene.condition) if self.rules.visibility else Condition.NORMAL

    @property
    def condition_name(self) -> str:
        return str(wording.CONDITION_NAMES[self.condition])

    def sights(self) -> list[tuple[Fighter, str]]:
        """What the scene means for each of the viewer's characters that it hinders."""
        return [
            (each, wording.sight_line(self.condition, each.character.movement, blind=each.blind))
            for each in self.own
            if each.blind or self.condition != Condition.NORMAL
        ]

    @cached_property
    def props(self) -> list[Prop]:
        props = _props(self.campaign) if self.rules.scenery else []
        return [each for each in props if self.viewer.is_gm or not each.hidden]
