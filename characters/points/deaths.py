"""Records and undoes deaths, each as an entry of the ledger."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict
from campaigns.missions import latest_mission
from campaigns.models import Member
from characters.models import Character, LedgerEntry, Participation, Purchase, Status
from characters.sheets.building import set_status
from characters.sheets.checking import clean_reason
from characters.sheets.ledger import Kind, take_back_award, write_entry


@action
def record_death(
    *, by: Member, character_id: UUID, reason: str = "", mission_id: UUID | None = None
) -> Character:
    """Records a character's or an NPC's death, which forfeits the running mission's award.

    `mission_id` puts the death in the mission that has just closed, and takes its award back.
    """
    require_gm(by)
    character = get_object_or_404(by.campaign.characters, id=character_id)
    if character.status != Status.APPROVED:
        raise Conflict(_("%(name)s is not in play.") % {"name": character})
    write_entry(by, character, Kind.DEATH, reason=clean_reason(reason))
    if mission_id:
        _take_back_the_last_award(by, character, mission_id)
    character.participations.filter(mission=mission_id or by.campaign.mission_id).update(fell=True)
    waiting = character.purchases.filter(state=Purchase.State.PROPOSED)
    waiting.update(state=Purchase.State.WITHDRAWN, withdrawn_by_death=True)
    return set_status(character, Status.DEAD)


def part_just_played(character: Character) -> Participation | None:
    """Returns a character's part in the last mission, or None while a mission is running."""
    if character.campaign.mission_id:
        return None
    return character.participations.filter(mission=latest_mission(character.campaign)).first()


def _take_back_the_last_award(by: Member, character: Character, mission_id: UUID) -> None:
    part = part_just_played(character)
    if not part or part.mission_id != mission_id:
        raise Conflict(_("A death can be put only in the mission that has just closed."), "mission")
    if award := character.ledger.filter(kind=Kind.AWARD, mission=mission_id, undone_by=None).last():
        take_back_award(by, character, award)


@action
def undo_death(*, by: Member, character_id: UUID, reason: str = "") -> Character:
    """Undoes a death, pays the award that it cost, and restores the purchases that it withdrew."""
    require_gm(by)
    character = get_object_or_404(by.campaign.characters, id=character_id)
    if character.status != Status.DEAD:
        raise Conflict(_("%(name)s is not dead.") % {"name": character})
    death = character.ledger.filter(kind=Kind.DEATH).last()
    write_entry(by, character, Kind.UNDO, undoes=death, reason=clean_reason(reason))
    for part in character.participations.filter(fell=True):
        part.fell = False
        part.save()
        _restore_award(by, part, death)
    withdrawn = character.purchases.filter(withdrawn_by_death=True)
    withdrawn.update(state=Purchase.State.PROPOSED, withdrawn_by_death=False)
    return set_status(character, Status.APPROVED)


def _restore_award(by: Member, part: Participation, death: LedgerEntry | None) -> None:
    lines = part.character.ledger.filter(mission=part.mission)
    if not lines.filter(kind=Kind.AWARD).exists():
        pay_award(by, part)
    # A death that takes an award back does so on the very next line.
    elif death and (taken := lines.filter(number=death.number + 1, undoes__kind=Kind.AWARD).last()):
        fields = {"mission": part.mission, "points": -taken.points, "undoes": taken}
        write_entry(by, part.character, Kind.AWARD, **fields)


def pay_award(by: Member, part: Participation) -> None:
    if part.award and not part.fell:
        write_entry(by, part.character, Kind.AWARD, mission=part.mission, points=part.award)
