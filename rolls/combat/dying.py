"""The dying roll, the time that it takes to wake, and the GM's last word on a death."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.dice import Throw
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from characters.models import Status
from characters.points.deaths import record_death
from characters.sheets.vitality import max_hit_points
from rolls import log
from rolls.checks import throwing
from rolls.checks.terms import character_in_play
from rolls.combat.borrowing import in_force, require_rule
from rolls.combat.kinds.death import Death, DyingRoll
from rolls.combat.kinds.fight import FightEvent, fighter
from rolls.combat.kinds.harm import Harming
from rolls.combat.models import Harm, Vitals, combatants_on, fight_of, harms_to, vitals_of
from rolls.log import gate
from rolls.log.clocks import clock_at
from rolls.log.places import current_stage
from rolls.models import Entry
from rolls.obstacles.rulings import void
from rolls.rules.dying import DYING_DICE, Change, Fate, countdown, fate_of, lost_after
from rolls.rules.turn_order import STEPS_KEPT

HOURS = range(1, 24 * 366 + 1)
DURATIONS = range(1, 100)


@action
def roll_dying(*, by: Member, character_id: UUID, faces: Sequence[int] | None = None) -> Entry:
    """Makes the dying roll. `faces` are physical dice: the 2d6, and perhaps the duration's 1d6."""
    require_player(by)
    character = character_in_play(by, character_id)
    if not by.is_gm and character.player_id != by.id:
        raise Forbidden(_("This character belongs to another player."))
    require_rule(by.campaign, "dying")
    vitals = _down(vitals_of(character))
    if vitals.fate:
        raise Conflict(_("%(name)s has already made the dying roll.") % {"name": character.name})
    if faces is not None:
        _check_faces(by, faces)
    entered = list(faces or ())
    throw = Throw(throwing.hand(DYING_DICE, entered[:DYING_DICE] or None).faces, vitals.hit_points)
    fate = fate_of(throw)
    duration = 0 if fate == Fate.DEAD else throwing.hand(1, entered[DYING_DICE:] or None).faces[0]
    side = fighter(
        character,
        conceal=not vitals.shown,
        dice=list(throw.faces),
        level=throw.modifier,
        total=throw.total,
        by_gm=character.player_id not in (None, by.id),
    )
    roll = DyingRoll(sides=[side], outcome=fate.value, duration=duration, physical=bool(entered))
    if duration and len(entered) == DYING_DICE:
        roll = roll.model_copy(update={"duration_by_server": True})
    entry = roll.write(by)
    vitals.fate, vitals.fate_entry, vitals.wakes_in = fate, entry, countdown(fate, duration)
    vitals.save()
    return entry


def _check_faces(by: Member, faces: Sequence[int]) -> None:
    throwing.require_physical_dice_allowed(by)
    if len(faces) - DYING_DICE not in (0, 1) or not all(1 <= face <= 6 for face in faces):
        message = _("Physical dice: give two faces from 1 to 6, and a third for the duration.")
        raise Invalid(message, "dice")


def _down(vitals: Vitals) -> Vitals:
    if not vitals.is_down:
        raise Conflict(_("%(name)s is still standing.") % {"name": vitals.character.name})
    return vitals


@action
def rule_fate(*, by: Member, character_id: UUID, fate: str, duration: int, note: str = "") -> Entry:
    """Overrules the dying roll, or stands in for it: the character lives, and wakes when told."""
    require_gm(by)
    require_rule(by.campaign, "dying")
    vitals = _down(vitals_of(character_in_play(by, character_id)))
    if fate not in (Fate.DAYS, Fate.HOURS, Fate.TURNS):
        raise Invalid(_("Choose turns, hours or days."), "fate")
    clean_number(duration, field="duration", label=_("Duration"), allowed=DURATIONS)
    sides, note = [fighter(vitals.character)], log.clean_note(note)
    spared = FightEvent(event="spared", sides=sides, fate=str(fate), duration=duration, note=note)
    vitals.fate, vitals.fate_entry = fate, None
    vitals.wakes_in = countdown(Fate(fate), duration)
    vitals.save()
    return spared.write(by)


@action
def wake(*, by: Member, character_id: UUID) -> None:
    require_gm(by)
    vitals = _down(vitals_of(character_in_play(by, character_id)))
    _wake(by, vitals)


