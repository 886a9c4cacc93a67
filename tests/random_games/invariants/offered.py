import re

from rolls.models import Scene
from tests.random_games.actions import FAIR_REFUSALS, TAKEN_UNOFFERED
from tests.random_games.faults import Fault, problems_in
from tests.random_games.invariants.base import Invariant

OF_A_STAGE = {"combat:next_turn", "combat:previous_turn"}


class OnlyWhatIsOfferedWorks(Invariant):
    """What is offered succeeds. What is not offered is refused, or else changes nothing."""

    def after(self, step):
        move, has_effect = step.move, bool(step.entries or any(step.sent.values()))
        who = "the GM" if move.seat.is_gm else "a player"
        if not step.was_taken and has_effect:
            raise Fault(f"{move.route} is refused, and yet changes the game")
        if move.is_offered and not step.was_taken:
            for field, text in problems_in(step.answer) or [("", "")]:
                if not _is_fair(move, field, text):
                    kind = f"{move.route} is offered to {who}, and refused: …{text[-24:]}"
                    raise Fault(kind, f"{field}: {text}")
        if move.is_offered is False and has_effect and not _is_harmless(who, move):
            raise Fault(f"{move.route} is not offered to {who}, and is taken")


def _is_harmless(who, move):
    """A player may also reload out of turn, and send a whisper whose scene has closed.

    Whoever reads a closed scene has no writing box there, but may post from another tab. So may
    a GM run the fight of one open scene while reading another.
    """
    if move.seat.is_gm and move.route in OF_A_STAGE and move.value("scene") != move.seat.scene:
        return True
    is_elsewhere = move.seat.only_scene not in (move.value("scene"), move.value("place"))
    if move.route == "story:write" and move.seat.page.css_first("#shut p") and is_elsewhere:
        return True
    if move.route == "story:turn" and move.value("reload"):
        return True
    if move.route == "story:write" and move.value("whisper") and move.value("scene"):
        return Scene.objects.filter(id=move.value("scene"), status=Scene.Status.CLOSED).exists()
    return (who, move.route) in TAKEN_UNOFFERED


def _is_fair(move, field, text):
    is_listed = any(re.search(each, f"{move.route} {text}") for each in FAIR_REFUSALS)
    return is_listed or move.filled.explains(field)
