"""A row of an untrusted file as an unsaved model, or a refusal that names the column."""

from base64 import b64decode
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any, NotRequired
from uuid import UUID

from django.db import models
from django.utils.translation import gettext as _
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from campaigns.game_sessions import NOTES_LIMIT
from campaigns.lib.refusals import Invalid
from rolls.archive import shapes
from rolls.archive.reading import BINARY_LIMIT, VERSION
from rolls.archive.shapes import Shape
from rolls.archive.tables import ExportedTable

# Below the engines' own limits, to leave room for play to go on adding.
_SMALL = 30_000
# The columns whose times may still be to come.
_DEADLINES = ("due_at", "ends_at")


def wrong(table: str, column: object) -> Invalid:
    names = {"table": table, "column": ascii(column).strip("'")[:40]}
    return Invalid(
        _("In “%(table)s”, a value of “%(column)s” is missing or wrong.") % names, "file"
    )


def row_from(table: ExportedTable, row: Any, version: int = VERSION) -> models.Model:
    """Checks a row and builds its model, after upgrading it from the file's `version`."""
    for since, upgrade in sorted(table.upgrades.items()):
        if version < since and isinstance(row, dict):
            row = upgrade(row)
    try:
        return table.model(**_adapter(table).validate_python(row, strict=True))
    except ValidationError as error:
        raise wrong(table.name, (*error.errors()[0]["loc"], "id")[0]) from None


@cache
def _adapter(table: ExportedTable) -> TypeAdapter[dict[str, Any]]:
    columns: dict[str, Any] = {}
    for field in table.fields:
        stored = _as_stored(field, table.narrowed.get(field.name) or shape_of(field))
        column: Any = Annotated[stored | None if field.null else stored, Field(alias=field.name)]
        # A column that a later release added is missing from an older file.
        may_lack = (field.null or field.has_default()) and not field.primary_key
        columns[field.attname] = NotRequired[column] if may_lack else column
    return TypeAdapter(shapes.record(columns))


@cache
def shape_of(field: "models.Field[Any, Any]") -> Shape:
    match field:
        case models.ForeignKey() | models.UUIDField():
            return shapes.is_id
        case models.BooleanField():
            return shapes.is_flag
        case models.DateTimeField():
            return shapes.is_deadline if field.name in _DEADLINES else shapes.is_moment
        case models.DateField():
            return shapes.written(r"2[0-9]{3}-[0-9]{2}-[0-9]{2}")
        case models.BinaryField():
            return shapes.Typed(str)
        case models.IntegerField():
            most = _SMALL if isinstance(field, models.SmallIntegerField) else shapes.LARGEST
            least = 0 if field.get_internal_type().startswith("Positive") else -most
            return shapes.number(range(least, most))
        case models.CharField() if field.choices:
            blank = [""] if field.blank else []
            return shapes.one_of(*blank, *(value for value, _label in field.flatchoices))
        case models.CharField() | models.TextField():
            return shapes.text(field.max_length or NOTES_LIMIT)
    raise NotImplementedError(f"{field} needs a shape in its table's `narrowed`")


def _as_stored(field: "models.Field[Any, Any]", shape: Shape) -> Any:
    written = shapes.type_of(shape)
    match field:
        case models.ForeignKey() | models.UUIDField():
            return Annotated[written, AfterValidator(lambda text: UUID(text))]
        case models.DateTimeField():
            return Annotated[written, AfterValidator(lambda text: datetime.fromisoformat(text))]
        case models.DateField():
            return Annotated[written, AfterValidator(lambda text: date.fromisoformat(text))]
        case models.BinaryField():
            decoded = AfterValidator(lambda text: b64decode(text, validate=True))
            return Annotated[written, decoded, Field(max_length=field.max_length or BINARY_LIMIT)]
    return written
