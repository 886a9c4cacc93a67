from campaigns.slices import state_of
from rolls.combat.models import Combatant
from rolls.notify.state import away_slice
from rolls.notify.waiting import waits_in
from rolls.obstacles.state import obstacles_slice
from rolls.story.state import calling_posts_slice
from tests.random_games.faults import Fault
from tests.random_games.invariants.base import Invariant

KINDS_OF_PLAY = {"call", "request", "turn", "move", "ruling"}


class SomebodyHasTheMove(Invariant):
    """While a call, a request or a fight is open, it waits for a GM or for someone not away."""

    def after(self, step):
        campaign = self.game.campaign
        seats = [member.seat for member in campaign.members.all()]
        state = state_of(campaign.id, [seat.id for seat in seats])
        is_open = {
            "a call": any(post.silent for post in state[calling_posts_slice]),
            "a request": state[obstacles_slice].calls,
            "a fight": Combatant.objects.filter(character__campaign=campaign).exists(),
        }
        present = (seat for seat in seats if seat.is_gm or seat.id not in state[away_slice])
        kinds = {item.kind for seat in present for item in waits_in(state, seat)}
        for name in filter(is_open.get, is_open):
            if not kinds & KINDS_OF_PLAY:
                raise Fault(f"Nobody is awaited, though {name} is open")
