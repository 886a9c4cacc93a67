"""A program that reads a workbook's bytes, and writes the text of its cells as JSON.

It runs apart from the server because calamine lays a worksheet out in memory at its full size,
and aborts the process when it cannot: two cells far apart are enough.
"""

import contextlib
import io
import json
import re
import sys
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

MEMORY_BYTES = 500_000_000
TOO_LARGE = 3
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
# The records of an xls that hold an error, as a constant and as a formula's result.
_XLS_CODE = rb"[\x00\x07\x0f\x17\x1d\x24\x2a\x2b]"
_XLS_ERROR = re.compile(rb"(\x05\x02\x08\x00.{6})%b\x01" % _XLS_CODE, re.DOTALL)
_XLS_FAILED = re.compile(rb"(\x06\x00.{8})\x02.%b(...\xff\xff)" % _XLS_CODE, re.DOTALL)

if sys.platform != "win32":
    import resource


def _with_errors_as_text(data: bytes, limit: int) -> bytes:
    """Rewrites `#REF!` and uncomputed formulas as text, which calamine would read as empty."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(member.file_size for member in source.infolist()) > limit:
            sys.exit(TOO_LARGE)
        for member in source.infolist():
            with source.open(member) as file:
                content = file.read(member.file_size)
            if member.filename.startswith("xl/worksheets/"):
                content = _UNCOMPUTED.sub(rb'<c r="\1" t="str"><v>=?</v></c>', content)
                content = content.replace(b' t="e"', b' t="str"')
            elif member.filename == "content.xml":
                content = content.replace(b' office:string-value=""', b"")
            target.writestr(member.filename, content)
    return copy.getvalue()


def _with_errors_as_true(xls: bytes) -> bytes:
    """Rewrites errors as TRUE, which takes the same room. Text would move all that follows."""
    xls = _XLS_ERROR.sub(lambda found: found[1] + b"\1\0", xls)
    return _XLS_FAILED.sub(lambda found: found[1] + b"\1\0\1" + found[2], xls)


def _grid(index: int, book: CalamineWorkbook, marked: CalamineWorkbook | None) -> list[list[Any]]:
    """Returns a worksheet's values. An error is an empty cell that `marked` has as TRUE."""
    grid: list[list[Any]] = book.get_sheet_by_index(index).to_python(skip_empty_area=False)
    if marked:
        for row, marks in zip(grid, _grid(index, marked, None), strict=False):
            for column, (value, mark) in enumerate(zip(row, marks, strict=False)):
                if value == "" and mark is True:
                    row[column] = "#ERROR!"
    return grid


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


def _worksheets(data: bytes, limits: dict[str, int]) -> list[dict[str, Any]]:
    marked = None
    if data.startswith(b"PK"):
        data = _with_errors_as_text(data, limits["bytes"])
    elif (rewritten := _with_errors_as_true(data)) != data:
        marked = CalamineWorkbook.from_filelike(io.BytesIO(rewritten))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if len(book.sheet_names) > limits["worksheets"]:
        sys.exit(TOO_LARGE)
    worksheets, rows_left, characters_left = [], limits["rows"], limits["characters"]
    for index, about in enumerate(book.sheets_metadata):
        hidden, rows = about.visible != SheetVisibleEnum.Visible, []
        grid = [] if hidden else _grid(index, book, marked)
        for number, values in enumerate(grid, 1):
            # Only what shows counts against the limits: a formula may give "" far below.
            if values.count("") == len(values):
                continue
            cells = [_text(value).strip() for value in values]
            if any(cells):
                rows.append([number, cells[: limits["columns"]]])
                rows_left -= 1
                characters_left -= sum(map(len, cells))
            if min(rows_left, characters_left) < 0 or any(cells[limits["columns"] :]):
                sys.exit(TOO_LARGE)
        worksheets.append({"name": about.name, "hidden": hidden, "rows": rows})
    return worksheets


def main() -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        json.dump(_worksheets(sys.stdin.buffer.read(), json.loads(sys.argv[1])), sys.stdout)
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else str(error))


if __name__ == "__main__":
    main()
