"""Hit points, gear and points equal what the standing entries add up to.

The sums are worked out here from the rules, with none of the product's arithmetic.
"""

from collections import Counter, defaultdict

from characters.models import CharacterSkill, LedgerEntry, Participation, Purchase
from characters.sheets.catalogue import scales_of
from characters.sheets.vitality import max_hit_points
from rolls.combat.models import Vitals
from rolls.obstacles.models import Attempt, Call
from tests.random_games.faults import ID, Fault
from tests.random_games.invariants.base import Invariant, facts_of, shifts_of

Line = LedgerEntry.Kind


def standing(log):
    void = {entry.subject_id for entry in log if entry.kind == "void"}
    return [entry for entry in log if entry.id not in void]


def require_equal(what, stored, added_up):
    for key in sorted(stored.keys() | added_up.keys(), key=str):
        if stored.get(key, 0) != added_up.get(key, 0):
            details = f"{key} has {stored.get(key, 0)}, and should have {added_up.get(key, 0)}."
            raise Fault(f"{what} do not add up", details)


class HitPointsAddUp(Invariant):
    def __init__(self, game):
        super().__init__(game)
        self._changes = {}  # by entry: whose hit points it changed, how, and by how much
        for entry in game.log:
            self._note(entry)

    def after(self, step):
        campaign = self.game.campaign
        for entry in step.entries:
            self._note(entry)
        if step.was_taken and step.move.route == "characters:close_mission":
            squad = {str(each.id) for each in campaign.characters.exclude(player=None)}
            self._changes = {
                id: [c for c in made if c[0] not in squad] for id, made in self._changes.items()
            }
        lost = Counter()
        # Whoever's death is undone comes back with 1 hit point, so a death counts even when void.
        stands = {entry.id for entry in standing(self.game.log)}
        for entry in (each for each in self.game.log if each.id in stands or each.kind == "death"):
            for who, how, amount in self._changes.get(entry.id, ()):
                if how == "waking":
                    lost[who] = min(lost[who], amount - 1)
                else:
                    lost[who] = max(lost[who] + (amount if how == "damage" else -amount), 0)
        stored = Vitals.objects.filter(character__campaign=campaign).values_list(
            "character", "lost"
        )
        require_equal("Lost hit points", {str(id): points for id, points in stored}, lost)
        for seat in (each for each in self.game.seats if step.sent[each]):
            shown = dict(_lost_on_screen(seat.page))
            require_equal("Hit points on a screen", shown, {who: lost[who] for who in shown})

    def _note(self, entry):
        facts = facts_of(entry)
        if entry.kind in ("damage", "healing"):
            amount = max(facts["amount"] - facts.get("armour", 0), 0)
            self._changes[entry.id] = [(facts["sides"][0]["character"], entry.kind, amount)]
        elif entry.kind == "effect":
            self._changes[entry.id] = [
                (each["character"], "damage", -each["change"])
                for each in shifts_of(entry)
                if each.get("pool") == "hit_points"
            ]
        elif entry.kind == "death" or facts.get("event") == "woke":
            who = facts["sides"][0]["character"]
            maximum = max_hit_points(self.game.campaign.characters.get(id=who))
            self._changes[entry.id] = [(who, "waking", maximum)]


def _lost_on_screen(page):
    """Each character in a list on the table, with what its "7/12" says that it has lost."""
    for row in page.css("li[id]"):
        figures = [each.text() for each in row.css(".hit-points > span:last-child")]
        if len(figures) == 1 and (who := ID.search(row.id)):
            left, maximum = map(int, figures[0].replace("−", "-").split("/"))
            yield who[0], maximum - left


