"""Makes and changes NPCs, which need only a name and a level or two."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import TooLarge
from campaigns.lib.text import clean_line, clean_number, clean_text
from campaigns.models import NAME_LIMIT, Member
from characters.models import Character, CharacterSkill, Item, Status
from characters.sheets.catalogue import name_of, scales_of, skill_or_refuse
from characters.sheets.checking_parts import clean_choices, clean_powers
from characters.sheets.item_designs import ITEM_LIMIT, ItemDesign
from characters.sheets.roster import (
    living_known_to,
    require_room_for_a_character,
)

MAX_NPCS = 300
ALIKE = range(1, 31)
NOTES_LIMIT = 5000
# The columns that a copy takes from its original.
COPIED = (
    "max_hit_points",
    "movement",
    "notes",
    "named_rolls",
    "portrait_id",
    "choices",
    "powers",
    "own_powers",
)

# The GM `by` has just hidden `npc`, revealed it, or taken it off the table.
npc_hidden, npc_revealed, npc_retired = Signal(), Signal(), Signal()
# The GM `by` has just made `twin`, a copy of `npc`.
npc_duplicated = Signal()


def npcs_known_to(member: Member) -> QuerySet[Character]:
    return living_known_to(member).filter(player=None)


def gms_npc(by: Member, npc_id: UUID) -> Character:
    npc = get_object_or_404(npcs_known_to(by), id=npc_id)
    require_gm(by)
    return npc


@action
def create_npc(
    *,
    by: Member,
    name: str,
    levels: Mapping[str, int],
    hidden: bool = False,
    notes: str = "",
    choices: Mapping[str, str] | None = None,
    powers: Sequence[str] = (),
) -> Character:
    require_gm(by)
    if npcs_known_to(by).count() >= MAX_NPCS:
        message = _("There are already %(limit)d NPCs. Retire some first.")
        raise TooLarge(message % {"limit": MAX_NPCS})
    require_room_for_a_character(by.campaign)
    npc = by.campaign.characters.create(
        name=_clean_name(name),
        status=Status.APPROVED,
        hidden=hidden,
        notes=_clean_notes(notes),
        movement=by.campaign.rules.sheet.movement,
        choices=clean_choices(by.campaign, choices or {}, {}),
        powers=list(clean_powers(by.campaign, powers)),
    )
    _set_levels(npc, levels)
    return npc


@action
def create_npcs(
    *,
    by: Member,
    name: str,
    levels: Mapping[str, int],
    count: int,
    hidden: bool = False,
    notes: str = "",
    gear: Sequence[ItemDesign] = (),
    beside: Collection[str] | None = None,
) -> list[Character]:
    """Makes NPCs. Several are numbered after the names `beside` them.

    By default only visible ones use up a number, so that no gap betrays a hidden one.
    """
    require_gm(by)
    stem = _clean_name(name)
    taken = _names_in_use(by, None, hidden=False) if beside is None else beside
    names = [stem] if count == 1 else numbered(stem, count, taken)
    made = [create_npc(by=by, name=n, levels=levels, hidden=hidden, notes=notes) for n in names]
    for npc in made:
        arm(npc, gear[:ITEM_LIMIT])
    return made


def numbered(stem: str, count: int, taken: Collection[str]) -> list[str]:
    """Names `count` NPCs, numbered on from the highest that is taken."""
    clean_number(count, field="count", label=_("How many"), allowed=ALIKE)
    stem = stem[: NAME_LIMIT - 6].rstrip()
    first = max(numbers_taken(stem, taken), default=0) + 1
    return [f"{stem} {number}" for number in range(first, first + count)]


def numbers_taken(stem: str, names: Collection[str]) -> list[int]:
    """Returns the numbers that follow `stem` in these names. The bare stem counts as 1."""
    found = (re.fullmatch(rf"{re.escape(stem)}(?: ([0-9]{{1,4}}))?", name) for name in names)
    return [int(each[1] or 1) for each in found if each]


@action
def edit_npc(
    *,
    by: Member,
    npc_id: UUID,
    name: str,
    levels: Mapping[str, int],
    notes: str | None = None,
    choices: Mapping[str, str] | None = None,
) -> None:
    """Changes an NPC. None leaves its `notes`, which only GMs read, or its `choices` unchanged."""
    npc = gms_npc(by, npc_id)
    if choices is not None:
        npc.choices = clean_choices(by.campaign, choices, npc.choices)
    npc.notes = npc.notes if notes is None else _clean_notes(notes)
    npc.name = _clean_name(name)
    npc.save()
    _set_levels(npc, levels)


@action
def duplicate_npc(*, by: Member, npc_id: UUID) -> Character:
    npc = gms_npc(by, npc_id)
    twin = fresh_copy(by=by, npc=npc, name=_next_name(by, npc), hidden=npc.is_hidden_in(None))
    npc_duplicated.send(None, npc=npc, twin=twin, by=by)
    return twin


@action
def fresh_copy(*, by: Member, npc: Character, name: str, hidden: bool) -> Character:
    """Copies an NPC, even a retired one, as it was before play: unhurt and fully armed."""
    copy = create_npc(by=by, name=name, levels={}, hidden=hidden)
    for column in COPIED:
        setattr(copy, column, getattr(npc, column))
    copy.save()
    _write_levels(copy, {skill.key: skill.level for skill in npc.skills.all()})
    arm(copy, issued_gear(npc))
    return copy


def issued_gear(npc: Character) -> list[ItemDesign]:
    """Returns an NPC's gear, fully loaded, with all that it has used up or given away."""
    return as_issued(npc.items.all())


