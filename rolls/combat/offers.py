"""The weapons and the targets that the attack dialog offers."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from campaigns.models import Member
from characters.models import Character, Item
from characters.sheets.catalogue import skill_names
from characters.sheets.item_designs import ItemDesign, numbers_in_words
from characters.sheets.state import Face
from rolls.combat import acting
from rolls.combat.battle import Battle, Fighter
from rolls.combat.bearings import ARMS_REACH, Bearings, Circle, bearings_of, require_bearings
from rolls.combat.defence import has_defence
from rolls.combat.sight import why_not_in_reach
from rolls.combat.state import PropState
from rolls.obstacles.models import AttackTarget
from rolls.rules.visibility import sight


@dataclass(frozen=True)
class WeaponOffer:
    item: Item
    numbers: str
    skill: str  # its name
    level: int
    why_not: str  # empty if it can be used now
    is_usual: bool


@dataclass(frozen=True)
class TargetOffer:
    target: Face | PropState
    state: str  # in words; empty for someone standing, or something whole
    is_usual: bool
    is_likely: bool = True  # False for an ally, or someone who takes no part
    is_aimed_at: bool = False  # picked on the map, before the dialog opened
    distance: int | None = None  # by the map, if the seat sees it there


@dataclass(frozen=True)
class CircleOffer:
    circle: Circle
    distance: int  # to its centre
    inside: list[TargetOffer]  # only those whom the seat sees


@dataclass(frozen=True)
class AttackOffer:
    attacker: Character
    weapons: list[WeaponOffer]
    targets: list[TargetOffer]  # the likeliest first, and objects last
    rolls_at_once: bool  # False if it will wait for the GM
    difficulty: int | None  # unless the GM names another; None if it waits or is a defence
    is_on_a_map: bool = False
    circle: CircleOffer | None = None
    sight: int | None = None  # the attacker's, in metres; None has no limit

    @property
    def ready(self) -> WeaponOffer | None:
        """What the dialog opens with: the usual weapon, or else another that can be used.

        For a circle, a weapon that is spent, such as a grenade, comes before those.
        On a map, so does one that reaches the face that was tapped, or else the nearest foe.
        """
        usable = [each for each in self.weapons if not each.why_not]
        thrown = [each for each in usable if self.circle and each.item.expendable]
        usable = thrown or [each for each in usable if each.is_usual or not each.item.expendable]
        foes = (each for each in self.likely if each.is_aimed_at or not each.state)
        metres = min((each.distance for each in foes if each.distance is not None), default=0)
        reaching = [each for each in usable if (each.item.range or ARMS_REACH) >= metres]
        return min(reaching or usable, key=lambda each: not each.is_usual, default=None)

    def reaches(self, target: TargetOffer) -> bool:
        """Whether a target on the map is in sight, and in reach of the weapon picked for it."""
        if target.distance is None:
            return False
        weapon = self.aimed_at([str(target.target.id)]).ready
        limits = (weapon.item.range or 0 if weapon else 0, self.sight)
        return target.distance <= max(ARMS_REACH, min(each for each in limits if each is not None))

    def aimed_at(self, ids: Collection[str]) -> "AttackOffer":
        return replace(self, targets=picking(self.targets, ids))

    @property
    def picked(self) -> list[Face]:
        """The characters that were tapped or circled on the map, less the attacker."""
        aimed = [each for each in self.targets if each.is_aimed_at]
        things = (each.target for each in (self.circle.inside if self.circle else aimed))
        return [each for each in things if isinstance(each, Face) and each.id != self.attacker.id]

    @property
    def likely(self) -> list[TargetOffer]:
        return [each for each in self.targets if each.is_likely] or self.targets

    @property
    def unlikely(self) -> list[TargetOffer]:
        return [each for each in self.targets if each not in self.likely]


def picking(targets: list[TargetOffer], ids: Collection[str]) -> list[TargetOffer]:
    """Puts the targets that were picked on the map first, and the rest out of the way."""
    if not (picked := [each for each in targets if str(each.target.id) in ids]):
        return targets
    return [replace(each, is_likely=each in picked, is_aimed_at=each in picked) for each in targets]


def offer_for(
    member: Member, battle: Battle, attacker: Character, circle: Circle | None = None
) -> AttackOffer:
    """Returns what the attack dialog offers. The caller checks that the seat plays `attacker`."""
    campaign, weapons = member.campaign, acting.weapons_of(attacker)
    usual, names = acting.usual_weapon(attacker, weapons), skill_names(campaign)
    skills = {item: acting.skill_with(campaign, attacker, item) for item in weapons}
    at_once = acting.rolls_at_once(attacker, member)
    difficulty = acting.likely_difficulty(campaign, attacker.apart_in)
    bearings = bearings_of(member, attacker)
    distances = bearings.distances if bearings else {}
    targets = [
        replace(each, distance=distances.get(each.target.id))
        for each in targets_for(battle, attacker)
    ]
    return AttackOffer(
        attacker,
        [
            WeaponOffer(
                item,
                numbers_in_words(campaign, ItemDesign.of(item)),
                names[skill],
                attacker.level(skill),
                _why_not(attacker, item),
                is_usual=item == usual,
            )
            for item, skill in skills.items()
        ],
        targets,
        rolls_at_once=at_once,
        difficulty=difficulty if at_once and not has_defence(campaign.rules) else None,
        is_on_a_map=bool(bearings),
        circle=circle and _circle_offer(battle, attacker, bearings, circle, targets),
        sight=sight(battle.condition, attacker.movement, blind=battle.wounds[attacker.id].blind),
    )


def _circle_offer(
    battle: Battle,
    attacker: Character,
    bearings: Bearings | None,
    circle: Circle,
    targets: list[TargetOffer],
) -> CircleOffer:
    bearings = require_bearings(bearings, attacker)
    seen = {who for who in bearings.inside(circle) if who in bearings.seen}
    thrower = TargetOffer(battle.wounds[attacker.id].character, "", False)
    return CircleOffer(
        circle,
        bearings.metres_to(bearings.centre_of(circle)),
        [each for each in (thrower, *targets) if each.target.id in seen],
    )


def _why_not(attacker: Character, item: Item) -> str:
    if item.ammunition == 0:
        return _("“%(item)s” is empty. Reload it first.") % {"item": item.name}
    return why_not_in_reach(attacker, None, item.range) if item.range else ""


def targets_for(battle: Battle, attacker: Character) -> list[TargetOffer]:
    """Lists an attacker's targets. The usual one is the last aimed at, if known and standing."""

    def likelihood(each: Fighter) -> tuple[bool, ...]:
        is_ally = each.character.is_npc == attacker.is_npc
        return is_ally, not battle.fights(each.character.id), bool(each.state)

    def is_likely(who: Face) -> bool:
        takes_part = battle.fights(who.id) if battle.order else not who.hidden
        return who.is_npc != attacker.is_npc and takes_part

    others = [each for each in battle.living if each.character.id != attacker.id]
    standing = [each.character.id for each in others if not each.state]
    aimed = AttackTarget.objects.filter(attack__attacker=attacker, character__in=standing)
    if not battle.wounds.is_for_gm:
        aimed = aimed.exclude(attack__visibility="secret")
    usual = aimed.order_by("attack__at", "character__name").values_list("character").last()
    return [
        TargetOffer(who, each.state_name, (who.id,) == usual, is_likely(who))
        for each in sorted(others, key=likelihood)
        for who in [each.character]
    ] + [
        TargetOffer(prop, "" if prop.dno_left else _("In pieces"), False, not prop.hidden)
        for prop in battle.props
    ]
