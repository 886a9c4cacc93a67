from math import dist

from characters.models import Character
from rolls.combat.borrowing import in_force
from rolls.combat.models import Surroundings, vitals_of
from rolls.maps.models import Spot
from rolls.rules.ground import PARTS
from tests.random_games.faults import Fault
from tests.random_games.invariants.base import Invariant
from tests.random_games.maps import shown_on


class MapsShowOnlyWhatIsInSight(Invariant):
    """Each position on a player's screen is checked against the rows, with none of the state."""

    def after(self, step):
        move = step.move
        if move.route in ("maps:move", "maps:take_off") and step.was_taken and not move.seat.is_gm:
            own = Character.objects.filter(id=move.value("thing"), player=move.seat.member)
            if not own.exists():
                raise Fault("A player moves what is not theirs")
        if move.route.startswith("maps:") and step.entries:
            raise Fault(f"{move.route} writes in the log")
        for seat in (each for each in self.game.players if step.sent[each]):
            ground, _tokens, shown = shown_on(seat)
            if shown:
                self._check(seat, ground.scene_id, shown)

    def _check(self, seat, scene_id, shown):
        rows = Spot.objects.filter(map__scene=scene_id).select_related("map", "character", "prop")
        spots = {str(each.character_id or each.prop_id): each for each in rows}
        own = [s for s in rows if s.character and s.character.player_id == seat.member.id]
        for spot in (spots[who] for who in shown if spots[who] not in own):
            thing = spot.character or spot.prop
            if thing.hidden and not thing.apart_in:
                raise Fault("A player is sent the place of someone hidden", thing.name)
            if any(a <= spot.x <= c and b <= spot.y <= d for a, b, c, d in spot.map.covers):
                raise Fault("A player is sent a place under a cover", thing.name)
            if (light := self._light(scene_id)) != "normal" and not any(
                light != "darkness"
                and not vitals_of(eye.character).blind
                and dist(_metres(eye), _metres(spot)) < eye.character.movement + 0.01
                for eye in own
            ):
                raise Fault(f"A player is sent a place beyond their sight in {light}", thing.name)

    def _light(self, scene_id):
        self.game.campaign.refresh_from_db()
        rows = Surroundings.objects.filter(campaign=self.game.campaign)
        lights = dict(rows.values_list("scene", "condition"))
        light = lights.get(scene_id) or lights.get(None, "normal")
        return light if in_force(self.game.campaign).visibility else "normal"


def _metres(spot):
    return spot.x * spot.map.width / PARTS, spot.y * spot.map.height / PARTS
