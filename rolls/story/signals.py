from django.dispatch import Signal

# Sent with `post`, under the campaign's lock, just before every version of its text is deleted.
post_withdrawing = Signal()
# These come just before play uses up what was prepared.
# `scene` is about to open for the first time, in the mission `mission_id` or in none.
scene_opening = Signal()
# The prepared post `ready` has become the entry `post`, and is about to be deleted.
post_released = Signal()
# `mission` is about to close its scenes, and to part with those that never opened.
scenes_ending = Signal()
# Sent with `piece`, a placement that the GM has taken out of its scene.
piece_removed = Signal()