class GearAddsUp(Invariant):
    """Each step moves an item's counts by what it adds to the standing entries and attacks.

    The GM's edit of an item is in no entry, and a weapon never holds more than a full load.
    """

    def __init__(self, game):
        super().__init__(game)
        self._shifts, self._weapons = {}, {}
        self._note(game.log)
        self._items, self._sums = self._read_items(), self._add_up()

    def after(self, step):
        self._note(step.entries)
        items, sums = self._read_items(), self._add_up()
        is_an_edit = step.move.route == "characters:item" and not step.move.value("change")
        for id, item in items.items():
            before = self._items.get(id)
            if (is_an_edit and id in step.move.address) or not (before or id in sums):
                continue
            quantity, shots, attacks = (
                sums.get(id, Counter())[count] - self._sums.get(id, Counter())[count]
                for count in ("quantity", "ammunition", "attacks")
            )
            quantity += before.quantity if before else 0
            if item.capacity and before:
                shots = min(before.ammunition + shots - attacks, item.capacity)
                require_equal("Shots", {id: item.ammunition}, {id: shots})
            elif item.expendable:
                quantity -= attacks
            require_equal("Quantities", {id: item.quantity}, {id: quantity})
        self._items, self._sums = items, sums

    def _note(self, entries):
        self._shifts |= {e.id: facts_of(e)["shifts"] for e in entries if e.kind == "gear"}

    def _read_items(self):
        carried = self.game.campaign.items.exclude(character=None)
        columns = "id", "quantity", "ammunition", "capacity", "expendable"
        return {str(item.id): item for item in carried.values_list(*columns, named=True)}

    def _add_up(self):
        sums, entries = defaultdict(Counter), standing(self.game.log)
        for entry in entries:
            for shift in self._shifts.get(entry.id, ()):
                sums[shift["item"]].update({c: shift[c] for c in ("quantity", "ammunition")})
        for attack in self._standing_attacks({entry.id for entry in entries}):
            if attack in self._weapons:
                sums[self._weapons[attack]]["attacks"] += 1
        return sums

    def _standing_attacks(self, entry_ids):
        """An attack stands while it waits to be rolled, and then while a roll of it stands."""
        campaign = self.game.campaign
        attacks = list(campaign.attacks.values_list("id", "item", "waits"))
        if not attacks:
            return set()
        self._weapons |= {id: str(item) for id, item, _ in attacks if item}
        rolls = Attempt.objects.filter(obstacle__attack__campaign=campaign)
        calls = Call.objects.filter(request__obstacle__attack__campaign=campaign, waiting=True)
        return {
            *(id for id, _, waits in attacks if waits),
            *(
                id
                for id, roll in rolls.values_list("obstacle__attack", "entry")
                if roll in entry_ids
            ),
            *calls.values_list("request__obstacle__attack", flat=True),
        }


class PointsAddUp(Invariant):
    """Levels and banks follow from the service record, which follows missions and purchases."""

    def after(self, step):
        squad = {"character__campaign": self.game.campaign, "character__player__isnull": False}
        columns = "id", "character", "kind", "undoes", "points", "skill", "levels", "mission"
        lines = list(LedgerEntry.objects.filter(**squad).values_list(*columns, named=True))
        undone = {line.undoes for line in lines}
        stand = [line for line in lines if line.id not in undone and line.kind != Line.UNDO]
        require_equal("Banked points", _total(lines, "points"), _total(stand, "points"))

        scales = scales_of(self.game.campaign)
        skills = CharacterSkill.objects.filter(**squad).values_list("character", "key", "level")
        levels = _total([line for line in stand if line.skill], "levels", "skill")
        stored = {(str(who), key): level for who, key, level in skills}
        stored = {k: n for k, n in stored.items() if k in levels or n != scales[k[1]].start}
        require_equal("Levels", stored, levels)

        spent = Counter()
        for each in Purchase.objects.filter(**squad, state=Purchase.State.APPROVED):
            price = scales[each.skill].price
            spent[(str(each.character_id),)] -= price(each.level) - price(each.from_level)
        purchases = [line for line in stand if line.kind == Line.PURCHASE]
        require_equal("Points spent", _total(purchases, "points"), spent)

        awards = _total([line for line in stand if line.kind == Line.AWARD], "points", "mission")
        parts = Participation.objects.filter(**squad, fell=False)
        due = {
            (str(who), str(mission)): award
            for who, mission, award in parts.values_list("character", "mission", "award")
        }
        # The GM may take back an award that was paid.
        paid = _total([line for line in lines if line.kind == Line.AWARD], "points", "mission")
        due = {key: due[key] for key in due if key in awards or key not in paid}
        require_equal("Awards", awards, due)


def _total(lines, column, *by):
    """By character, and by any further columns."""
    totals = Counter()
    for line in lines:
        key = tuple(str(getattr(line, each)) for each in ("character", *by))
        totals[key] += getattr(line, column)
    return totals
