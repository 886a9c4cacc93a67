"""A mission or a game session, looked back on by one viewer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Self

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.models import Campaign, GameSession, Member, Mission
from characters.models import LedgerEntry
from characters.points.service_record import written_in
from characters.sheets.catalogue import recorded_skill_names
from characters.sheets.ledger import Kind
from characters.sheets.partings import ledger_known_to
from rolls.checks.kinds.game_test import GameTest
from rolls.display.markup import Markup
from rolls.display.prose import converted
from rolls.display.storytelling import percent
from rolls.history.chapters import chapters_in
from rolls.history.events import Event, fights_in, notes_of, scenes_in
from rolls.history.filters import Filters, matching
from rolls.history.forum import onlooker, quote_entry
from rolls.history.index import postings
from rolls.history.index.postings import exactly, newest_first, oldest_first, starting
from rolls.history.index.terms import AT_AN_OBSTACLE, FIGHTING, NATURALS, UPSET, term
from rolls.history.luck import MILLION
from rolls.history.outline import session_name
from rolls.history.paging import seen_at, seen_by_position
from rolls.log.kind import Seen

CRITICALS_SHOWN = 12
MOST_READ = 5000  # of the rolls at obstacles, and of the entries of fights


@dataclass
class Passage:
    """How an obstacle went."""

    name: str = ""
    rounds: set[int] = field(default_factory=set)
    past: dict[str, None] = field(default_factory=dict)
    secrecy: str = ""  # what the table lacks of it, in words
    position: int = 0  # of its first roll
    rolls: list[Seen] = field(default_factory=list)

    @property
    def in_words(self) -> str:
        rounds, attempts = len(self.rounds), len(self.rolls)
        took = ngettext("%d round", "%d rounds", rounds) % rounds
        tried = ngettext("%d attempt", "%d attempts", attempts) % attempts
        passed = _("Got past: %(names)s.") % {"names": ", ".join(self.past)}
        return f"{took}, {tried}. " + (passed if self.past else _("Nobody got past."))


@dataclass
class Points:
    name: str = ""
    won: int = 0
    spent: int = 0
    raised: list[str] = field(default_factory=list)

    @property
    def in_words(self) -> str:
        sums = _("won %(won)d, spent %(spent)d") % vars(self)
        return f"{sums} ({', '.join(self.raised)})" if self.raised else sums


class Recap:
    def __init__(self, member: Member, mission: Mission, session: GameSession | None) -> None:
        self.member, self.mission, self.session = member, mission, session
        scope = Filters(session=session.id) if session else Filters(mission=mission.id)
        self._scope = matching(member, scope)
        naturals = [exactly(term("outcome", name)) for name in NATURALS.values()]
        groups = [[exactly(AT_AN_OBSTACLE)], [exactly(FIGHTING)], naturals, [starting(UPSET)]]
        at_obstacles, fighting, criticals, self._upsets = postings.read(member, groups)
        self._at_obstacles = self._scope & postings.any_of(at_obstacles)
        self._fighting = self._scope & postings.any_of(fighting)
        self._criticals = self._scope & postings.any_of(criticals)

    @classmethod
    def for_the_table(
        cls, campaign: Campaign, mission: Mission, session: GameSession | None
    ) -> Self:
        """Returns the recap as the whole table may know it, so that anyone may post it."""
        return cls(onlooker(campaign), mission, session)

    @cached_property
    def public(self) -> Self:
        if not self.member.user_id:
            return self
        return self.for_the_table(self.member.campaign, self.mission, self.session)

    @property
    def title(self) -> str:
        if not self.session:
            return self.mission.name
        return f"{self.mission.name} · {session_name(self.session)}"

    @property
    def entry_count(self) -> int:
        return self._scope.bit_count()

    @cached_property
    def events(self) -> list[Event]:
        """Its scenes, obstacles and fights, chapter by chapter, each where it began."""
        obstacles = (
            Event(
                each.name, each.position, each.in_words, notes_of(each.rolls), each.secrecy, "flag"
            )
            for each in self.obstacles
        )
        chapters = chapters_in(self.member, self._scope)
        scenes = scenes_in(self.member, chapters, self.public._scope)
        fights = fights_in(self.member, islice(oldest_first(self._fighting), MOST_READ))
        events = [*scenes, *fights, *obstacles]
        chapter_at = {place: each.number for each in chapters for place in each.positions}
        return sorted(events, key=lambda event: (chapter_at[event.position], event.position))

    @property
    def omission(self) -> str:
        """A sentence that says so, if there was too much play to sum up all of it."""
        if max(self._at_obstacles.bit_count(), self._fighting.bit_count()) <= MOST_READ:
            return ""
        return _("There is too much to sum up, so the latest fights or obstacles are left out.")

    @cached_property
    def obstacles(self) -> list[Passage]:
        for key, passage in self._passages.items():
            if key not in self.public._passages:
                passage.secrecy = _("The table does not know of this")
            elif passage.in_words != self.public._passages[key].in_words:
                passage.secrecy = _("The table does not know all of this")
        return list(self._passages.values())

    @cached_property
    def _passages(self) -> dict[str | None, Passage]:
        passages: dict[str | None, Passage] = defaultdict(Passage)
        positions = islice(oldest_first(self._at_obstacles), MOST_READ)
        for position, seen in seen_by_position(self.member, positions).items():
            test = seen.content
            assert isinstance(test, GameTest)
            passage = passages[test.obstacle_id]
            passage.name = test.obstacle or ""
            passage.position = passage.position or position
            passage.rounds.add(seen.round)
            passage.rolls.append(seen)
            if test.as_ruled(seen).is_a_win:
                passage.past[test.sides[0].shown_name] = None
        return dict(passages)

    @property
    def has_criticals(self) -> bool:
        return self.member.campaign.rules.main.has_criticals

    @cached_property
    def criticals(self) -> list[Seen]:
        latest = islice(newest_first(self._criticals), CRITICALS_SHOWN)
        return list(seen_at(self.member, sorted(latest)))

    @property
    def more_criticals(self) -> int:
        return max(0, self._criticals.bit_count() - CRITICALS_SHOWN)

    @cached_property
    def upset(self) -> tuple[Seen, str] | None:
        """The least likely success, with its chance."""
        for name, bits in sorted(self._upsets.items()):
            for seen in seen_at(self.member, islice(newest_first(bits & self._scope), 1)):
                return seen, percent(Fraction(int(name.removeprefix(UPSET)), MILLION))
        return None

    @property
    def is_upset_secret(self) -> bool:
        own, public = self.upset, self.public.upset
        return bool(own and not (public and public[0].id == own[0].id))

    def _ledger(self) -> QuerySet[LedgerEntry]:
        """Selects the ledger's lines of this mission with its debrief, or of this session."""
        lines = LedgerEntry.objects.filter(
            mission=self.mission, character__player__isnull=False, undone_by=None
        )
        if self.session:
            lines = lines.filter(written_in(self.session))
        lines = lines.filter(ledger_known_to(self.member))
        return lines.select_related("character", "purchase").order_by(
            "character__created_at", "number"
        )

    @cached_property
    def fallen(self) -> list[LedgerEntry]:
        """The deaths in the mission, but not later ones, whose lines are filed under it too."""
        fell = self.mission.participations.filter(fell=True).values("character")
        return list(self._ledger().filter(kind=Kind.DEATH, character__in=fell))

    @cached_property
    def points(self) -> list[Points]:
        names = recorded_skill_names(self.member.campaign)
        by_character: dict[object, Points] = defaultdict(Points)
        for line in self._ledger().filter(kind__in=[Kind.AWARD, Kind.PURCHASE]):
            points = by_character[line.character_id]
            points.name = line.character.name
            if line.purchase:
                points.spent -= line.points
                points.raised.append(f"{names.get(line.skill, line.skill)} {line.purchase.level}")
            else:
                points.won += line.points
        return list(by_character.values())

    def as_post(self, markup: Markup, site: str, url: str) -> str:
        parts = [markup.heading.format(markup.escape(_("Recap: %s") % self.title))]
        for title, blocks in self._sections(markup, site):
            if any(blocks):
                parts += [markup.heading.format(markup.escape(title)), *blocks]
        return "\n\n".join([*parts, markup.linked(_("The whole recap"), url)])

    def _sections(self, markup: Markup, site: str) -> Iterator[tuple[str, list[str]]]:
        def listed(lines: list[tuple[str, str]]) -> list[str]:
            written = (
                f"• {markup.in_bold(name)}{markup.escape(text and f': {text}')}"
                for name, text in lines
            )
            return [markup.line_break.join(written)]

        def told(event: Event) -> str:
            quotes = (markup.quote(markup.escape(text)) for text in event.quotes)
            return markup.line_break.join([*listed([(event.name, event.in_words)]), *quotes])

        if not self.session:
            yield _("Briefing"), [converted(self.mission.briefing, markup)]
        omitted = [markup.escape(self.omission)] if self.omission else []
        yield _("What happened"), [*map(told, self.events), *omitted]
        yield _("Criticals"), [str(quote_entry(seen, markup, site)) for seen in self.criticals]
        if self.upset:
            title = _("The least likely success") + f" ({self.upset[1]})"
            yield title, [str(quote_entry(self.upset[0], markup, site))]
        yield _("The fallen"), listed([(line.character.name, line.reason) for line in self.fallen])
        if not self.session:
            yield _("Epilogue"), [converted(self.mission.epilogue, markup)]
        yield _("Points"), listed([(each.name, each.in_words) for each in self.points])
