"""Scenery: making it, and breaking it. Players know all of a prop, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.text import clean_line, clean_number
from campaigns.models import NAME_LIMIT, Member
from rolls.checks import signals
from rolls.checks.kinds.roll import SideFacts
from rolls.combat import settling
from rolls.combat.borrowing import require_rule
from rolls.combat.calling_off import call_off, has_a_target, unrolled_attacks
from rolls.combat.kinds.harm import Breakage, Hit
from rolls.combat.models import Harm, Prop
from rolls.combat.wounds import MAX_AMOUNT, roll_amount
from rolls.log.places import at_scene, current_place, current_stage, on_stage
from rolls.models import Entry
from rolls.obstacles.models import Obstacle
from rolls.obstacles.rulings import void
from rolls.rules.dying import Change
from rolls.rules.scenery import Blow, damage_through

MAX_PROPS = 100
DNOS, IPS, MAKERS = range(1, 10_000), range(1000), range(-99, 100)


@dataclass(frozen=True, kw_only=True)
class Design:
    name: str
    dno: int
    ip: int = 0
    maker: int = 0
    vulnerable_to: Sequence[str] = ()
    weakness: str = ""


@dataclass(frozen=True, kw_only=True)
class Strike:
    amount: str
    blow: str = Blow.PHYSICAL
    exploits_weakness: bool = False
    final: int | None = None  # the GM's figure, in place of the arithmetic's
    other_id: UUID | None = None  # what it collides with
    other_exploits_weakness: bool = False
    other_final: int | None = None


def props_known_to(member: Member) -> QuerySet[Prop]:
    props = member.campaign.props.all()
    is_at_hand = Q(apart_in=None) | Q(apart_in__in=member.characters.values("apart_in"))
    return props if member.is_gm else props.filter(is_at_hand, hidden=False)


def gms_prop(by: Member, prop_id: UUID) -> Prop:
    prop = get_object_or_404(props_known_to(by), id=prop_id)
    require_gm(by)
    require_rule(by.campaign, "scenery")
    return prop


@action
def make_prop(*, by: Member, design: Design, hidden: bool = False) -> Prop:
    require_gm(by)
    require_rule(by.campaign, "scenery")
    if by.campaign.props.count() >= MAX_PROPS:
        message = _("There are already %(limit)d objects. Remove some first.")
        raise TooLarge(message % {"limit": MAX_PROPS})
    prop = _write(by, Prop(campaign=by.campaign, hidden=hidden), design)
    if stage_id := current_stage(by.campaign_id):
        signals.needed_in_scene.send(None, by=by, scene_id=stage_id, things=[prop])
    return prop


@action
def edit_prop(*, by: Member, prop_id: UUID, design: Design, repaired: bool = False) -> Prop:
    prop = gms_prop(by, prop_id)
    if repaired:
        prop.lost = 0
        prop.harms.all().delete()
    return _write(by, prop, design)


def _write(by: Member, prop: Prop, design: Design) -> Prop:
    if not set(design.vulnerable_to) <= set(Blow):
        raise _unknown_blow("vulnerable_to")
    prop.name = clean_line(
        design.name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True
    )
    prop.weakness = clean_line(
        design.weakness, field="weakness", label=_("Vulnerability"), limit=NAME_LIMIT
    )
    prop.dno = clean_number(design.dno, field="dno", label="DNO", allowed=DNOS)
    prop.ip = clean_number(design.ip, field="ip", label="IP", allowed=IPS)
    label = _("Maker's modifier")
    prop.maker = clean_number(design.maker, field="maker", label=label, allowed=MAKERS)
    prop.vulnerable_to = [blow.value for blow in Blow if blow in design.vulnerable_to]
    prop.save()
    return prop


def _unknown_blow(field: str) -> Invalid:
    return Invalid(_("Damage to an object is physical, magical or a collision."), field)


@action
def hide_prop(*, by: Member, prop_id: UUID, hidden: bool) -> None:
    prop = gms_prop(by, prop_id)
    prop.hidden = hidden
    prop.save()


@action
def remove_prop(*, by: Member, prop_id: UUID) -> None:
    prop = gms_prop(by, prop_id)
    attacks = list(by.campaign.attacks.filter(prop_targets__prop=prop))
    prop.delete()
    for attack in attacks:
        if prop.name in attack.scenery:
            attack.scenery.remove(prop.name)
            attack.save(update_fields=["scenery"])
    for attack in unrolled_attacks(by.campaign).filter(id__in=[each.id for each in attacks]):
        if not has_a_target(attack):
            call_off(attack)


@action
def strike_prop(
    *, by: Member, prop_id: UUID, strike: Strike, replaces_id: UUID | None = None
) -> Entry:
    """Strikes an object. `replaces_id` is an earlier strike, which this one voids and corrects."""
    require_gm(by)
    test = None
    if replaces_id:
        struck = Harm.objects.filter(prop__campaign=by.campaign, prop=prop_id, entry=replaces_id)
        earlier = get_object_or_404(struck)
        test = earlier.hit
        void(by=by, entry_id=earlier.entry_id)
    nobody = SideFacts(character=None, skill=None, critical=None)
    amount, side = roll_amount(strike.amount, nobody, by.campaign)
    return _break(by, hits_of(by, prop_id, strike, amount), side, strike.blow, test)


def hit_prop(by: Member, prop: Prop, amount: int, test: Obstacle) -> Entry:
    """Applies the damage of an attack's test to an object. The caller checks who may."""
    hits = {prop: _hit(prop, Blow.PHYSICAL, amount, False, None)}
    side = SideFacts(character=None, skill=None, critical=None)
    return _break(by, hits, side, Blow.PHYSICAL, test)


