"""Moments at the table that a fight has a say in. A receiver stops one by raising a refusal.

They are signals because fights are a layer above those who send them.
"""

from django.dispatch import Signal

# The seat `by` has advanced the round of `stage_id`.
round_began = Signal()
# Someone has left a fight of `campaign`, and is free to be elsewhere.
fight_left = Signal()
# The GM `by` needs these `things`, which are NPCs or objects, in the scene `scene_id`.
needed_in_scene = Signal()
# What followed from `attempt`, which passed? A receiver returns an `Aftermath`, or None.
aftermath_wanted = Signal()
# The GM has voided the roll of `attempt`.
attempt_voided = Signal()
# The GM has withdrawn a request, or part of one, for a roll at `obstacle`.
request_withdrawn = Signal()
# `campaign` has another game, and is about to close the obstacles that are `unplayable` in it.
game_changed = Signal()
# The GM `by` has voided `entry`, or ruled on it, and `seen` is how it stood before. `passes` is
# None for a void.
entry_judged = Signal()
