"""The limits of a map, for what is typed and for what comes in a file."""

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, TooLarge
from rolls.maps.models import Map, Spot
from rolls.rules.ground import PARTS, Area, Extent, Point

SHORTEST, LONGEST = 1, 5000  # a map's side, in metres
MOST_COVERS = 500
MOST_ON_A_MAP = 200


def clean_metres(value: float, *, field: str, label: str, least: float, most: float) -> float:
    if not least <= value <= most:  # This also refuses what is not a number.
        names = {"label": label, "low": f"{least:g}", "high": f"{most:g}"}
        raise Invalid(_("%(label)s must be from %(low)s to %(high)s m.") % names, field)
    return value


def clean_extent(width: float, height: float) -> Extent:
    sides = {"least": SHORTEST, "most": LONGEST}
    return Extent(
        clean_metres(round(width, 2), field="width", label=_("The map's width"), **sides),
        clean_metres(round(height, 2), field="height", label=_("The map's height"), **sides),
    )


def clean_point(extent: Extent, x: float, y: float, fields: tuple[str, str] = ("x", "y")) -> Point:
    across, down = fields
    return extent.point_at(
        clean_metres(round(x, 2), field=across, label=across, least=0, most=extent.width),
        clean_metres(round(y, 2), field=down, label=down, least=0, most=extent.height),
    )


def is_an_area(value: object) -> bool:
    if not (isinstance(value, list | tuple) and len(value) == len(Area._fields)):
        return False
    is_inside = all(type(each) is int and 0 <= each <= PARTS for each in value)
    return is_inside and not Area(*value).is_empty


def check_map(row: Map) -> None:
    clean_extent(row.width, row.height)
    if len(row.covers) > MOST_COVERS:
        message = _("A map's covers have at most %(limit)d pieces. Work in larger parts.")
        raise TooLarge(message % {"limit": MOST_COVERS})
    if not all(map(is_an_area, row.covers)):
        raise Invalid(_("Choose a part of the map that has a width and a height."))


def check_spot(row: Spot) -> None:
    if not (0 <= row.x <= PARTS and 0 <= row.y <= PARTS):
        raise Invalid(_("This place is off the map."))