def as_issued(items: Iterable[Item]) -> list[ItemDesign]:
    counted = ((item, max(item.issued, item.quantity)) for item in items)
    return [
        replace(ItemDesign.of(item), quantity=quantity, ammunition=item.capacity)
        for item, quantity in counted
        if quantity
    ][:ITEM_LIMIT]


def arm(npc: Character, gear: Sequence[ItemDesign]) -> None:
    """Gives a new NPC the gear that it starts with, which is no entry of the log."""
    Item.objects.bulk_create(
        design.write_on(Item(campaign_id=npc.campaign_id, character=npc, issued=design.quantity))
        for design in gear
    )


@action
def set_hidden(*, by: Member, npc_id: UUID, hidden: bool) -> None:
    npc = gms_npc(by, npc_id)
    changed, npc.hidden = npc.hidden != hidden, hidden
    npc.save()
    if changed:
        (npc_hidden if hidden else npc_revealed).send(None, npc=npc, by=by)


@action
def retire_npc(*, by: Member, npc_id: UUID) -> None:
    """Takes an NPC off the table. Its row stays, since the log refers to it."""
    npc = gms_npc(by, npc_id)
    npc.status = Status.DEAD
    npc.save()
    npc_retired.send(None, npc=npc, by=by)


def _set_levels(npc: Character, levels: Mapping[str, int]) -> None:
    """Sets an NPC's levels. One that it already has may stay, even if now out of range."""
    scales, had = scales_of(npc.campaign), dict(npc.skills.values_list("key", "level"))
    for key, level in levels.items():
        label = name_of(skill_or_refuse(npc.campaign, key))
        if level != had.get(key):
            clean_number(level, field=key, label=label, allowed=scales[key].npc_levels)
    npc.skills.all().delete()
    _write_levels(npc, levels)


def _write_levels(npc: Character, levels: Mapping[str, int]) -> None:
    rows = (CharacterSkill(character=npc, key=key, level=level) for key, level in levels.items())
    CharacterSkill.objects.bulk_create(rows)


def _next_name(by: Member, npc: Character) -> str:
    """Names a copy, counting only NPCs as hidden as this one, so its number betrays none."""
    stem = re.sub(r" \d+$", "", npc.name)[: NAME_LIMIT - 4]
    taken = _names_in_use(by, npc.apart_in, hidden=npc.hidden)
    return next(name for n in range(2, MAX_NPCS + 3) if (name := f"{stem} {n}") not in taken)


def _names_in_use(by: Member, scene_id: UUID | None, *, hidden: bool) -> set[str]:
    """Returns the NPCs' names at the table and in one scene. Other scenes may reuse them."""
    npcs = npcs_known_to(by).filter(Q(apart_in=None) | Q(apart_in=scene_id), hidden=hidden)
    return set(npcs.values_list("name", flat=True))


def _clean_notes(notes: str) -> str:
    return clean_text(notes, field="notes", label=_("GM's notes"), limit=NOTES_LIMIT)


def _clean_name(name: str) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
