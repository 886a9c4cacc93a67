"""Files to take away, streamed the same from a page and from the API."""

from collections.abc import Iterator

from django.http import QueryDict, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.models import Member
from rolls.history.archive.exporting import export
from rolls.history.forms import filters_in, in_zone
from rolls.history.spreadsheet import log_as_csv


def csv_download(member: Member, query: QueryDict) -> StreamingHttpResponse:
    with in_zone(query.get("zone", "")):
        chunks = log_as_csv(member, filters_in(query), query.get("separator", ""))
    return _attachment(member, chunks, "csv", "text/csv; charset=utf-8")


def export_download(member: Member, query: QueryDict) -> StreamingHttpResponse:
    with in_zone(query.get("zone", "")):
        return _attachment(member, export(member), "json", "application/json")


def _attachment(
    member: Member, chunks: Iterator[bytes], extension: str, content_type: str
) -> StreamingHttpResponse:
    name = f"{slugify(member.campaign.name) or 'quartel'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)
