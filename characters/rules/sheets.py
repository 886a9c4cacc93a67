"""What a sheet is in each game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from characters.rules.skills import MHANAN_TRAITS, VINGADOR_SKILLS, Skill


@dataclass(frozen=True)
class Sheet:
    """A character as a player writes it down. The mappings are by skill key.

    A skill is justified by a line in `justifications`, or by a passage of the backstory in
    `citations`. Hit points and movement are the game's defaults when they are None.
    """

    name: str = ""
    backstory: str = ""
    skills: Mapping[str, int] = field(default_factory=dict)
    justifications: Mapping[str, str] = field(default_factory=dict)
    specialties: Mapping[str, Sequence[str]] = field(default_factory=dict)
    citations: Mapping[str, str] = field(default_factory=dict)
    rank: str = ""
    nationality: str = ""
    equipment: str = ""
    notes: str = ""
    hit_points: int | None = None
    movement: int | None = None
    unspent: int = 0


@dataclass(frozen=True)
class SheetRules:
    skills: tuple[Skill, ...]
    uses_points: bool
    npc_level: int  # of a skill that an NPC's sheet leaves out
    npc_levels: range


SHEET_RULES = {
    "vingador": SheetRules(VINGADOR_SKILLS, uses_points=True, npc_level=1, npc_levels=range(21)),
    "mhanan": SheetRules(MHANAN_TRAITS, uses_points=False, npc_level=0, npc_levels=range(-20, 21)),
}
