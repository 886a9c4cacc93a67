"""The dice in figures, added up from the tallies of what this viewer may see."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Member
from characters.sheets.catalogue import recorded_skill_names
from characters.sheets.roster import sheets_known_to
from rolls.history import charts
from rolls.history.fairness import fairness
from rolls.history.index.audiences import audiences_of
from rolls.history.index.counts import NOBODY, face_key
from rolls.history.index.indexing import catch_up
from rolls.history.luck import MILLION
from rolls.history.models import Tally
from rolls.rules.odds import sums

ENOUGH_TRIES = 10
CURVES_SHOWN = 24
MOST_COLUMNS = 50
Counts = defaultdict[str, Counter[str]]  # by what is counted, then by detail


@dataclass(frozen=True)
class Roller:
    """A player's character or, with no id, the GM's dice and all the NPCs together."""

    id: str
    name: str
    counts: Counts
    dice: int  # `counts["sum"]` is of the dice that it threw most often; 0 if they have no curve
    sides: int = 6
    best: int = 18

    @property
    def has_curve(self) -> bool:
        return 0 < self.dice * (self.sides - 1) < MOST_COLUMNS

    @property
    def fair_average(self) -> float:
        return self.dice * (self.sides + 1) / 2

    @property
    def throws(self) -> int:
        return self.counts["sum"].total()

    @property
    def average(self) -> float:
        return sum(int(total) * n for total, n in self.counts["sum"].items()) / self.throws

    @property
    def curve(self) -> list[charts.Column]:
        return charts.histogram(_numbered(self.counts["sum"]), sums(self.dice, self.sides))

    @property
    def tries(self) -> int:
        return self.counts["luck"]["tries"]

    @property
    def won(self) -> int:
        return self.counts["luck"]["won"]

    @property
    def expected(self) -> float:
        return self.counts["luck"]["expected"] / MILLION

    @property
    def luck(self) -> float:
        """Successes above what the odds expected, in standard deviations."""
        spread = sqrt(self.counts["luck"]["variance"] / MILLION)
        return (self.won - self.expected) / spread if spread else 0

    @property
    def luck_in_words(self) -> tuple[str, str]:
        """The roller's luck in words, and the tone to show it in."""
        if self.tries < ENOUGH_TRIES:
            return _("Too few rolls to tell"), ""
        if abs(self.luck) < 1:
            return _("As the odds expected"), "info"
        if self.luck > 0:
            return _("Very lucky") if self.luck >= 2 else _("Some luck"), "good"
        return _("Very unlucky") if self.luck <= -2 else _("Some bad luck"), "bad"

    @property
    def luck_bar(self) -> tuple[int, int]:
        return charts.share(self.won, self.tries), charts.share(self.expected, self.tries)

    @property
    def naturals(self) -> tuple[int, int]:
        return self.counts["critical"]["18"], self.counts["critical"]["3"]

    @property
    def expected_naturals(self) -> float:
        return (
            self.throws * float(sums(self.dice, self.sides).get(self.best, 0))
            if self.has_curve
            else 0
        )


class Statistics:
    def __init__(self, member: Member, scope: UUID | None = None) -> None:
        """Adds up the statistics of `scope`, which is a mission or a game session."""
        rules = member.campaign.rules
        self.test, size = rules.main, next(iter(rules.die_sizes), 6)
        by_roller, sides = _tallied(member, scope), range(1, size + 1)
        faces = _numbered(by_roller[NOBODY][face_key(size)])
        self.fairness = fairness([faces.get(face, 0) for face in sides])
        even = dict.fromkeys(sides, Fraction(1, size))
        self.faces = charts.histogram(faces, even) if size <= MOST_COLUMNS else []
        criticals = self.test.test.criticals
        self.rollers = _rollers(member, by_roller, criticals.best if criticals else 0)
        self._skill_names = recorded_skill_names(member.campaign)

    @property
    def fair_average(self) -> float:
        return self.rollers[0].fair_average if self.rollers else 0

    def curves(self) -> list[Roller]:
        rollers = (each for each in self.rollers if each.has_curve)
        return sorted(rollers, key=lambda each: (not each.id, -each.throws))[:CURVES_SHOWN]

    def by_luck(self) -> list[Roller]:
        return sorted((each for each in self.rollers if each.tries), key=lambda each: -each.luck)

    def skills(self) -> list[tuple[str, str, int, int]]:
        """Returns the key, name, uses and bar of each skill that the players' characters rolled."""
        uses = sum((each.counts["skill"] for each in self.rollers if each.id), Counter())
        most = max(uses.values(), default=0)
        return [
            (key, self._skill_names.get(key, key), count, charts.share(count, most))
            for key, count in sorted(uses.items(), key=lambda use: (-use[1], use[0]))
        ]

    def criticals(self) -> list[tuple[Roller, list[int]]]:
        """Returns each roller with three bars: its 18s, its 3s, and what is expected of either."""
        figures = [(each, (*each.naturals, each.expected_naturals)) for each in self.rollers]
        most = max((max(three) for _each, three in figures), default=0)
        return [(each, [charts.share(n, most) for n in three]) for each, three in figures]


def _numbered(counts: Counter[str]) -> dict[int, int]:
    return {int(label): count for label, count in counts.items()}


def _tallied(member: Member, scope: UUID | None) -> defaultdict[str, Counts]:
    catch_up(member.campaign_id)
    tallies = Tally.objects.filter(
        campaign=member.campaign_id,
        scope=scope or member.campaign_id,
        audience__in=audiences_of(member.viewer),
    )
    by_roller: defaultdict[str, Counts] = defaultdict(lambda: defaultdict(Counter))
    for counts in tallies.values_list("counts", flat=True):
        for key, count in counts.items():
            who, what, detail = key.split("|", 2)
            by_roller[who][what][detail] += count
    return by_roller


def _roller(who: str, name: str, counts: Counts, best: int) -> Roller:
    throws = {what: seen.total() for what, seen in counts.items() if what.startswith("sum ")}
    usual = max(sorted(throws), key=throws.__getitem__, default="sum 0d0")
    counts["sum"] = counts[usual]
    dice, sides = map(int, usual.removeprefix("sum ").split("d"))
    return Roller(who, name, counts, dice, sides, best)


def _rollers(member: Member, by_roller: dict[str, Counts], best: int) -> list[Roller]:
    rollers = [
        _roller(str(character_id), name, by_roller.pop(str(character_id)), best)
        for character_id, name in sheets_known_to(member).values_list("id", "name")
        if str(character_id) in by_roller
    ]
    others: Counts = defaultdict(Counter)
    for counts in by_roller.values():
        for what, details in counts.items():
            others[what].update(details)
    rollers.append(_roller("", _("The GM and the NPCs"), others, best))
    return [each for each in rollers if each.throws]
