"""Each pool equals what its standing entries add up to, and so do the conditions with no end."""

from characters.sheets.vitality import figure_of
from rolls.combat.models import Vitals
from tests.random_games.invariants.base import Invariant, shifts_of
from tests.random_games.invariants.sums import require_equal, standing


class PoolsAndConditionsAddUp(Invariant):
    def __init__(self, game):
        super().__init__(game)
        self._before_the_last_close = set()

    def after(self, step):
        if step.was_taken and step.move.route == "characters:close_mission":
            self._before_the_last_close = {entry.id for entry in self.game.log}
        if not any(entry.kind == "effect" for entry in self.game.log):
            return
        effects = [(e, shift) for e in standing(self.game.log) for shift in shifts_of(e)]
        rows = Vitals.objects.filter(character__campaign=self.game.campaign)
        for vitals in rows.select_related("character__campaign"):
            own = [pair for pair in effects if pair[1]["character"] == str(vitals.character_id)]
            for pool in self.game.campaign.game.pools:
                self._check_pool(vitals, pool, [p for p in own if p[1].get("pool") == pool.key])
            last = {shift["condition"]: shift for _entry, shift in own if "condition" in shift}
            endless = {key: 1 for key, s in last.items() if s["on"] and not s["rounds"]}
            stored = {key: 1 for key, rounds in vitals.conditions.items() if rounds is None}
            require_equal("Conditions", stored, endless)

    def _check_pool(self, vitals, pool, changes):
        if not (changes or vitals.pools.get(pool.key)):
            return
        maximum = figure_of(vitals.character).maximum(pool.key)
        if any(shift["max"] != maximum for _entry, shift in changes):
            return  # Its sheet has changed since, and with it what each gain was worth.
        is_refilled = pool.refills != "never" and not vitals.character.is_npc
        now = start = maximum if pool.starts == "full" else 0
        for entry, shift in changes:
            is_forgotten = is_refilled and entry.id in self._before_the_last_close
            if is_forgotten or entry.facts["cause"] in ("rest", "scene"):
                now = start
            else:
                now = min(max(now + shift["change"], 0), maximum)
        require_equal("Pools", {pool.key: start + vitals.pools.get(pool.key, 0)}, {pool.key: now})
