"""xlsx, xls and ods. The xls files were written with xlwt."""

import re
from pathlib import Path

import pytest

from campaigns.lib.refusals import TooLarge
from characters.transfer import limits
from tests.characters.transfer.reading import ods, read, refusal_of, squad_in, xlsx

pytestmark = pytest.mark.once

XLS = Path(__file__).parent / "workbooks"
ROWS = [["Nome", "Frieza", "Mecânica"], ["Conceição", 4, 7], ["Tião", 2, None]]
SQUAD = {"Conceição": {"frieza": 4, "mecanica": 7}, "Tião": {"frieza": 2}}
GAP = [[]] * 5997
EMPTY_RESULT = {
    xlsx: b' t="str"><f>""</f><v></v>',
    ods: b'table:formula="of:=T(0)" office:value-type="string" office:string-value=""><text:p/>',
}


def with_far_cells(write):
    """An empty result in row 6,001, and a cell as far down a hidden worksheet."""
    tabs = {"Esquadrão": [*ROWS, *GAP, [EMPTY_RESULT[write]]], "Rascunho": [*GAP, ["Frieza 9"]]}
    return write(tabs, hidden=["Rascunho"])


@pytest.mark.parametrize("write", [xlsx, ods, None], ids=["xlsx", "ods", "xls"])
def test_what_does_not_show_does_not_make_a_workbook_too_large(write):
    reading = read(with_far_cells(write) if write else (XLS / "squad.xls").read_bytes())
    assert {sheet.name: sheet.skills for sheet in reading.sheets} == SQUAD
    assert reading.warnings == [
        "Worksheet “Rascunho”, row 1: this worksheet is hidden, and was left out."
    ]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_only_filled_rows_count_against_the_limit(write):
    assert squad_in(write({"Plan1": [*ROWS, *GAP, ["conferido"]]})) == SQUAD
    assert isinstance(refusal_of(write({"Plan1": ROWS + [["a"]] * limits.ROWS})), TooLarge)


def test_half_a_level_in_an_xls_is_named_with_its_row():
    message = str(refusal_of((XLS / "half-a-level.xls").read_bytes()))
    assert message.startswith("Worksheet “Esquadrão”, row 3") and "“2.5”" in message


def test_an_error_in_an_xls_is_not_a_blank():
    """Row 2 holds `#REF!` itself, row 3 a formula that gave `#DIV/0!`, and row 4 a blank."""
    message = str(refusal_of((XLS / "errors.xls").read_bytes()))
    assert re.findall(r"row (\d)[^#]*“#ERROR!”", message) == ["2", "3"]
    assert "row 4" not in message


def test_an_error_in_an_ods_is_not_a_blank():
    error = b'office:value-type="string" office:string-value=""><text:p>#REF!</text:p>'
    assert "“#REF!”" in str(refusal_of(ods({"Ana": [["Carisma", 1], ["Frieza", error]]})))


@pytest.mark.parametrize("tab", ["História", "Recados"])
def test_a_level_in_a_tab_of_text_is_pointed_out(tab):
    book = xlsx({"Plan1": ROWS, tab: [["Nasceu."], ["EDIT: esqueci, Medicina 3"]]})
    assert "row 2: “EDIT: esqueci, Medicina 3” was left out" in read(book).warnings[-1]
