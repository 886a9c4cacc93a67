"""The fight as a table draws it: the order in rows, and the step that one seat takes next."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from campaigns.lib.prepared import prepared
from campaigns.models import Campaign, Member
from campaigns.pictures.tags import avatar
from characters.models import Character
from characters.sheets.likeness import likeness
from rolls.combat.battle import Battle, Fighter
from rolls.combat.offers import OpenAttack, open_attacks
from rolls.table.models import Attack

MOST_OPEN = 8  # attacks listed at once; the next appear as these are settled


@dataclass(frozen=True)
class Row:
    """One turn of the order. It is its region's key, so it is drawn again only when it differs."""

    name: str
    members: tuple[tuple[Fighter, str], ...]  # each with what tells it from the others
    looks: tuple[object, ...] = field(repr=False)  # characters compare by their ids alone

    @property
    def first(self) -> Fighter:
        return self.members[0][0]

    @property
    def portrait(self) -> SafeString:
        """A group has its first member's picture, or else its own initials."""
        who = self.first.character
        name = self.name if len(self.members) > 1 else who.name
        return avatar(name, who.campaign_id, who.portrait_id, "small")

    @property
    def is_current(self) -> bool:
        return any(fighter.is_current for fighter, _label in self.members)

    @property
    def is_out(self) -> bool:
        return all(fighter.state for fighter, _label in self.members)


@prepared
def _attacks_in(campaign: Campaign, round_number: int) -> QuerySet[Attack]:
    return campaign.attacks.filter(round=round_number)


class Lineup:
    def __init__(self, member: Member, battle: Battle) -> None:
        self.member, self.battle = member, battle

    def name(self, character: Character) -> str:
        return character.name_in_short

    def _row(self, group: list[Fighter]) -> Row:
        people = [each.character for each in group]
        looks = tuple((each.name, each.portrait_id, each.hidden) for each in people)
        name = likeness(people[0]) if len(group) > 1 else self.name(people[0])
        labels = (each.name.removeprefix(f"{name} ") for each in people)
        return Row(name, tuple(zip(group, labels, strict=True)), looks)

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(group) for group in self.battle.groups]

    @cached_property
    def current(self) -> Row | None:
        return next((row for row in self.rows if row.is_current), None)

    @cached_property
    def acting(self) -> list[tuple[Fighter, str, bool]]:
        """This seat's to play now, each with its label and whether it has attacked on this turn."""
        mine = [
            (each, label)
            for each, label in (self.current.members if self.current and self.member.plays else ())
            if each.is_current and not each.state
            if self.member.is_gm or each.character.player_id == self.member.id
        ]
        attacks = _attacks_in(self.battle.campaign, self.battle.turn_round) if mine else []
        attacked = {each.attacker_id for each in attacks}
        return [(each, label, each.character.id in attacked) for each, label in mine]

    @cached_property
    def _open(self) -> list[OpenAttack]:
        found = open_attacks(self.member) if self.member.plays else []
        return [self._in_short(each) for each in found if each.attack.skill]

    def _in_short(self, attack: OpenAttack) -> OpenAttack:
        short = {each.name: self.name(each) for each in self.battle.survivors}
        return replace(attack, targets=[short.get(name, name) for name in attack.targets])

    @property
    def attacks(self) -> list[OpenAttack]:
        return self._open[:MOST_OPEN]

    @property
    def attacks_left_out(self) -> int:
        return len(self._open[MOST_OPEN:])

    @property
    def owes_damage(self) -> bool:
        return any(each.awaits == "damage" and each.attack.damage for each in self._open)
