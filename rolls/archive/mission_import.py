"""Brings a mission's file into a campaign, whole or not at all."""

from collections.abc import Callable
from contextlib import suppress
from typing import IO

from django.http import HttpResponse
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.lib.text import fold
from campaigns.models import Campaign, Member, Mission
from campaigns.pictures.converting import Converted, convert
from campaigns.pictures.storing import require_room, store_picture
from campaigns.web.repeats import answer_once
from characters.sheets.catalogue import skills_of
from rolls.archive import mission_file
from rolls.archive.mission_file import MissionFile, PictureInFile
from rolls.checks.terms import rolled_pools
from rolls.reuse.writing import naming, printable, write_mission

TRIES = Throttle("missions' files read for a seat", 60, HOUR)
_MOST_NAMED = 10
Pictures = list[tuple[PictureInFile, Converted]]


class _Rehearsed(Exception):
    """Rolls back an import that was made only to see whether it would be refused."""


def import_mission(
    by: Member, file: IO[bytes], key: str, answer: Callable[[Mission], HttpResponse]
) -> HttpResponse:
    """Imports a mission once for each `key`. Call it without the lock: pictures take seconds."""
    require_gm(by)
    TRIES.spend(by.id)
    mission = mission_file.read(file)
    used = {each.id: each for each in mission.pictures}
    pictures = [used[each] for each in mission.every_picture_id]

    def rehearse() -> HttpResponse:
        blanks = [(each, Converted(1, 1, {})) for each in pictures]
        _store(by=by, mission=mission, pictures=blanks)
        raise _Rehearsed

    if pictures:
        with suppress(_Rehearsed):
            return answer_once(by, key, rehearse)  # Only a repeat returns.
    converted = _converted(by.campaign, pictures)
    return answer_once(by, key, lambda: answer(_store(by=by, mission=mission, pictures=converted)))


def _converted(campaign: Campaign, pictures: list[PictureInFile]) -> Pictures:
    converted, size = [], 0
    for number, picture in enumerate(pictures, 1):
        with naming(picture.description or _("Picture %(number)d") % {"number": number}):
            sizes = convert(picture.data)
        converted.append((picture, sizes))
        size += sum(map(len, sizes.files.values()))
        require_room(campaign, size)
    return converted


@action
def _store(*, by: Member, mission: MissionFile, pictures: Pictures) -> Mission:
    campaign = by.campaign
    _require_the_same_game(campaign, mission)
    if campaign.missions.filter(started_at=None, name=printable(mission.name)).exists():
        message = _(
            "“%(name)s” is already among the prepared missions. "
            "To have both, rename that one first."
        )
        raise Conflict(message % {"name": printable(mission.name)}, "file")
    prepared = mission.with_skills(_keys_here(campaign, mission))
    stored = {
        each.id: store_picture(by=by, converted=sizes, description=each.description).id
        for each, sizes in pictures
    }
    return write_mission(by=by, prepared=prepared, pictures=stored)


def _require_the_same_game(campaign: Campaign, mission: MissionFile) -> None:
    """Goes by the game's name, so that a game that was edited since is still that game."""
    theirs = [printable(name) for name in mission.game]
    if not {*map(fold, theirs)} & {*map(fold, campaign.game.name.pair)}:
        message = _("This mission is for “%(theirs)s”, and this campaign plays “%(ours)s”.")
        raise Invalid(message % {"theirs": theirs[0], "ours": campaign.game_name}, "file")


def _keys_here(campaign: Campaign, mission: MissionFile) -> dict[str, str]:
    """Finds by name the skills whose keys are unknown here.

    It adds none to the campaign, since every player would see a new skill on their sheet.
    """
    here = skills_of(campaign) | rolled_pools(campaign.rules)
    by_name = {fold(name): key for key, skill in here.items() for name in skill.name.pair}
    unknown = [key for key in mission.skills if key not in here]
    names = {key: printable(mission.skill_names.get(key, key)) for key in unknown}
    if lacking := [name for name in names.values() if fold(name) not in by_name]:
        message = _(
            "This mission needs skills that this campaign lacks: %(names)s. "
            "Add them in the house rules, then import it again."
        )
        raise Invalid(message % {"names": ", ".join(lacking[:_MOST_NAMED])}, "file")
    return {key: by_name[fold(name)] for key, name in names.items()}
