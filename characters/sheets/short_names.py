"""A player's character gets its short name on approval, and keeps it even after its death."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.personal_names import SHORT_NAME_LIMIT, free_short_name, give_short_names
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_line, fold
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from characters.sheets.roster import own_sheet


@action
def set_short_name(*, by: Member, character_id: UUID, name: str) -> None:
    """Stores a chosen short name. With an empty one, it is taken from the full name."""
    character = own_sheet(by, character_id)
    name = clean_line(name, field="short_name", label=_("Short name"), limit=SHORT_NAME_LIMIT)
    if other := _others_by_short_name(character).get(fold(name)):
        raise Invalid(_("%(name)s already goes by that name.") % {"name": other}, "short_name")
    character.short_name = name
    character.save(update_fields=["short_name"])
    if character.is_enlisted:
        give_short_name(character)


def give_short_name(character: Character) -> None:
    """Keeps the short name that was chosen if it is still free, and otherwise finds one."""
    taken = _others_by_short_name(character)
    chosen = character.short_name
    character.short_name = free_short_name(character.name, character.rank, taken, chosen)
    character.save(update_fields=["short_name"])


def follow_new_name(character: Character, old_name: str, old_rank: str) -> None:
    """Renews the short name after a change of name, if it had been taken from the old one."""
    taken = _others_by_short_name(character)
    if character.short_name == free_short_name(old_name, old_rank, taken):
        character.short_name = ""
        give_short_name(character)


def give_everyone_a_short_name(campaign: Campaign) -> None:
    """Completes an imported campaign, since an older export holds only the chosen names."""
    living, dead = living_and_dead(campaign)
    give_short_names(living, dead)
    Character.objects.bulk_update(living + dead, ["short_name"], batch_size=500)


def living_and_dead(campaign: Campaign) -> tuple[list[Character], list[Character]]:
    enlisted = _enlisted(campaign)
    return list(enlisted.filter(status=Status.APPROVED)), list(enlisted.filter(status=Status.DEAD))


def _enlisted(campaign: Campaign) -> QuerySet[Character]:
    played = campaign.characters.exclude(player=None)
    return played.filter(status__in=(Status.APPROVED, Status.DEAD))


def _others_by_short_name(character: Character) -> dict[str, str]:
    """Returns the full names of the other characters, by their folded short names."""
    others = _enlisted(character.campaign).exclude(id=character.id).exclude(short_name="")
    return {fold(short): name for short, name in others.values_list("short_name", "name")}
