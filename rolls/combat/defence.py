"""An attack's difficulty, in a game where that is its target's defence."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from campaigns.games.playing import Rules
from campaigns.slices import state_of
from rolls.checks.state import as_they_stand
from rolls.checks.terms import Terms


def has_defence(rules: Rules) -> bool:
    return bool(rules.sheet.defence and rules.solo)


def against_defence(campaign_id: UUID, terms: Terms, target_ids: Iterable[UUID]) -> Terms:
    """Sets the difficulty to the best of the targets' defences. An NPC's stays concealed."""
    roster = as_they_stand(state_of(campaign_id))
    if not (targets := [roster[who] for who in target_ids]):
        return terms
    allowed = roster.rules.tests[terms.test].difficulties
    best = max(each.figure.defence or 0 for each in targets)
    return replace(
        terms,
        difficulty=min(max(best, allowed[0]), allowed[-1]),
        concealed=any(each.is_npc for each in targets) or None,
    )
