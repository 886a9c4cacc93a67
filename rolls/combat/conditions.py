"""The GM puts conditions and plain tags on characters, and rounds wear them off."""

from collections.abc import Iterable
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.playing import Rules
from campaigns.lib.refusals import Conflict
from campaigns.lib.text import clean_line, clean_number, fold
from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from characters.sheets.catalogue import in_viewer_language
from characters.sheets.state import roster_slice
from rolls.checks.state import health_slice
from rolls.checks.terms import character_in_play
from rolls.combat.borrowing import in_force
from rolls.combat.effects import Effects
from rolls.combat.models import Vitals, vitals_of
from rolls.combat.sight import call_off_blind_shots
from rolls.combat.wording import TAGS, condition_names
from rolls.models import Entry
from rolls.rules.pools import after_rounds, lasting
from rolls.rules.visibility import BLIND

ROUNDS = range(1, 100)
TAG_LIMIT = 80


@action
def set_condition(
    *, by: Member, character_id: UUID, condition: str, on: bool = True, rounds: int | None = None
) -> Entry:
    """Puts on or takes off a condition: one of the game's, by key or name, or else a plain tag."""
    require_gm(by)
    character, rules = character_in_play(by, character_id), by.campaign.rules
    label, held = _("Condition"), lasting(vitals_of(character).conditions)
    typed = clean_line(condition, field="condition", label=label, limit=TAG_LIMIT, required=True)
    key = _key_of(rules, typed, held)
    if rounds is not None:
        clean_number(rounds, field="rounds", label=_("Rounds"), allowed=ROUNDS)
    if not on and key not in held:
        name = in_viewer_language(*condition_names(rules, key))
        message = _("%(name)s is not under “%(condition)s”.")
        raise Conflict(message % {"name": character.name, "condition": name}, "condition")
    effects = Effects()
    effects.set_condition(character, key, on=on, rounds=rounds)
    if key != BLIND:
        return effects.write(by, character)
    call_off_blind_shots(by.campaign)
    return effects.write(by, character, house=in_force(by.campaign).are_house_rules)


def _key_of(rules: Rules, typed: str, held: Iterable[str]) -> str:
    keys = [*held, *rules.conditions, *TAGS, BLIND]
    if typed in keys:
        return typed
    named = (key for key in keys if fold(typed) in map(fold, (key, *condition_names(rules, key))))
    return next(named, typed)


def count_rounds(campaign: Campaign, stage_id: UUID | None, rounds: int) -> None:
    """Counts down the conditions on a stage by `rounds`, which is negative to take rounds back."""
    state = state_of(campaign.id)
    for who, vitals in state[health_slice].vitals.items():
        counted = after_rounds(vitals.conditions, rounds)
        is_changed = counted != vitals.conditions
        if who and is_changed and state[roster_slice][who].face.apart_in == stage_id:
            Vitals.objects.filter(character=who).update(conditions=counted)
