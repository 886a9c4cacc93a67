"""What a sheet is in each game."""

from dataclasses import dataclass

from characters.rules.skills import MHANAN_TRAITS, VINGADOR_SKILLS, Skill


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
