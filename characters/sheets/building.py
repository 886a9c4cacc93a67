"""Writing a sheet: drafts, sending for approval, and the parts that stay editable afterwards."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID, uuid4

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.models import Campaign, Member, Role
from characters.models import Character, CharacterSkill, Status
from characters.sheets.catalogue import scales_of, skill_names
from characters.sheets.checking import (
    clean_sheet,
    name_problems,
    require_finished,
    specialty_problems,
)
from characters.sheets.edits import record_edits
from characters.sheets.ledger import banked
from characters.sheets.roster import (
    is_privy,
    own_sheet,
    require_room_for_a_character,
)
from characters.sheets.short_names import follow_new_name
from characters.sheets.vitality import figure_for

SHEETS_PER_SEAT = 60


class StaleSheet(Conflict):
    """Someone saved the sheet after this copy of it was read."""


def sheet_of(character: Character, viewer: Member) -> Sheet:
    """Returns a character's sheet as a value. Prefetch `skills` for many characters."""
    order = {key: place for place, key in enumerate(skill_names(viewer.campaign))}
    rows = sorted(character.skills.all(), key=lambda row: order.get(row.key, len(order)))
    levels = scales_of(viewer.campaign).raised({row.key: row.level for row in rows})
    if character.is_enlisted:
        rows = [row for row in rows if row.key in levels]
    return Sheet(
        name=character.name,
        backstory=character.backstory,
        skills=levels,
        justifications={row.key: row.justification for row in rows if row.justification},
        specialties={row.key: row.specialties for row in rows if row.specialties},
        citations={row.key: row.citation for row in rows if row.citation},
        rank=character.rank,
        nationality=character.nationality,
        equipment=character.equipment,
        notes=character.notes if is_privy(viewer, character) else "",
        hit_points=character.max_hit_points,
        movement=character.movement,
        unspent=banked(character) if character.is_enlisted else character.carried_points,
        choices=character.choices,
        fields=character.fields,
        powers=tuple(character.powers),
        own_powers=tuple(character.own_powers),
    )


def with_every_start(campaign: Campaign, sheet: Sheet) -> Sheet:
    """Adds the levels that were never raised, which another reader would take for 0."""
    scales = scales_of(campaign)
    starts = {key: scales[key].start for key in skill_names(campaign)}
    if not any(starts.values()):
        return sheet
    return replace(sheet, skills={**starts, **sheet.skills})


@action
def start_draft(
    *,
    by: Member,
    sheet: Sheet | None = None,
    player_id: UUID | None = None,
    veteran: bool = False,
    character_id: UUID | None = None,
) -> Character:
    """Starts a draft. The builder picks its id beforehand, so a retry cannot make a second."""
    player = player_for(by, player_id)
    if character_id and Character.objects.filter(id=character_id).exists():
        raise Http404
    require_room_for_a_character(by.campaign)
    sheet = clean_sheet(by.campaign, sheet or Sheet())
    character = Character(
        id=character_id or uuid4(),
        campaign=by.campaign,
        player=player,
        veteran=veteran,
        imported_levels=dict(sheet.skills) if veteran else {},
        carried_points=sheet.unspent if veteran else 0,
    )
    _store(character, sheet)
    return character


def player_for(by: Member, player_id: UUID | None) -> Member:
    """Finds the seat that a new sheet is for, and checks that it may have one more."""
    require_player(by)
    player: Member | None = by
    if player_id not in (None, by.id):
        require_gm(by)
        player = by.campaign.members.exclude(role=Role.SPECTATOR).filter(id=player_id).first()
    if not player:
        raise Invalid(_("Choose a player of this campaign."), "player")
    if player.characters.exclude(status=Status.DEAD).count() >= SHEETS_PER_SEAT:
        message = _("One person keeps at most %(limit)d sheets in a campaign.")
        raise TooLarge(message % {"limit": SHEETS_PER_SEAT})
    return player


@action
def submit_sheet(*, by: Member, sheet: Sheet, player_id: UUID | None = None) -> Character:
    draft = start_draft(by=by, sheet=sheet, player_id=player_id)
    return send_for_approval(by=by, character_id=draft.id)


