"""What travels in a sheet's JSON besides the sheet: items, kept rolls, traits and the portrait."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace

from django.db.models.functions import Length
from django.utils.translation import gettext as _

from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid, Refusal
from campaigns.models import Campaign, Member
from campaigns.pictures.converting import Converted, convert
from campaigns.pictures.covering import covers_for
from campaigns.pictures.models import PictureFile
from campaigns.pictures.storing import clean_description, store_picture
from campaigns.pictures.uploads import UPLOADS
from characters.models import Character, Item
from characters.sheets.catalogue import skills_of
from characters.sheets.item_designs import ItemDesign, checked_design, design_in_words
from characters.sheets.kept_rolls import with_kept_roll
from characters.sheets.notation import read_formula
from characters.sheets.partings import items_known_to
from characters.sheets.portraits import set_portrait
from characters.sheets.roster import is_privy

PORTRAIT_BYTES = 150_000  # As base64, this leaves the sheet room within the limit on text.


@dataclass(frozen=True)
class OwnSkill:
    key: str
    name: str
    group: str


@dataclass(frozen=True)
class KeptRoll:
    name: str
    dice: str


@dataclass(frozen=True)
class Portrait:
    data: str  # in base64
    description: str = ""


@dataclass(frozen=True)
class Belongings:
    gear: list[ItemDesign] = field(default_factory=list)
    kept_rolls: list[KeptRoll] = field(default_factory=list)
    own_skills: list[OwnSkill] = field(default_factory=list)
    portrait: Portrait | None = None


def belongings_of(character: Character, sheet: Sheet, viewer: Member) -> Belongings:
    own = [each for each in viewer.campaign.own_skills if each["key"] in sheet.skills]
    rolls = character.named_rolls if is_privy(viewer, character) else []
    files = PictureFile.objects.filter(picture=character.portrait_id).alias(bytes=Length("data"))
    file = files.filter(bytes__lte=PORTRAIT_BYTES).order_by("size").first()  # full, page, square
    if file and covers_for(viewer, file.picture_id):
        file = None
    return Belongings(
        _designs_of(character, viewer),
        [KeptRoll(**roll) for roll in rolls],
        [OwnSkill(each["key"], each["name"], each["group"]) for each in own],
        Portrait(b64encode(file.data).decode(), file.picture.description) if file else None,
    )


def _designs_of(character: Character, viewer: Member) -> list[ItemDesign]:
    return [design for _id, design in items_known_to(viewer, character)]


def with_gear_as_text(sheet: Sheet, character: Character, viewer: Member) -> Sheet:
    """Puts a line for each item before the equipment's text, for formats that have only text."""
    lines = [design_in_words(character.campaign, each) for each in _designs_of(character, viewer)]
    return replace(sheet, equipment="\n".join(filter(None, [*lines, sheet.equipment])))


def with_skills(campaign: Campaign, skills: Iterable[OwnSkill]) -> Campaign:
    """Gives an unsaved copy of the campaign, as it will be once these skills have joined it."""
    trial = copy(campaign)
    trial.own_skills = [*campaign.own_skills, *map(vars, skills)]
    return trial


@dataclass(frozen=True)
class Luggage:
    """Belongings that the preview has checked, ready to be stored under the campaign's lock."""

    gear: list[ItemDesign] = field(default_factory=list)
    rolls: list[dict[str, str]] = field(default_factory=list)
    own_skills: list[OwnSkill] = field(default_factory=list)
    portrait: Converted | None = None
    description: str = ""


def checked(by: Member, found: Belongings, warnings: list[str]) -> Luggage:
    """Leaves out, with a warning, a roll or a portrait that this campaign cannot take."""
    luggage = Luggage(found.gear, own_skills=found.own_skills)
    campaign, left_out = with_skills(by.campaign, found.own_skills), _("“%(text)s” was left out.")
    if not by.is_gm and any(each.has_numbers for each in found.gear):
        warnings.append(_("Items come without their numbers, which only the GM sets."))
    for roll in found.kept_rolls:
        try:
            formula = read_formula(roll.dice, campaign)
            luggage = replace(luggage, rolls=with_kept_roll(luggage.rolls, roll.name, formula))
        except Refusal as refusal:
            warnings.append(f"{left_out % {'text': roll.name[:60]}} {refusal}")
    if found.portrait:
        try:
            UPLOADS.spend(by.id)
            description = clean_description(found.portrait.description)
            luggage = replace(luggage, portrait=_converted(found.portrait), description=description)
        except Refusal as refusal:
            warnings.append(f"{left_out % {'text': _('Portrait')}} {refusal}")
    return luggage


def _converted(portrait: Portrait) -> Converted:
    try:
        return convert(b64decode(portrait.data))
    except ValueError:
        raise Invalid(_("This picture is damaged or incomplete. Save it again.")) from None


def unpack(by: Member, character: Character, luggage: Luggage) -> None:
    """Stores all but the own skills. Only a GM's import brings the numbers of items."""
    for design in luggage.gear:
        skill = design.skill if design.skill in skills_of(by.campaign) else ""
        allowed = replace(design, skill=skill) if by.is_gm else design.without_numbers
        item = Item(campaign=by.campaign, character=character)
        checked_design(by.campaign, allowed).write_on(item).save()
    character.named_rolls = luggage.rolls
    character.save(update_fields=["named_rolls"])
    if luggage.portrait:
        picture = store_picture(by=by, converted=luggage.portrait, description=luggage.description)
        set_portrait(by=by, character_id=character.id, picture_ids=[picture.id])
