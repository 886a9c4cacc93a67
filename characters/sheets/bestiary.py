"""The bestiary: each kind of NPC that a campaign has had, as it was before play.

Nothing is stored for it. NPCs of one kind have the same name but for its number, and the same
levels, choices, powers and gear.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple
from uuid import UUID

from campaigns.access import require_gm
from campaigns.lib.text import signed
from campaigns.models import Member
from characters.models import Character, CharacterSkill, Item
from characters.sheets.catalogue import skill_names
from characters.sheets.item_designs import ItemDesign
from characters.sheets.likeness import likeness
from characters.sheets.npcs import as_issued


class NpcKind(NamedTuple):
    model: Character  # the one that is copied
    name: str
    levels: dict[str, int]
    gear: list[ItemDesign]


def bestiary_of(by: Member) -> list[NpcKind]:
    """Lists the kinds, with those that were last made or taken first."""
    require_gm(by)
    levels: defaultdict[UUID, dict[str, int]] = defaultdict(dict)
    skills = CharacterSkill.objects.filter(character__campaign=by.campaign, character__player=None)
    for who, key, level in skills.order_by("-level", "key").values_list(
        "character", "key", "level"
    ):
        levels[who][key] = level
    items: defaultdict[UUID | None, list[Item]] = defaultdict(list)
    for item in by.campaign.items.filter(character__isnull=False, character__player=None):
        items[item.character_id].append(item)
    npcs = list(by.campaign.characters.filter(player=None).order_by("-created_at"))
    alike = Counter(map(likeness, npcs))
    kinds: dict[Hashable, NpcKind] = {}
    for npc in npcs:
        name = likeness(npc) if alike[likeness(npc)] > 1 else npc.name
        kind = NpcKind(npc, name, levels[npc.id], as_issued(items[npc.id]))
        parts = repr((kind.levels, npc.choices, npc.powers, npc.own_powers, npc.max_hit_points))
        same = name, parts, frozenset(kind.gear)
        if same not in kinds or _detail(npc) > _detail(kinds[same].model):
            kinds[same] = kind
    return list(kinds.values())


def _detail(npc: Character) -> tuple[bool, bool]:
    """Ranks NPCs of one kind, so that a portrait or notes given to just one reach the copies."""
    return bool(npc.portrait_id), bool(npc.notes)


def kinds_in_words(by: Member, kinds: list[NpcKind]) -> list[tuple[NpcKind, str]]:
    """Describes each kind, as in `Shooting 3 · Rifle, 2 × Grenade`."""
    names = skill_names(by.campaign)

    def in_words(kind: NpcKind) -> str:
        levels = (f"{names[key]} {signed(n)}" for key, n in kind.levels.items() if key in names)
        gear = (f"{i.quantity} × {i.name}" if i.quantity > 1 else i.name for i in kind.gear)
        return " · ".join(filter(None, (", ".join(levels), ", ".join(gear))))

    return [(kind, in_words(kind)) for kind in kinds]
