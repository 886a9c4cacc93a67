"""The GM's answer to a sheet. Approval opens its ledger."""

from collections.abc import Mapping
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.missions import latest_mission
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from characters.sheets.building import finished_sheet, set_status
from characters.sheets.catalogue import scales_of, skill_names
from characters.sheets.checking import clean_reason
from characters.sheets.colours import give_colour
from characters.sheets.ledger import Kind, write_entry
from characters.sheets.roster import own_sheet
from characters.sheets.short_names import give_short_name


def _under_review(by: Member, character_id: UUID) -> Character:
    require_gm(by)
    character = own_sheet(by, character_id)
    if character.status != Status.SUBMITTED:
        raise Conflict(_("This sheet is not waiting for review."))
    return character


def opening_points(campaign: Campaign, sheet: Sheet) -> int:
    """Returns a ledger's first points. A sheet that brings no bank gets at least the budget."""
    brought = scales_of(campaign).spent(sheet.skills) + sheet.unspent
    return brought if sheet.unspent else max(campaign.budget, brought)


@action
def approve(
    *,
    by: Member,
    character_id: UUID,
    revision: int | None = None,
    comment: str = "",
    by_skill: Mapping[str, str] | None = None,
) -> Character:
    """Approves a sheet. With `revision`, it refuses one that changed since the GM read it."""
    character = _under_review(by, character_id)
    if revision not in (None, character.revision):
        raise Conflict(_("This sheet changed while you were reading. Read it again."))
    sheet = finished_sheet(by, character)
    rules, scales = by.campaign.rules.sheet, scales_of(by.campaign)
    mission = latest_mission(by.campaign)
    opening = Kind.VETERAN if character.veteran else Kind.OPENING
    points = opening_points(by.campaign, sheet) if rules.uses_points else 0
    write_entry(by, character, opening, mission=mission, points=points)
    for key, level in sheet.skills.items():
        reasons = (sheet.justifications.get(key), sheet.citations.get(key))
        write_entry(
            by,
            character,
            Kind.CREATION,
            mission=mission,
            skill=key,
            levels=level,
            start=scales[key].start,
            points=-scales.spent({key: level}),
            reason="\n".join(filter(None, reasons)),
        )
    _comment_on(character, comment, by_skill)
    give_short_name(character)
    give_colour(character)
    return set_status(character, Status.APPROVED)


@action
def return_sheet(
    *, by: Member, character_id: UUID, comment: str = "", by_skill: Mapping[str, str] | None = None
) -> Character:
    character = _under_review(by, character_id)
    if not _comment_on(character, comment, by_skill):
        raise Invalid(_("Say what the player should change."), "comment")
    return set_status(character, Status.RETURNED)


def _comment_on(character: Character, comment: str, by_skill: Mapping[str, str] | None) -> bool:
    """Replaces the GM's earlier comments. Returns whether anything was said."""
    character.review_comment = clean_reason(comment, "comment")
    rows = list(character.skills.all())
    for row in rows:
        row.review_comment = clean_reason((by_skill or {}).get(row.key, ""), f"comment.{row.key}")
        row.save()
    return bool(character.review_comment) or any(row.review_comment for row in rows)


def changes_since_import(character: Character, sheet: Sheet) -> list[tuple[str, int, int]]:
    """Returns each skill of a veteran that changed since its import, with both levels."""
    came, scales = character.imported_levels, scales_of(character.campaign)
    levels = (
        (name, came.get(key, scales[key].start), sheet.skills.get(key, scales[key].start))
        for key, name in skill_names(character.campaign).items()
    )
    return [(name, then, now) for name, then, now in levels if then != now] if came else []


def commented_skills(character: Character) -> list[str]:
    """Returns the names of the skills that the GM commented on, if the sheet was returned."""
    if character.status != Status.RETURNED:
        return []
    keys = {row.key for row in character.skills.all() if row.review_comment}
    return [name for key, name in skill_names(character.campaign).items() if key in keys]
