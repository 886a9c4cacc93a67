"""What one seat sees on the table, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.group.seats import occupied
from campaigns.lib.prepared import prepared
from campaigns.lib.sharing import kept_read, shared_read
from campaigns.lib.tables import read_as
from campaigns.lib.text import signed
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from characters.rules.coverage import Cover, covers
from characters.sheets.catalogue import group_name, name_of, skills_of
from characters.sheets.roster import squad
from rolls.checks.terms import Matchup, matchup, skill_named, why_unable
from rolls.checks.wording import name_of_test
from rolls.models import Entry
from rolls.rules.progress import Progress
from rolls.table import attempts, briefs, requests
from rolls.table.briefs import Chances
from rolls.table.in_play import living_in_play
from rolls.table.models import Attempt, Call, Obstacle


@dataclass(frozen=True)
class Row:
    """One character at one obstacle. At a blind one a player gets no rows."""

    character: Character
    progress: Progress
    why_not: str
    chances: Chances | None
    is_asked: bool
    can_try: bool


@dataclass(frozen=True)
class ObstacleCard:
    obstacle: Obstacle
    brief: str
    rows: list[Row]

    @property
    def is_askable(self) -> bool:
        return not (self.obstacle.locked_for_all or self.obstacle.has_lost_its_reactor)

    @property
    def has_catastrophe(self) -> bool:
        return any(row.progress.standing == Standing.LOCKED for row in self.rows)


@dataclass(frozen=True)
class CallCard:
    """A roll that waits for one player. It looks the same whether a reactor is passive or not."""

    call: Call
    character: Character
    title: str
    skill: str
    brief: str
    chance: Fraction | None
    chances: Chances | None


@dataclass(frozen=True)
class Cell:
    character: Character
    level: int
    cover: Cover


@dataclass(frozen=True)
class SkillRow:
    key: str
    name: str
    cells: list[Cell]
    wants_cover: bool = True

    @property
    def is_uncovered(self) -> bool:
        return self.wants_cover and not any(cell.cover for cell in self.cells)


@kept_read()
@prepared
def _squad_ids(campaign: Campaign) -> QuerySet[Character, UUID]:
    return squad(campaign).values_list("id", flat=True)


@shared_read
@prepared
def _waiting_calls(campaign: Campaign) -> QuerySet[Call]:
    return requests.waiting_calls([campaign])


@kept_read("rolls.Scene")
@prepared
def _named_obstacles(campaign: Campaign) -> QuerySet[Obstacle]:
    return attempts.in_play(campaign).exclude(name="")


@prepared
def _known_obstacle_ids(member: Member) -> QuerySet[Obstacle, UUID]:
    known = attempts.known_to(member, attempts.in_play(member.campaign))
    return known.order_by().values_list("id", flat=True)


@shared_read
@prepared
def _attempts_at(obstacles: frozenset[Obstacle]) -> QuerySet[Attempt]:
    return Attempt.objects.filter(obstacle__in=obstacles, void=False)


@shared_read
@prepared
def _ties(campaign: Campaign) -> QuerySet[Attempt]:
    waiting = Attempt.objects.filter(
        obstacle__in=attempts.in_play(campaign),
        awaits_ruling=True,
        character__status=Status.APPROVED,
    )
    return waiting.select_related("obstacle", "character").order_by("-entry__position")


_seats = shared_read(prepared(occupied))


class Board:
    def __init__(self, member: Member) -> None:
        self.member = member
        self.campaign = member.campaign

    @cached_property
    def _characters(self) -> dict[UUID, Character]:
        """Hidden NPCs too, so never hand this to a template."""
        return {each.id: each for each in living_in_play(self.campaign)}

    @cached_property
    def squad(self) -> list[Character]:
        ids = set(_squad_ids(self.campaign))
        return [character for character in self._characters.values() if character.id in ids]

    @cached_property
    def absent(self) -> list[Character]:
        """Players' characters who have not joined the running mission."""
        return [c for c in self._characters.values() if not c.is_npc and c not in self.squad]

    @cached_property
    def own(self) -> list[Character]:
        return [c for c in self._characters.values() if c.player_id == self.member.id]

    @cached_property
    def short_names(self) -> dict[UUID, str]:
        return {each.id: each.short_name for each in self._characters.values() if not each.is_npc}

    @cached_property
    def seats(self) -> list[Member]:
        return _seats(self.campaign)

    @cached_property
    def has_sheet_under_review(self) -> bool:
        return self.member.characters.filter(status=Status.SUBMITTED).exists()

    @cached_property
    def npcs(self) -> list[Character]:
        npcs = (character for character in self._characters.values() if character.is_npc)
        return [npc for npc in npcs if self.member.is_gm or not npc.hidden]

    def specialties(self) -> list[str]:
        rows = (row for character in self.squad for row in character.skills.all())
        return sorted({name for row in rows for name in row.specialties})

    def npc_lines(self, only: Sequence[Character] | None = None) -> list[tuple[Character, str]]:
        """For the GM: each NPC with the levels that set it apart."""
        skills = skills_of(self.campaign)
        lines = []
        for npc in self.npcs if only is None else only:
            rows = sorted(npc.skills.all(), key=lambda row: (-row.level, row.key))
            levels = (
                f"{name_of(skills[r.key])} {signed(r.level)}" for r in rows if r.key in skills
            )
            lines.append((npc, ", ".join(levels)))
        return lines

    def grid(self, shown: Sequence[Character] | None = None) -> list[tuple[str, list[SkillRow]]]:
        """With cells for all the squad, or for those `shown`."""
        shown = self.squad if shown is None else shown
        groups = groupby(skills_of(self.campaign).values(), group_name)
        return [
            (group, [self._skill_row(s.key, name_of(s), shown) for s in skills])
            for group, skills in groups
        ]

    def _skill_row(self, key: str, name: str, shown: Sequence[Character]) -> SkillRow:
        levels = [character.level(key) for character in shown]
        advises = self.campaign.rules.sheet.coverage
        marks = covers(levels) if advises else [Cover.NONE] * len(levels)
        return SkillRow(key, name, list(map(Cell, shown, levels, marks)), advises)

    def own_skills(self) -> list[tuple[Character, list[tuple[str, str, int]]]]:
        """Key, name and level, the best first."""
        skills = skills_of(self.campaign).values()
        return [
            (
                who,
                sorted(
                    ((s.key, name_of(s), who.level(s.key)) for s in skills), key=lambda s: -s[2]
                ),
            )
            for who in self.own
        ]

    @cached_property
    def _calls(self) -> list[Call]:
        return _waiting_calls(self.campaign)

    @cached_property
    def _asked(self) -> set[tuple[UUID, UUID]]:
        return {(call.request.obstacle_id, call.character_id) for call in self._calls}

    @cached_property
    def calls(self) -> list[CallCard]:
        """The GM's are everyone's. A player's wait out of sight while they could not answer."""
        return [
            self._call_card(call, side, self._characters[who.id])
            for call in self._calls
            for side, who in requests.awaited(call).items()
            if self.member.is_gm or self.rolls_for(self._characters[who.id])
        ]

    def rolls_for(self, character: Character) -> bool:
        """Whether it is this seat's own, and the seat can roll for it now."""
        is_own = character.player_id == self.member.id and self.member.plays
        return is_own and (self.member.is_gm or not why_unable(character))

    @cached_property
    def able(self) -> list[Character]:
        return list(filter(self.rolls_for, self.own))

    def is_waiting_for_the_other_side(self) -> bool:
        own = {character.id for character in self.own}
        return any(
            ("agent" in call.hands and call.character_id in own)
            or ("reactor" in call.hands and call.request.obstacle.reactor_id in own)
            for call in self._calls
        )

    def _call_card(self, call: Call, side: str, who: Character) -> CallCard:
        obstacle = call.request.obstacle
        match = self._matchup(obstacle, self._characters[call.character_id])
        chances = briefs.chances_for(self.member, match)
        title = obstacle.name or _("The GM asks")
        if call.request.is_a_challenge:
            title = name_of_test(match.rule)
        if obstacle.target:
            title = _("Attack on %(name)s") % {
                "name": briefs.name_for(self.member, obstacle.target, obstacle.scene_id)
            }
        if side == "agent":
            brief = briefs.brief(self.member, obstacle, self._reactor(obstacle))
            skill, chance = name_of(match.agent.skill), chances.to_win if chances else None
        else:
            names = {"name": briefs.name_for(self.member, match.agent.character, obstacle.scene_id)}
            brief = _("%(name)s acts against you") % names
            if obstacle.attack_id:
                title = _("%(name)s attacks %(target)s") % (names | {"target": who.name})
            if self.member.is_gm:
                brief = _("Reacts to %(name)s") % names
            skill = name_of(skill_named(self.campaign, obstacle.reactor_skill))
            chance = briefs.reactors_chance(match) if chances else None
        return CallCard(call, who, title, skill, brief, chance, chances)

    @cached_property
    def known_obstacles(self) -> list[Obstacle]:
        """Those on the table first, and the latest of them on top."""
        known = _named_obstacles(self.campaign)
        if not self.member.is_gm:
            ids = set(_known_obstacle_ids(self.member)) if known else set()
            known = [each for each in known if each.revealed and each.id in ids]
        return sorted(known, key=lambda each: (each.revealed, each.created_at), reverse=True)

    @cached_property
    def obstacles(self) -> list[ObstacleCard]:
        known = sorted(self.known_obstacles, key=lambda each: (not each.revealed, each.created_at))
        return self.cards(known)

    def cards(self, known: Sequence[Obstacle], *, with_chances: bool = True) -> list[ObstacleCard]:
        made = defaultdict(list)
        for attempt in _attempts_at(frozenset(known)):
            made[attempt.obstacle_id].append(attempt)
        return [
            ObstacleCard(
                obstacle,
                briefs.brief(self.member, obstacle, self._reactor(obstacle)),
                [
                    self._row(obstacle, who, made[obstacle.id], with_chances)
                    for who in self._faces(obstacle, made[obstacle.id])
                ],
            )
            for obstacle in known
        ]

    def _faces(self, obstacle: Obstacle, made: list[Attempt]) -> list[Character]:
        """Whose progress this seat may see."""
        tried = {attempt.character_id for attempt in made}
        outside = tried.difference(c.id for c in self.squad)
        others = [c for c in self._characters.values() if c.id in outside] if outside else []
        everyone = [c for c in (*self.squad, *others) if c.id != obstacle.reactor_id]
        if self.member.is_gm:
            return everyone
        if obstacle.is_blind:
            return []
        own = [c for c in self.own if c.id != obstacle.reactor_id]
        tried_in_the_open = (c for c in everyone if c.id in tried and not c.is_npc and c not in own)
        return [*own, *tried_in_the_open] if obstacle.is_followed else own

    def _row(
        self, obstacle: Obstacle, who: Character, made: list[Attempt], with_chances: bool
    ) -> Row:
        progress = attempts.progress_of(who.id, made)
        bar = progress.bar(self.campaign.round, squad_locked=obstacle.locked_for_all)
        is_own = who.player_id == self.member.id
        is_asked = (self.member.is_gm or is_own) and (obstacle.id, who.id) in self._asked
        is_open = not (requests.is_only_on_request(obstacle) or obstacle.has_lost_its_reactor)
        return Row(
            who,
            progress,
            why_not=attempts.why_not(bar, who, progress) if bar and is_own else "",
            chances=self.chances_at(obstacle, who) if with_chances else None,
            is_asked=is_asked,
            can_try=is_open and not bar and not is_asked and self.rolls_for(who),
        )

    def chances_at(self, obstacle: Obstacle, who: Character) -> Chances | None:
        return briefs.chances_for(self.member, self._matchup(obstacle, who))

    def _reactor(self, obstacle: Obstacle) -> Character | None:
        if not obstacle.reactor_id:
            return None
        return self._characters.get(obstacle.reactor_id) or obstacle.reactor

    def _matchup(self, obstacle: Obstacle, agent: Character) -> Matchup:
        return matchup(obstacle.terms, agent, self._reactor(obstacle))

    def ties(self) -> list[Attempt]:
        """For the GM: attempts that wait for a ruling."""
        with read_as(Entry._meta.db_table, Attempt._meta.db_table):
            return _ties(self.campaign)

    def tie_lines(self) -> list[tuple[Attempt, str]]:
        """With the name of each one's obstacle or, failing that, of its skill."""
        return [
            (tie, tie.obstacle.name or name_of(skill_named(self.campaign, tie.obstacle.skill)))
            for tie in self.ties()
        ]