@action
def confirm_death(*, by: Member, character_id: UUID) -> Entry:
    """Records a death. Undoing it, by a void or otherwise, leaves the character 1 hit point."""
    require_gm(by)
    vitals = _down(vitals_of(character_in_play(by, character_id)))
    record_death(by=by, character_id=character_id)
    entry = Death(sides=[fighter(vitals.character)], **_killed_by(by, vitals)).write(by)
    _come_to(vitals, entry)
    return entry


def _killed_by(by: Member, vitals: Vitals) -> dict[str, Any]:
    """Ties an NPC's death to the blow that felled it, unless a dying roll came between."""
    harms = harms_to(vitals.character).select_related("entry")
    if not vitals.character.is_npc or vitals.fate or not (last := harms.last()):
        return {}
    blow = gate.seen_by(by.viewer, last.entry)
    facts = blow and blow.content
    if not (isinstance(facts, Harming) and facts.deed and facts.fells):
        return {}
    is_with_its_cast = last.entry.readers and last.entry.scene_id == vitals.character.apart_in
    return facts.links if last.entry.known or is_with_its_cast else {"follows_unseen": facts.deed}


def _wake(by: Member, vitals: Vitals) -> Entry:
    entry = FightEvent(event="woke", sides=[fighter(vitals.character)]).write(by)
    _come_to(vitals, entry)
    return entry


def _come_to(vitals: Vitals, entry: Entry) -> None:
    Harm.upon(vitals, Change.WAKING, entry=entry).save()
    vitals.lost = lost_after(vitals.lost, Change.WAKING, 0, max_hit_points(vitals.character))
    vitals.forget_fate()
    vitals.save()


@action
def pass_time(*, by: Member, hours: int) -> None:
    """Lets hours of game time pass in the current place. Those out only for turns wake."""
    require_gm(by)
    require_rule(by.campaign, "dying")
    clean_number(hours, field="hours", label=_("Hours"), allowed=HOURS)
    FightEvent(event="time", hours=hours).write(by)
    for vitals in _unconscious(by.campaign, current_stage(by.campaign_id)):
        _count_down(by, vitals, vitals.wakes_in if vitals.fate == Fate.TURNS else hours)


def count_a_round(by: Member, stage_id: UUID | None) -> None:
    campaign, counted = by.campaign, []
    now = clock_at(campaign.id, stage_id).round
    if not in_force(campaign).dying:
        return
    for vitals in _unconscious(campaign, stage_id).filter(fate=Fate.TURNS):
        before = {"round": now, "vitals": str(vitals.id), "wakes_in": vitals.wakes_in}
        woke = _count_down(by, vitals, 1)
        counted.append(before | {"woke": str(woke.id) if woke else None})
    if counted and combatants_on(campaign, stage_id).exists():
        fight = fight_of(campaign, stage_id)
        kept = [each for each in fight.countdowns if each["round"] > now - STEPS_KEPT]
        fight.countdowns = kept + counted
        fight.save()


def take_back_rounds(by: Member, stage_id: UUID | None) -> None:
    """Undoes `count_a_round` for the rounds after the stage's, except where more came of it."""
    fight, now = fight_of(by.campaign, stage_id), clock_at(by.campaign_id, stage_id).round
    while fight.countdowns and fight.countdowns[-1]["round"] > now:
        counted = fight.countdowns.pop()
        if counted["woke"]:
            if Harm.objects.filter(entry=counted["woke"], character__status=Status.APPROVED):
                void(by=by, entry_id=UUID(counted["woke"]))
        else:
            asleep = Vitals.objects.filter(id=counted["vitals"], fate=Fate.TURNS)
            asleep.filter(wakes_in=counted["wakes_in"] - 1).update(wakes_in=counted["wakes_in"])
    fight.save(update_fields=["countdowns"])


def _unconscious(campaign: Campaign, stage_id: UUID | None) -> QuerySet[Vitals]:
    living = Vitals.objects.filter(character__campaign=campaign, character__status=Status.APPROVED)
    sleepers = living.filter(wakes_in__gt=0, character__apart_in=stage_id).select_related(
        "character__campaign"
    )
    return sleepers.order_by("character__created_at")


def _count_down(by: Member, vitals: Vitals, passed: int) -> Entry | None:
    """Brings someone's waking nearer by `passed`, and returns its entry if they wake."""
    if not vitals.is_down:  # the GM has since raised the maximum
        vitals.forget_fate()
        vitals.save()
    elif passed >= vitals.wakes_in:
        return _wake(by, vitals)
    else:
        vitals.wakes_in -= passed
        vitals.save()
    return None