@action
def save_sheet(*, by: Member, character_id: UUID, revision: int, sheet: Sheet) -> Character:
    """Saves a sheet, and leaves its powers as they are.

    After approval the levels are the ledger's, and hit points, movement and the choices that
    were made are the GM's.
    """
    character = own_sheet(by, character_id)
    if character.status == Status.SUBMITTED and not by.is_gm:
        raise Conflict(_("The GM is reviewing this sheet. Take it back to edit it."))
    if revision != character.revision:
        raise StaleSheet(_("Someone else saved this sheet while you were writing."))
    stored = sheet_of(character, by)
    sheet = clean_sheet(by.campaign, replace(sheet, powers=(), own_powers=()), stored)
    sheet = replace(
        sheet, unspent=stored.unspent, powers=stored.powers, own_powers=stored.own_powers
    )
    if character.is_enlisted:
        sheet = _with_levels(sheet, stored.skills)
        if not by.is_gm:
            sheet = replace(sheet, hit_points=stored.hit_points, movement=stored.movement)
            made = figure_for(by.campaign, stored).options
            kept = {key: option.key for key, option in made.items()}
            sheet = replace(sheet, choices={**sheet.choices, **kept})
        if problems := name_problems(sheet) + specialty_problems(sheet, skill_names(by.campaign)):
            raise Invalid.listing(problems)
    if sheet.movement is None:
        sheet = replace(sheet, movement=by.campaign.rules.sheet.movement)
    if sheet == stored:
        return character
    character.revision += 1
    _store(character, sheet)
    if character.is_enlisted:
        record_edits(by, character, stored, sheet)
        if (stored.name, stored.rank) != (sheet.name, sheet.rank):
            follow_new_name(character, stored.name, stored.rank)
    return character


def _with_levels(sheet: Sheet, levels: Mapping[str, int]) -> Sheet:
    """Returns the sheet with these levels, less the reasons given for other skills."""
    return replace(
        sheet,
        skills=levels,
        justifications={key: text for key, text in sheet.justifications.items() if key in levels},
        citations={key: text for key, text in sheet.citations.items() if key in levels},
    )


def _store(character: Character, sheet: Sheet) -> None:
    for field in ("name", "backstory", "rank", "nationality", "equipment", "notes"):
        setattr(character, field, getattr(sheet, field))
    character.choices, character.fields = dict(sheet.choices), dict(sheet.fields)
    character.powers, character.own_powers = list(sheet.powers), list(sheet.own_powers)
    character.max_hit_points, scales = sheet.hit_points, scales_of(character.campaign)
    rules = character.campaign.rules.sheet
    character.movement = rules.movement if sheet.movement is None else sheet.movement
    character.save()
    # A skill lowered to where it started keeps its text, in case it is raised again.
    keys = {*sheet.skills, *sheet.justifications, *sheet.citations, *sheet.specialties}
    if not character.is_enlisted:
        character.skills.exclude(key__in=keys).delete()
    CharacterSkill.objects.bulk_create(
        [
            CharacterSkill(
                character=character,
                key=key,
                level=sheet.skills.get(key, scales[key].start),
                justification=sheet.justifications.get(key, ""),
                citation=sheet.citations.get(key, ""),
                specialties=list(sheet.specialties.get(key, [])),
            )
            for key in sorted(keys)
        ],
        update_conflicts=True,
        unique_fields=["character", "key"],
        update_fields=["level", "justification", "citation", "specialties"],
    )


def finished_sheet(by: Member, character: Character) -> Sheet:
    """Drops what was written for skills never raised, and returns the sheet if it is finished."""
    raised = scales_of(by.campaign).raised(dict(character.skills.values_list("key", "level")))
    character.skills.exclude(key__in=raised).delete()
    sheet = sheet_of(character, by)
    require_finished(by.campaign, sheet, veteran=character.veteran)
    return sheet


def set_status(character: Character, status: Status) -> Character:
    character.status = status
    character.revision += 1
    character.save()
    return character


@action
def send_for_approval(*, by: Member, character_id: UUID) -> Character:
    character = own_sheet(by, character_id)
    if character.status not in (Status.DRAFT, Status.RETURNED):
        raise Conflict(_("This sheet was already sent."))
    finished_sheet(by, character)
    return set_status(character, Status.SUBMITTED)


@action
def take_back(*, by: Member, character_id: UUID) -> Character:
    character = own_sheet(by, character_id)
    if character.status != Status.SUBMITTED:
        raise Conflict(_("This sheet is not waiting for review."))
    return set_status(character, Status.DRAFT)


@action
def discard_draft(*, by: Member, character_id: UUID) -> None:
    character = own_sheet(by, character_id)
    if character.is_enlisted:
        raise Conflict(_("An approved character stays in the record."))
    character.delete()


@action
def hand_over(*, by: Member, character_id: UUID, player_id: UUID) -> Character:
    require_gm(by)
    character = own_sheet(by, character_id)
    character.player = player_for(by, player_id)
    character.save()
    return character
