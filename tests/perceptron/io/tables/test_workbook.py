import io
import re
import zipfile

import pytest

from perceptron.errors import InputError
from perceptron.io.tables import xlsx_metadata
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_HEADER,
    CLEAN_ROWS,
    build_workbook,
    build_zip,
    capture_bytes,
)


def test_workbook_with_a_notes_sheet_a_title_and_a_missing_value():
    table = [
        ["Fruit"],
        [],
        CLEAN_HEADER.split(","),
        *[[float(a), float(b), bool(y)] for a, b, y in CLEAN_ROWS],
        [1, None, True],
    ]
    dataset = read_table(build_workbook([["notes"], ["more notes"]], table))
    assert get_rows(dataset) == CLEAN_ROWS
    assert "line 8" in " ".join(dataset.notes)


def build_formula_workbook(stored_values, recalculation_flag):
    rows = [[row, f"=A{row}*2", row % 2] for row in range(2, 2 + len(stored_values))]
    archive = zipfile.ZipFile(io.BytesIO(build_workbook([["a", "twice", "y"], *rows])))
    values = iter(stored_values)
    members = {
        name: re.sub(rb"<v ?/>|<v></v>", lambda _: b"<v>%d</v>" % next(values), archive.read(name))
        for name in archive.namelist()
    }
    assert b'fullCalcOnLoad="1"' in members["xl/workbook.xml"]
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace(b'fullCalcOnLoad="1"', recalculation_flag)
    return build_zip(members)


@pytest.mark.parametrize("flag", [b'fullCalcOnLoad="1"', b'fullCalcOnLoad="true"'])
def test_formulas_stored_as_placeholder_zeros_are_rejected(flag):
    with pytest.raises(InputError, match=r"'twice'.*formula"):
        read_table(build_formula_workbook([0, 0], flag))


@pytest.mark.parametrize(("values", "flag"), [([0, 0], b""), ([0, 6], b'fullCalcOnLoad="1"')])
def test_computed_zeros_are_read(values, flag):
    assert [row[1] for row in get_rows(read_table(build_formula_workbook(values, flag)))] == values


@pytest.mark.parametrize("number_format", ["0%", "0.00%", "0.0 %;[Red]-0.0 %", '0.0"%"', "0.0\\%"])
def test_percentage_cells_read_as_their_csv_export(monkeypatch, number_format):
    from openpyxl import Workbook

    monkeypatch.setattr(xlsx_metadata, "_BLOCK_SIZE", 37)
    book = Workbook()
    for row in (["share", "y"], [0.9, 1], [0.07, 0], [1, 1]):
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = number_format
    is_literal = number_format[-1] == '"' or "\\" in number_format
    expected = read_table("share,y\n0.9,1\n0.07,0\n1,1\n" if is_literal else "share,y\n90%,1\n7%,0\n100%,1\n")
    dataset = read_table(capture_bytes(book.save))
    assert (dataset.schema, get_rows(dataset)) == (expected.schema, get_rows(expected))
