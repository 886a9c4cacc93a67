"""What the tests of the readers share."""

import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from campaigns.lib.refusals import Refusal
from campaigns.models import Campaign
from characters.transfer.files import read_file
from characters.transfer.vocabulary import Vocabulary

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
VINGADOR = Vocabulary(Campaign())
MHANAN = Vocabulary(
    Campaign(
        ruleset="mhanan", own_skills=[{"key": "arco", "name": "Arco Longo", "group": "traits"}]
    )
)


def read(data, words=VINGADOR):
    return read_file(data.encode() if isinstance(data, str) else data, words)


def only_sheet(data, words=VINGADOR):
    (sheet,) = read(data, words).sheets
    return sheet


def squad_in(data):
    return {sheet.name: sheet.skills for sheet in read(data).sheets}


def refusal_of(data, words=VINGADOR):
    with pytest.raises(Refusal) as caught:
        read(data, words)
    return caught.value


def _cell(reference, value):
    if isinstance(value, bytes):  # the cell's own XML
        return f'<c r="{reference}"{value.decode()}</c>'
    if isinstance(value, str):
        return f'<c r="{reference}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{reference}"><v>{value}</v></c>'


def _row(number, values):
    cells = "".join(_cell(f"{chr(65 + column)}{number}", v) for column, v in enumerate(values))
    return f'<row r="{number}">{cells}</row>'


def xlsx(worksheets, hidden=(), more_rows=""):
    """A workbook from `{name: rows}`."""
    schemas = "http://schemas.openxmlformats.org"
    main, related = (
        f"{schemas}/spreadsheetml/2006/main",
        f"{schemas}/officeDocument/2006/relationships",
    )
    relationships = (
        f'<Relationships xmlns="{schemas}/package/2006/relationships">%s</Relationships>'
    )
    tabs, links, file = "", "", io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, rows) in enumerate(worksheets.items(), 1):
            state, path = "hidden" if name in hidden else "visible", f"worksheets/sheet{number}.xml"
            tabs += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>'
            links += f'<Relationship Id="r{number}" Type="{related}/worksheet" Target="{path}"/>'
            cells = "".join(_row(*each) for each in enumerate(rows, 1))
            data = f"<sheetData>{cells}{more_rows}</sheetData>"
            archive.writestr(f"xl/{path}", f'<worksheet xmlns="{main}">{data}</worksheet>')
        book = f'<workbook xmlns="{main}" xmlns:r="{related}"><sheets>{tabs}</sheets></workbook>'
        root = f'<Relationship Id="r" Type="{related}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("xl/workbook.xml", book)
        archive.writestr("xl/_rels/workbook.xml.rels", relationships % links)
        archive.writestr("_rels/.rels", relationships % root)
    return file.getvalue()


def _ods_cell(value):
    if isinstance(value, bytes):  # the cell's own XML
        return f"<table:table-cell {value.decode()}</table:table-cell>"
    if value is None:
        return "<table:table-cell/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    text = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).split("\n"))
    return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"


def ods(worksheets, hidden=()):
    """The same as `xlsx`, with each row and worksheet padded as LibreOffice pads a styled one."""
    padding = '<table:table-cell table:number-columns-repeated="1000"/>'
    tables = ""
    for name, rows in worksheets.items():
        style = "hidden" if name in hidden else "shown"
        tables += f'<table:table table:name="{name}" table:style-name="{style}">'
        for row in rows:
            tables += f"<table:table-row>{''.join(map(_ods_cell, row))}{padding}</table:table-row>"
        tables += f'<table:table-row table:number-rows-repeated="1000000">{padding}'
        tables += "</table:table-row></table:table>"
    styles = "".join(
        f'<style:style style:name="{name}" style:family="table">'
        f'<style:table-properties table:display="{display}"/></style:style>'
        for name, display in (("shown", "true"), ("hidden", "false"))
    )
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text", "style", "manifest")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return file.getvalue()
