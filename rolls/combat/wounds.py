"""Damage and healing. Hit points go below zero, and never above the maximum."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib import rows
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from characters.gear.items import armour_of
from characters.models import Character
from characters.sheets.checking import HIT_POINTS, MOVEMENT
from characters.sheets.npcs import gms_npc
from characters.sheets.vitality import max_hit_points
from rolls import log
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.terms import character_in_play
from rolls.checks.throwing import Entered
from rolls.checks.typed_dice import read_formula, roll_formula
from rolls.combat import settling
from rolls.combat.effects import change_hit_points
from rolls.combat.kinds.fight import fighter
from rolls.combat.kinds.harm import Damage, Healing, HitPoints
from rolls.combat.models import Vitals, vitals_of
from rolls.log.places import at_scene
from rolls.models import Entry
from rolls.obstacles.models import Obstacle
from rolls.rules.dying import Change

MAX_AMOUNT = 9999


def roll_amount(
    text: str,
    side: SideFacts,
    campaign: Campaign | None = None,
    attacker: Character | None = None,
    dice: Entered | None = None,
) -> tuple[int, SideFacts]:
    """Evaluates a number, or dice that `side` rolls. A result below 0 counts as 0."""
    if not text.strip():
        raise Invalid(_("Type a number, or dice like 2d6+1."), "amount")
    expression = read_formula(text, campaign, "amount")
    if expression.target or expression.repeats > 1:
        message = _("An amount is one number: leave out the repeat or the comparison.")
        raise Invalid(message, "amount")
    (side,) = roll_formula(expression, side, attacker, dice, field="amount")
    total = side.total or 0
    amount = max(total, 0) if side.dice or expression.names else total
    clean_number(amount, field="amount", label=_("Amount"), allowed=range(MAX_AMOUNT + 1))
    return amount, side.model_copy(
        update={"expression": str(expression), "label": expression.label}
    )


@action
def hurt(
    *, by: Member, character_id: UUID, amount: str, note: str = "", hit_id: UUID | None = None
) -> Entry:
    """Deals damage.

    With `hit_id` it answers that test, and skills in `amount` are the attacker's.
    """
    require_gm(by)
    character = character_in_play(by, character_id)
    if hit_id:
        return hit(by, character, amount, _open_test(by, hit_id), note)
    return _change(by, vitals_of(character), Change.DAMAGE, amount, note)


def hit(by: Member, target: Character, amount: str, test: Obstacle, note: str = "") -> Entry:
    """Deals the damage of an attack's test, less the target's armour. The caller checks who may."""
    settling.mark(test, target, settled=True)
    with at_scene(by.campaign_id, test.scene_id):
        return _change(by, vitals_of(target), Change.DAMAGE, amount, note, test)


@action
def heal(*, by: Member, character_id: UUID, amount: str, note: str = "") -> Entry:
    """Heals a character, who wakes if that brings it above 0 hit points."""
    require_gm(by)
    vitals = vitals_of(character_in_play(by, character_id))
    return _change(by, vitals, Change.HEALING, amount, note)


@action
def settle_hit(*, by: Member, hit_id: UUID) -> None:
    """Settles a hit with no damage."""
    require_gm(by)
    settling.mark(_open_test(by, hit_id), None, settled=True)


def _open_test(by: Member, hit_id: UUID) -> Obstacle:
    tests = Obstacle.objects.filter(campaign=by.campaign, attack__isnull=False, closed=False)
    if not (test := tests.filter(id=hit_id).first()):
        raise settling.already_settled()
    if not tests.filter(settling.HITS, id=hit_id).exists():
        raise settling.no_hit()
    return test


def _change(
    by: Member,
    vitals: Vitals,
    change: Change,
    text: str,
    note: str,
    test: Obstacle | None = None,
) -> Entry:
    character, note = vitals.character, log.clean_note(note)
    attacker = test.attack.attacker if test and test.attack else None
    rolled, side = roll_amount(text, fighter(character), by.campaign, attacker)
    armour = armour_of(character) if test else 0
    amount = max(rolled - armour, 0)
    before, maximum = vitals.hit_points, max_hit_points(character)
    harm = change_hit_points(vitals, change, amount)
    harm.hit = test
    if_any: dict[str, Any] = {"armour": armour} if armour else {}
    if test:
        if_any |= settling.deed_of(test)
    harm.entry = (Damage if change == Change.DAMAGE else Healing)(
        sides=[side],
        amount=rolled,
        note=note,
        down=vitals.is_down,
        was_down=before <= 0,
        hit_points=HitPoints(before=before, after=vitals.hit_points, of=maximum),
        is_hidden=character.hidden or not vitals.is_open_to_players,
        **if_any,
    ).write(by, secret=bool(test and settling.is_struck_unseen(test, character)))
    return rows.insert(harm).entry


@action
def set_figures(*, by: Member, npc_id: UUID, maximum: int | None, movement: int | None) -> None:
    """Sets an NPC's hit points (None is the default) and movement (None is no change)."""
    npc = gms_npc(by, npc_id)
    if maximum is not None:
        clean_number(maximum, field="maximum", label=_("Hit points"), allowed=HIT_POINTS)
    if movement is not None:
        npc.movement = clean_number(
            movement, field="movement", label=_("Movement"), allowed=MOVEMENT
        )
    npc.max_hit_points = maximum
    npc.save()


@action
def show_hit_points(*, by: Member, npc_id: UUID, shown: bool) -> None:
    vitals = vitals_of(gms_npc(by, npc_id))
    vitals.shown = shown
    vitals.save()
