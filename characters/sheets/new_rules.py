"""What a change of game does to the sheets. An approved sheet keeps its levels and its powers.

Each function takes the campaign as it is, `old`, and an unsaved copy with the `new` game.
"""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, QuerySet
from django.utils.translation import gettext as _

from campaigns.games.figures import Figure
from campaigns.games.sheets import Sheet
from campaigns.lib.text import signed
from campaigns.models import Campaign, Member
from characters.models import Character, CharacterSkill, LedgerEntry, Status
from characters.sheets.catalogue import name_of, scales_of, skill_names
from characters.sheets.checking import budget_problems
from characters.sheets.checking_parts import unmade_choices
from characters.sheets.ledger import starting_line
from characters.sheets.profile import Profile, profile_of
from characters.sheets.vitality import figure_for, sheet_numbers

MOST_NAMED = 6  # the most skills in one line of the preview


class Effect(NamedTuple):
    """All that a change does to one sheet, in words."""

    name: str
    lines: list[str]


def _sheets(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.prefetch_related("skills").defer("backstory", "equipment", "notes")


def _moved_starts(old: Campaign, new: Campaign, *, is_npc: bool) -> dict[str, tuple[int, int]]:
    """Returns the old and the new default level of each skill whose default changes."""
    before, after, known = scales_of(old), scales_of(new), skill_names(old)
    levels = {
        key: (before[key].unwritten_level(is_npc=is_npc), after[key].unwritten_level(is_npc=is_npc))
        for key in skill_names(new)
        if key in known
    }
    return {key: (then, now) for key, (then, now) in levels.items() if then != now}


def _kept_powers(character: Character, old: Campaign, new: Campaign) -> None:
    """Turns each learnt power that the new game lacks into one of the sheet's own."""
    known, lost = old.rules.powers, set(character.powers) - set(new.rules.powers)
    kept = [known[key].as_table() for key in character.powers if key in lost and key in known]
    character.own_powers = [*character.own_powers, *kept]
    character.powers = [key for key in character.powers if key not in lost]


def keep_sheets(by: Member, old: Campaign, new: Campaign) -> None:
    """Stores the levels and powers that approved sheets and NPCs took from the old game."""
    moved = {is_npc: _moved_starts(old, new, is_npc=is_npc) for is_npc in (False, True)}
    ledger = LedgerEntry.objects.filter(character__campaign=old)
    recorded = set(ledger.values_list("character", "skill")) if moved[False] else set()
    rows, lines = [], []
    for character in _sheets(old).annotate(lines=Count("ledger")):
        if set(character.powers) - set(new.rules.powers):
            _kept_powers(character, old, new)
            character.revision = F("revision") + 1
            character.save(update_fields=["powers", "own_powers", "revision"])
        written, number = {row.key: row.level for row in character.skills.all()}, character.lines
        for key, (level, _now) in moved[character.is_npc].items() if character.is_enlisted else ():
            if key not in written:
                rows.append(CharacterSkill(character=character, key=key, level=level))
            is_unrecorded = not character.is_npc and (character.id, key) not in recorded
            if is_unrecorded and written.get(key, level) == level:
                number += 1
                lines.append(starting_line(by, character, number, key, level))
    CharacterSkill.objects.bulk_create(rows)
    LedgerEntry.objects.bulk_create(lines)


def effects_on_sheets(old: Campaign, new: Campaign) -> list[Effect]:
    """Lists the sheets in use on which anything would change, the players' first."""
    moved = {is_npc: _moved_starts(old, new, is_npc=is_npc) for is_npc in (False, True)}
    in_use = sorted(_sheets(old).exclude(status=Status.DEAD), key=lambda each: each.is_npc)
    effects = (
        Effect(str(each), list(_effects_on(each, old, new, moved[each.is_npc]))) for each in in_use
    )
    return [effect for effect in effects if effect.lines]


def _effects_on(
    character: Character, old: Campaign, new: Campaign, moved: dict[str, tuple[int, int]]
) -> Iterator[str]:
    written = {row.key: row.level for row in character.skills.all()}
    left_out = {key: levels for key, levels in moved.items() if key not in written}
    before = figure_for(old, sheet_numbers(character, written), is_npc=character.is_npc)
    if character.is_enlisted:
        written |= {key: then for key, (then, _now) in left_out.items()}
    _kept_powers(character, old, new)
    sheet = sheet_numbers(character, written)
    after = figure_for(new, sheet, is_npc=character.is_npc)
    yield from _levels(character, new, sheet, left_out)
    yield from _numbers(profile_of(old, before, {}), profile_of(new, after, {}))
    yield from _choices_and_powers(before, after)
    if not character.is_npc:
        already = {problem.field for problem in unmade_choices(old, sheet.choices)}
        yield from (p.message for p in unmade_choices(new, sheet.choices) if p.field not in already)
    if not character.is_enlisted and not character.veteran:
        known = budget_problems(old, sheet)
        yield from (each.message for each in budget_problems(new, sheet) if each not in known)


def _levels(
    character: Character, new: Campaign, sheet: Sheet, left_out: dict[str, tuple[int, int]]
) -> Iterator[str]:
    names, scales, old = skill_names(new), scales_of(new), character.campaign
    if left_out and character.is_enlisted:
        kept = [f"{names[key]} {signed(then)}" for key, (then, _now) in left_out.items()]
        yield _("Keeps the levels that it started with: %(skills)s.") % {"skills": _few(kept)}
    elif left_out:
        moves = [
            f"{names[k]} {signed(then)} → {signed(now)}" for k, (then, now) in left_out.items()
        ]
        message = _("It is not approved yet, so it starts from the new levels: %(skills)s.")
        yield message % {"skills": _few(moves)}
    was = scales_of(old)
    outside = [
        f"{names[key]} {signed(level)}"
        for key, level in sheet.skills.items()
        if key in names
        and level in was[key].levels_up_to(old.cap)
        and level not in scales[key].levels_up_to(new.cap)
    ]
    if outside and not character.is_npc:
        yield _("Has levels outside the new range: %(skills)s.") % {"skills": _few(outside)}
    if gone := [name for key, name in skill_names(old).items() if key not in names]:
        yield _("No longer has: %(names)s.") % {"names": _few(gone)}


def _numbers(before: Profile, after: Profile) -> Iterator[str]:
    if before.hit_points != after.hit_points:
        yield f"{_('Hit points')}: {before.hit_points} → {after.hit_points}"
    then, now = ({each.key: each for each in profile.numbers} for profile in (before, after))
    for key, number in (then | now).items():
        amounts = [signed(side[key].amount) if key in side else "—" for side in (then, now)]
        if amounts[0] != amounts[1]:
            yield f"{number.name}: {amounts[0]} → {amounts[1]}"


def _choices_and_powers(before: Figure, after: Figure) -> Iterator[str]:
    lost = [name_of(each) for key, each in before.options.items() if key not in after.options]
    lost += [name_of(each) for key, each in before.powers.items() if key not in after.powers]
    if lost:
        yield _("No longer has: %(names)s.") % {"names": _few(lost)}
    if new := [name_of(each) for key, each in after.powers.items() if key not in before.powers]:
        yield _("Gains: %(names)s.") % {"names": _few(new)}
    both = [key for key in after.powers if key in before.powers]
    if changed := [name_of(after.powers[k]) for k in both if after.powers[k] != before.powers[k]]:
        yield _("These powers change: %(names)s.") % {"names": _few(changed)}


def _few(names: list[str]) -> str:
    shown = ", ".join(names[:MOST_NAMED])
    more = len(names) - MOST_NAMED
    return (
        _("%(names)s and %(count)d more") % {"names": shown, "count": more} if more > 0 else shown
    )
