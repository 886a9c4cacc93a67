"""A skill as sheets and rolls use it. Pairs of names are (Portuguese, English)."""

from dataclasses import dataclass

from campaigns.games import game as game_file


@dataclass(frozen=True)
class SkillGroup:
    key: str
    names: tuple[str, str]
    kind: str = "skills"
    training: bool = False
    players_add: bool = False


NO_GROUP = SkillGroup("", ("", ""))


@dataclass(frozen=True)
class Skill:
    key: str
    portuguese: str
    english: str
    group: str
    opposed_by: tuple[str, ...] = ()
    specialties: tuple[tuple[str, str], ...] | None = None  # suggested; with None it takes none
    hint: tuple[str, str] = ("", "")
    section: SkillGroup = NO_GROUP  # what the game says of its group


def skills_in(group: game_file.Group) -> list[Skill]:
    section = section_of(group)
    return [_skill(skill, section) for skill in group.skills]


def section_of(group: game_file.Group) -> SkillGroup:
    return SkillGroup(group.id, group.name.pair, group.kind, group.training, group.players_add)


def _skill(skill: game_file.Skill, group: SkillGroup) -> Skill:
    named = skill.specialties
    specialties = None if named is None else tuple(name.pair for name in named)
    hint = skill.hint.pair if skill.hint else ("", "")
    return Skill(skill.key, *skill.name.pair, group.key, skill.opposed_by, specialties, hint, group)
