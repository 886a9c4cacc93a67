"""A prepared mission as one JSON file, written and read. docs/mission-files.md describes it."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any, Literal
from uuid import UUID

from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from pydantic import BeforeValidator, Field, ValidationError

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.snapshots import snapshot
from campaigns.lib.uploads import MEGABYTE
from campaigns.models import Mission
from campaigns.pictures.models import PictureFile, Size
from characters.sheets.catalogue import recorded_skill_names
from characters.transfer import json_files
from rolls.archive import reading
from rolls.archive.downloads import download
from rolls.archive.exporting import CHUNK
from rolls.reuse import originals
from rolls.reuse.preparation import Identified, Preparation, ids_of

FORMAT, VERSION = "quartel-mission", 1
MOST_SCENES, MOST_POSTS, MOST_PICTURES, MOST_ITEMS = 200, 1000, 300, 3000
MOST_CHARACTERS = 4_000_000
_LISTS = ("game", "picture_ids", "npcs", "props", "scenes", "pictures")
# More than the lists of any file within the limits hold together.
_MOST_PIECES = 2000


def _decoded(text: object) -> object:
    return b64decode(text, validate=True) if isinstance(text, str) else text


class PictureInFile(Identified):
    description: str = ""
    data: Annotated[bytes, BeforeValidator(_decoded)]


class MissionFile(Preparation):
    format: str
    version: Literal[1]
    game: Annotated[list[str], Field(min_length=1)]  # its name in each language
    skill_names: dict[str, str] = Field(default={})
    pictures: list[PictureInFile] = Field(default=[])


def mission_download(mission: Mission) -> StreamingHttpResponse:
    chunks = _chunks(mission)
    first = next(chunks)  # A refusal must come before the answer begins.
    name = f"{slugify(mission.name) or 'quartel'}.json"
    return download(chain([first], chunks), name, "application/json")


def _chunks(mission: Mission) -> Iterator[bytes]:
    """Sets the whole file aside first, so that a slow download holds no transaction."""
    with SpooledTemporaryFile(CHUNK) as aside:
        with snapshot():
            _write(mission, aside)
        aside.seek(0)
        yield from iter(partial(aside.read, CHUNK), b"")


def _write(mission: Mission, file: IO[bytes]) -> None:
    """Writes a mission's file, or refuses one that would be too large to read."""
    campaign, prepared = mission.campaign, originals.of_mission(mission)
    names = recorded_skill_names(campaign)
    content = {
        "format": FORMAT,
        "version": VERSION,
        "game": list(dict.fromkeys(campaign.game.name.pair)),
        "skill_names": {key: names[key] for key in prepared.skills if key in names},
    } | prepared.model_dump(mode="json", exclude_defaults=True)
    found = campaign.pictures.in_bulk(prepared.every_picture_id)
    pictures = [
        {"id": str(each), "description": found[each].description}
        for each in prepared.every_picture_id
        if each in found
    ]
    _require_within_limits(prepared)
    if _length_of([content, pictures]) > MOST_CHARACTERS:
        raise _too_large()
    file.write(json.dumps(content, ensure_ascii=False, indent=1).removesuffix("\n}").encode())
    file.write(b',\n "pictures": [')
    for place, picture in enumerate(pictures):
        data = PictureFile.objects.get(picture=UUID(picture["id"]), size=Size.FULL).data
        whole = json.dumps(picture | {"data": b64encode(data).decode()}, ensure_ascii=False)
        file.write(f"{',' if place else ''}\n  {whole}".encode())
    file.write(b"\n ]\n}\n")
    if file.tell() > settings.MISSION_FILE_BYTES:
        message = _("A mission's file holds at most %(limit)d MB. This one's pictures take more.")
        raise TooLarge(message % {"limit": settings.MISSION_FILE_BYTES // MEGABYTE}, "file")


def read(file: IO[bytes]) -> MissionFile:
    """Reads an untrusted file, and checks all that needs no campaign and no decoding."""
    content = _content_of(file)
    try:
        mission = MissionFile.model_validate(content)
    except ValidationError as error:
        steps = (each + 1 if isinstance(each, int) else each for each in error.errors()[0]["loc"])
        place = " › ".join(ascii(each).strip("'")[:40] for each in steps)
        message = _("In this file, “%(place)s” is missing or wrong.")
        raise Invalid(message % {"place": place}, "file") from None
    _require_within_limits(mission)
    if not mission.is_whole:
        raise Invalid(
            _("This file refers to an NPC or an object that it lacks, or has twice."), "file"
        )
    if not set(mission.every_picture_id) <= ids_of(mission.pictures):
        raise Invalid(_("This file refers to a picture that it lacks."), "file")
    return mission


def _content_of(file: IO[bytes]) -> dict[str, Any]:
    """Collects the file's pieces, and stops as soon as it is of another kind or past a limit."""
    content: dict[str, Any] = {}
    length = 0
    for count, (key, value) in enumerate(_pieces(file, content)):
        if key in _LISTS:
            content.setdefault(key, []).append(value)
        else:
            content[key] = [] if key in content else value  # Only a list repeats its key.
        if key in ("format", "version"):
            _refuse_another_kind(content)
        if key == "pictures" and isinstance(value, dict) and isinstance(value.get("data"), str):
            length += _length_of({name: value[name] for name in value.keys() - {"data"}})
        else:
            length += _length_of(value)
        if length > MOST_CHARACTERS or count > _MOST_PIECES:
            raise _too_large() if "format" in content else _not_a_mission()
    if "format" not in content:
        raise _not_a_mission()
    return content


def _pieces(file: IO[bytes], so_far: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    try:
        yield from reading.pieces(file)
    except Invalid:
        if "format" not in so_far:
            raise _not_a_mission() from None
        message = _("This mission's file is cut short or damaged. Download it again.")
        raise Invalid(message, "file") from None


def _refuse_another_kind(content: dict[str, Any]) -> None:
    kind, version = content.get("format", FORMAT), content.get("version")
    if kind == reading.FORMAT:
        message = _("This is a whole campaign's export. Import it from the home page.")
        raise Invalid(message, "file")
    if kind == json_files.FORMAT:
        raise Invalid(_("This file holds sheets. Import it from the list of sheets."), "file")
    if kind != FORMAT:
        raise _not_a_mission()
    if "format" in content and isinstance(version, int) and version > VERSION:
        message = _("This file comes from a newer release of Quartel. Upgrade, then use it.")
        raise Invalid(message, "file")


def _require_within_limits(prepared: Preparation) -> None:
    if (
        len(prepared.scenes) > MOST_SCENES
        or sum(len(scene.posts) for scene in prepared.scenes) > MOST_POSTS
        or len(prepared.every_picture_id) > MOST_PICTURES
        or sum(len(npc.gear) for npc in prepared.npcs) > MOST_ITEMS
    ):
        raise _too_large()


def _length_of(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _too_large() -> TooLarge:
    message = _(
        "A mission's file holds at most %(scenes)d scenes, %(posts)d posts, %(pictures)d pictures, "
        "%(items)d items and %(text)d million characters."
    )
    limits = {"scenes": MOST_SCENES, "posts": MOST_POSTS, "pictures": MOST_PICTURES}
    limits |= {"items": MOST_ITEMS, "text": MOST_CHARACTERS // 1_000_000}
    return TooLarge(message % limits, "file")


def _not_a_mission() -> Invalid:
    message = _("This is not a mission's file. Choose the .json file that Quartel downloaded.")
    return Invalid(message, "file")
