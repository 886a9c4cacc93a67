"""Changes pools and conditions, and writes what one deed changed as one entry with one Undo."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.names import HIT_POINTS
from campaigns.lib.refusals import Conflict, TooLarge
from campaigns.models import Member
from campaigns.slices import slice_of
from characters.models import Character
from characters.sheets.vitality import max_hit_points
from rolls import log
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.state import figure_now
from rolls.combat.borrowing import in_force
from rolls.combat.kinds.effect import BREAKS, Cause, Effect, Shift
from rolls.combat.kinds.fight import fighter
from rolls.combat.models import Harm, Vitals, vitals_of
from rolls.combat.state import order_slice
from rolls.combat.wording import condition_names
from rolls.log.places import on_stage
from rolls.models import Entry, Visibility
from rolls.rules.dying import Change, Fate, lost_after
from rolls.rules.pools import lasting, moved

MAX_CONDITIONS = 20  # the most that one character may have


def change_hit_points(vitals: Vitals, change: Change, amount: int) -> Harm:
    """Changes hit points, and returns the unsaved `Harm`, which the caller ties to its entry."""
    character, was_down = vitals.character, vitals.is_down
    is_doomed = was_down and vitals.fate == Fate.DEAD
    if change == Change.HEALING and is_doomed and in_force(character.campaign).dying:
        message = _("The dice say that %(name)s is dead. Confirm it, or spare them first.")
        raise Conflict(message % {"name": character.name})
    harm = Harm.upon(vitals, change, amount=amount)
    vitals.lost = lost_after(vitals.lost, change, amount, max_hit_points(character))
    # A fresh wound at 0 or below calls for a fresh dying roll.
    if (change == Change.DAMAGE and amount and not is_doomed) or not vitals.is_down:
        vitals.forget_fate()
    vitals.save()
    return harm


def _has_acted(character: Character) -> bool:
    order = slice_of(character.campaign_id, order_slice).get(character.apart_in, ())
    return any(each.character_id == character.id and not each.owed for each in order)


class Effects:
    """Makes changes and gathers them for one entry. Pass the same row for a character each time."""

    def __init__(self) -> None:
        self._made: list[tuple[Harm, Shift]] = []

    def __bool__(self) -> bool:
        return bool(self._made)

    def add(self, character: Character, pool: str, amount: int, *, is_cost: bool = False) -> None:
        """Adds to a pool, up to its maximum. A negative amount is taken away."""
        change = Change.DAMAGE if amount < 0 else Change.HEALING
        self._move(character, pool, change, amount, **({"is_cost": True} if is_cost else {}))

    def refill(self, character: Character, pool: str) -> None:
        if so_far := vitals_of(character).pools.get(pool):
            self._move(character, pool, Change.REFILL, -so_far)

    def _move(
        self, character: Character, pool: str, change: Change, amount: int, **facts: Any
    ) -> None:
        vitals, figure = vitals_of(character), figure_now(character)
        was_down, (before, maximum) = vitals.is_down, figure.pool(pool)
        if pool == HIT_POINTS:
            harm = change_hit_points(vitals, change, abs(amount))
        else:
            harm = Harm.upon(vitals, change, key=pool, amount=abs(amount))
            so_far = vitals.pools.get(pool, 0)
            vitals.pools[pool] = moved(figure, pool, [(change, abs(amount))], so_far)
            vitals.save()
        if vitals.is_down != was_down:
            facts.update(down=vitals.is_down)
        facts |= {"before": before, "now": figure_now(character).pool(pool).now, "max": maximum}
        names = character.campaign.rules.label(pool)
        self._note(harm, vitals, names, pool=pool, change=amount, **facts)

    def set_condition(
        self, character: Character, key: str, *, on: bool, rounds: int | None = None
    ) -> None:
        """Sets a condition. With no `rounds` it lasts as the game says, or until it is removed."""
        vitals, rules = vitals_of(character), character.campaign.rules
        before = {key: vitals.conditions.pop(key)} if key in vitals.conditions else {}
        harm = Harm.upon(vitals, Change.CONDITION, key=key, condition_before=before)
        facts: dict[str, Any] = {"condition": key, "on": on}
        if on:
            if len(lasting(vitals.conditions)) >= MAX_CONDITIONS:
                message = _("%(name)s already has %(limit)d conditions. Remove one first.")
                raise TooLarge(message % {"name": character.name, "limit": MAX_CONDITIONS})
            usual = rules.conditions[key].rounds if key in rules.conditions else None
            rounds = rounds or usual
            # A round in which its bearer has acted does not count, or a short one would be wasted.
            vitals.conditions[key] = rounds and rounds + _has_acted(character)
            facts.update(rounds=rounds)
        vitals.save()
        self._note(harm, vitals, condition_names(rules, key), **facts)

    def _note(self, harm: Harm, vitals: Vitals, names: Sequence[str], **facts: Any) -> None:
        who, conceal = vitals.character, not vitals.is_open_to_players
        shift = Shift.of(who, conceal=conceal, scene_id=who.apart_in, names=list(names), **facts)
        self._made.append((harm, shift))

    def write(
        self,
        by: Member,
        *present: Character,
        cause: Cause = "",
        rolled: Sequence[SideFacts] = (),
        **facts: Any,
    ) -> Entry:
        """Logs the changes where the first of `present` is, who caused them unless it is a break.

        What only NPCs have a part in, and changes nothing that players may know, is secret.
        """
        shifts = [shift for _harm, shift in self._made]
        is_secret = all(each.is_npc for each in present) and all(map(_is_the_gms, shifts))
        withheld = [] if is_secret else list(filter(_is_the_gms, shifts))
        if withheld:
            facts.update(secret_changes=withheld)
        if cause not in BREAKS:
            facts.update(sides=list(rolled) or [fighter(present[0])])
        facts.setdefault("house", by.campaign.rules.main.is_built_in)
        shown = [each for each in shifts if is_secret or not _is_the_gms(each)]
        effect = Effect(cause=cause, changes=shown, is_concealed=present[0].is_npc, **facts)
        draft = log.NewEntry.of(effect, Visibility.SECRET if is_secret else Visibility.PUBLIC)
        with on_stage(by.campaign_id, present[0].apart_in):
            entry = log.append(by, draft)
        for harm, _shift in self._made:
            harm.entry = entry
            harm.save()
        return entry


def _is_the_gms(shift: Shift) -> bool:
    """Whether a change is for GMs only. Of an NPC, players see wounds, cures and conditions."""
    is_plain_to_see = shift.condition or (shift.pool == HIT_POINTS and not shift.is_cost)
    return shift.is_hidden or (shift.npc and not is_plain_to_see)
