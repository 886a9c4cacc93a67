"""Reading a file of sheets over the API."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from campaigns.models import Campaign
from campaigns.web.rest import REFUSALS, TokenAuth
from characters.transfer import limits
from characters.transfer.files import read_file
from characters.transfer.vocabulary import Vocabulary

router = Router(auth=TokenAuth(), tags=["characters"])

_ANY_FILE = {
    "requestBody": {
        "required": True,
        "description": "JSON, BBCode, plain text, CSV, xlsx, xls or ods. The type is ignored.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class ParsedSheet(Schema):
    name: str
    backstory: str
    skills: dict[str, int] = Field(description="Levels above 0, by key.")
    justifications: dict[str, str]
    specialties: dict[str, list[str]]
    citations: dict[str, str]
    rank: str
    nationality: str
    equipment: str
    notes: str
    hit_points: int | None
    movement: int | None
    unspent: int
    fields: dict[str, str]


class ParsedFile(Schema):
    sheets: list[ParsedSheet]
    warnings: list[str] = Field(description="What was left out or assumed, and on which line.")


@router.post("/sheets/parse", response={200: ParsedFile} | REFUSALS, openapi_extra=_ANY_FILE)
def parse_sheets(request: HttpRequest) -> dict[str, Any]:
    """Reads the sheets in a file, with Vingador Negro's default skills. Stores nothing."""
    reading = read_file(request.read(limits.FILE_BYTES + 1), Vocabulary(Campaign()))
    return {"sheets": list(map(asdict, reading.sheets)), "warnings": reading.warnings}