def _break(
    by: Member, hits: dict[Prop, Hit], side: SideFacts, blow: str, test: Obstacle | None = None
) -> Entry:
    """Logs and stores the hits. If a `test` is given, the first of them is its damage."""
    first = next(iter(hits))
    if test:
        settling.mark(test, first, settled=True)
    side = side.model_copy(update={"name": first.name})
    deed = settling.deed_of(test) if test else {}
    breakage = Breakage(sides=[side], blow=str(blow), hits=list(hits.values()), house=True, **deed)
    scene_id = test.scene_id if test else current_place().scene_id
    with at_scene(by.campaign_id, scene_id), on_stage(by.campaign_id, first.apart_in):
        is_unseen = bool(test and settling.is_struck_unseen(test, first))
        entry = breakage.write(by, secret=first.hidden or is_unseen)
    for prop, hit in hits.items():
        prop.lost += hit.damage
        prop.save()
        Harm.objects.create(
            entry=entry,
            prop=prop,
            change=Change.DAMAGE,
            amount=hit.damage,
            hit=test if prop == first else None,
        )
    return entry


def hits_of(
    by: Member, prop_id: UUID, strike: Strike, amount: int, replaces_id: UUID | None = None
) -> dict[Prop, Hit]:
    """Works out the damage to each object that the strike harms. It stores nothing."""
    prop = _without(gms_prop(by, prop_id), replaces_id)
    if strike.blow not in set(Blow):
        raise _unknown_blow("blow")
    hits = {prop: _hit(prop, strike.blow, amount, strike.exploits_weakness, strike.final)}
    if strike.blow == Blow.COLLISION:
        other = _without(_collides_with(by, prop, strike.other_id), replaces_id)
        hits[other] = _hit(
            other, strike.blow, amount, strike.other_exploits_weakness, strike.other_final
        )
    return hits


def _without(prop: Prop, entry_id: UUID | None) -> Prop:
    if entry_id:
        prop.lost -= sum(harm.amount for harm in prop.harms.filter(entry=entry_id))
    return prop


def _collides_with(by: Member, prop: Prop, other_id: UUID | None) -> Prop:
    other = by.campaign.props.exclude(id=prop.id).filter(id=other_id).first() if other_id else None
    if not other or other.apart_in != prop.apart_in:
        raise Invalid(_("Choose the other object in the collision."), "other")
    if other.hidden != prop.hidden:
        message = _("Players would see this collision. Reveal “%(name)s” first.")
        raise Invalid(message % {"name": other if other.hidden else prop}, "other")
    return other


def _hit(prop: Prop, blow: str, amount: int, exploits_weakness: bool, final: int | None) -> Hit:
    if final is not None:
        clean_number(final, field="final", label=_("Final damage"), allowed=range(MAX_AMOUNT + 1))
    vulnerable = blow in prop.vulnerable_to or (exploits_weakness and bool(prop.weakness))
    reckoned = damage_through(amount, prop.build.ip, vulnerable=vulnerable)
    damage = reckoned if final is None else final
    return Hit(
        prop=str(prop.id),
        name=prop.name,
        amount=amount,
        vulnerable=vulnerable,
        ip=prop.build.ip,
        reckoned=reckoned,
        damage=damage,
        before=prop.dno_left,
        after=max(prop.dno_left - damage, 0),
    )
