"""Files to take away, streamed the same from a page and from the API."""

from collections.abc import Iterator

from django.http import QueryDict, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Throttled
from campaigns.models import Member
from rolls.archive.exporting import export
from rolls.history.forms import filters_in, in_zone
from rolls.history.spreadsheet import log_as_csv

# A download holds a view thread for as long as it lasts, and rolls need the other threads.
AT_ONCE = 2
_running: set[object] = set()


def csv_download(member: Member, query: QueryDict) -> StreamingHttpResponse:
    with in_zone(query.get("zone", "")):
        chunks = log_as_csv(member, filters_in(query, member.campaign), query.get("separator", ""))
    return _attachment(member, chunks, "csv", "text/csv; charset=utf-8")


def export_download(member: Member, query: QueryDict) -> StreamingHttpResponse:
    with in_zone(query.get("zone", "")):
        return _attachment(member, export(member), "json", "application/json")


def _attachment(
    member: Member, chunks: Iterator[bytes], extension: str, content_type: str
) -> StreamingHttpResponse:
    name = f"{slugify(member.campaign.name) or 'quartel'}.{extension}"
    return download(chunks, name, content_type)


def download(chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    if len(_running) >= AT_ONCE:
        raise Throttled(_("The server is busy with other downloads. Try again in a minute."))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(_counted(chunks), content_type=content_type, headers=headers)


def _counted(chunks: Iterator[bytes]) -> Iterator[bytes]:
    _running.add(chunks)
    try:
        yield from chunks
    finally:
        _running.discard(chunks)
