"""The bestiary: each kind of NPC that a campaign has had, as it was before play.

Nothing is stored for it. NPCs of one kind have the same name but for its number, and the same
levels, choices, powers and gear.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple
from uuid import UUID

from campaigns.access import require_gm
from campaigns.lib import sql
from campaigns.lib.text import signed
from campaigns.models import Member
from characters.models import Item
from characters.sheets.catalogue import skill_names
from characters.sheets.item_designs import ItemDesign
from characters.sheets.likeness import without_number
from characters.sheets.npcs import as_issued


class Npc(NamedTuple):
    """What the bestiary reads of each NPC. A long campaign has had too many to load as rows."""

    id: UUID
    campaign_id: UUID
    name: str
    portrait_id: UUID | None
    colour: int | None
    has_notes: bool
    build: str  # its choices, powers and hit points, only for comparing


_NPCS = """
    SELECT id, campaign_id, name, portrait_id, colour, notes <> '',
        CAST(choices AS TEXT) || CAST(powers AS TEXT) || CAST(own_powers AS TEXT)
            || CAST(COALESCE(max_hit_points, 0) AS TEXT)
    FROM characters_character WHERE campaign_id = %(id)s AND player_id IS NULL
    ORDER BY created_at DESC"""
_LEVELS = """
    SELECT who.id, "key", level
    FROM characters_character who JOIN characters_characterskill ON character_id = who.id
    WHERE campaign_id = %(id)s AND player_id IS NULL ORDER BY level DESC, 2"""


class NpcKind(NamedTuple):
    model: Npc  # the one that is copied, under the kind's name
    name: str
    levels: dict[str, int]
    gear: list[ItemDesign]


def bestiary_of(by: Member) -> list[NpcKind]:
    """Lists the kinds, with those that were last made or taken first."""
    require_gm(by)
    levels: defaultdict[UUID, dict[str, int]] = defaultdict(dict)
    for who, key, level in sql.select(tuple[UUID, str, int], _LEVELS, id=by.campaign_id):
        levels[who][key] = level
    items: defaultdict[UUID | None, list[Item]] = defaultdict(list)
    for item in by.campaign.items.filter(character__isnull=False, character__player=None):
        items[item.character_id].append(item)
    npcs = sql.select(Npc, _NPCS, id=by.campaign_id)
    stems = {npc.name: without_number(npc.name) for npc in npcs}
    alike = Counter(stems.values())
    kinds: dict[Hashable, NpcKind] = {}
    for npc in npcs:
        name = stems[npc.name] if alike[stems[npc.name]] > 1 else npc.name
        kind = NpcKind(npc, name, levels[npc.id], as_issued(items[npc.id]))
        same = name, npc.build, tuple(kind.levels.items()), frozenset(kind.gear)
        if same not in kinds or _detail(npc) > _detail(kinds[same].model):
            kinds[same] = kind
    return [kind._replace(model=kind.model._replace(name=kind.name)) for kind in kinds.values()]


def _detail(npc: Npc) -> tuple[bool, bool]:
    """Ranks NPCs of one kind, so that a portrait or notes given to just one reach the copies."""
    return bool(npc.portrait_id), npc.has_notes


def kinds_in_words(by: Member, kinds: list[NpcKind]) -> list[tuple[NpcKind, str]]:
    """Describes each kind, as in `Shooting 3 · Rifle, 2 × Grenade`."""
    names = skill_names(by.campaign)

    def in_words(kind: NpcKind) -> str:
        levels = (f"{names[key]} {signed(n)}" for key, n in kind.levels.items() if key in names)
        gear = (f"{i.quantity} × {i.name}" if i.quantity > 1 else i.name for i in kind.gear)
        return " · ".join(filter(None, (", ".join(levels), ", ".join(gear))))

    return [(kind, in_words(kind)) for kind in kinds]
