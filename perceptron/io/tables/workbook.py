"""Conversion of a workbook's sheet to tab-separated text, with one line for each row of the sheet."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron.errors import InputError
from perceptron.io.tables.archives import ZIP_SIGNATURE
from perceptron.io.tables.cell_parser import (
    AMBIGUOUS_NUMBER_PATTERN,
    UNCOMPUTED_FORMULA,
    is_number,
    normalize_category,
)
from perceptron.io.tables.limits import check_lines
from perceptron.io.tables.line_reader import TableText
from perceptron.io.tables.xlsx_metadata import XlsxMetadata
from perceptron.messages import mention_option
from perceptron.text_format import format_list, quote_text

SheetRows = list[list[Any]]
# Spreadsheets display 15 significant digits; further digits are rounding error that the user never typed.
_NUMBER_FORMAT = "%.15g"
_READ_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    RuntimeError,
    EOFError,
    SyntaxError,
)


class _Percentage(float):
    """The displayed value of a cell that is formatted as a percentage: 90 for a stored 0.9."""


def convert_workbook(data: bytes, sheet_name: str = "", max_bytes: int | None = None) -> TableText:
    """Return the sheet `sheet_name` of the workbook `data`; by default, the fullest visible sheet.

    Raises InputError if the workbook unpacks to over `max_bytes` (by default, the limit for a table).
    """
    with open_workbook(data, max_bytes) as (workbook, metadata):
        names = list_sheet_names(workbook, include_hidden=bool(sheet_name))
        candidates = [
            name
            for name in names
            if not sheet_name or normalize_category(name) == normalize_category(sheet_name)
        ]
        if not candidates:
            raise InputError(
                mention_option("sheet")
                + f": there is no sheet {quote_text(sheet_name)}; the sheets are {format_list(names, 20)}"
            )
        tables = ((name, _read_rows(workbook, metadata, name)) for name in candidates)
        name, rows = max(tables, key=lambda table: _count_table_cells(table[1]))
    notes: list[str] = []
    if len(candidates) > 1:
        notes.append(
            f"Read the sheet {quote_text(name)}, the fullest of {len(names)}; "
            + mention_option("sheet")
            + " chooses another."
        )
    if note_columns := _find_note_columns(rows):
        first_note = next(row[column] for row in rows for column in note_columns if row[column] != "")
        notes.append(f"Skipped a note beside the table: {quote_text(_format_cell(first_note))}.")
        rows = [["" if column in note_columns else cell for column, cell in enumerate(row)] for row in rows]
    text_cells = {cell for row in rows for cell in row if type(cell) is str}
    if any(is_number(cell) and ("," in cell or cell.count(".") > 1) for cell in text_cells):
        rows = [[_disambiguate_number(cell) for cell in row] for row in rows]
    return TableText(encode_tsv(rows), delimiter="\t", notes=tuple(notes))


@contextmanager
def open_workbook(
    data: bytes, max_bytes: int | None = None
) -> Iterator[tuple[CalamineWorkbook, XlsxMetadata | None]]:
    """Open the workbook `data` and its xlsx metadata, and turn read errors in the block into InputError."""
    try:
        metadata = None
        if data.startswith(ZIP_SIGNATURE):
            metadata = XlsxMetadata(zipfile.ZipFile(io.BytesIO(data)))
            metadata.check_size(max_bytes)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data)), metadata
    except InputError:
        raise
    except OverflowError:
        raise InputError("a date or duration in it is out of range; format that cell as a number") from None
    except _READ_ERRORS as error:
        raise InputError(f"it can't be read as a workbook ({error})") from None


def list_sheet_names(workbook: CalamineWorkbook, *, include_hidden: bool) -> list[str]:
    """Return the names of the worksheets of `workbook`, without chart and macro sheets."""
    return [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (include_hidden or sheet.visible == SheetVisibleEnum.Visible)
    ]


def load_sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    """Return the sheet `name` of `workbook`."""
    return workbook.get_sheet_by_name(name, load_merged_cells=False)


def encode_tsv(rows: SheetRows) -> bytes:
    """Return `rows` as tab-separated UTF-8 text."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for row in rows:
        if set(map(type, row)) == {float}:  # one format operation for the whole row is much faster
            output.write("\t".join([_NUMBER_FORMAT] * len(row)) % tuple(row) + "\n")
        else:
            writer.writerow(map(_format_cell, row))
    data = output.getvalue().encode()
    check_lines(data)
    return data


def _read_rows(workbook: CalamineWorkbook, metadata: XlsxMetadata | None, name: str) -> SheetRows:
    """Return the cells of the sheet `name`, with its uncomputed formulas and percentages marked."""
    rows: SheetRows = load_sheet(workbook, name).to_python(skip_empty_area=False)
    if metadata is None:
        return rows
    row_count, column_count = len(rows), len(rows[0]) if rows else 0
    for row, column in metadata.iter_percent_cells(name):
        if row <= row_count and column <= column_count and type(rows[row - 1][column - 1]) in (int, float):
            rows[row - 1][column - 1] = _Percentage(100 * rows[row - 1][column - 1])
    if uncomputed_cells := metadata.find_uncomputed_cells(name):
        # A formula with no value may lie outside the rectangle that calamine returns.
        row_count = max(row_count, *(row for row, _ in uncomputed_cells))
        column_count = max(column_count, *(column for _, column in uncomputed_cells))
        rows += [[] for _ in range(row_count - len(rows))]
        rows = [cells + [""] * (column_count - len(cells)) for cells in rows]
        for row, column in uncomputed_cells:
            rows[row - 1][column - 1] = UNCOMPUTED_FORMULA
    return rows


def _count_table_cells(rows: SheetRows) -> int:
    """Return the number of nonempty cells in `rows`. A cell alone in its row is a note, and doesn't count."""
    counts = (len(row) - row.count("") for row in rows)
    return sum(count for count in counts if count > 1)


def _find_note_columns(rows: SheetRows) -> set[int]:
    """Return the indices of sparse columns that are apart from the table, or follow it without a header."""
    cell_counts = [len(rows) - column.count("") for column in zip(*rows, strict=True)]
    groups = groupby(range(len(cell_counts)), lambda column: cell_counts[column] > 0)
    column_ranges = [list(columns) for is_nonempty, columns in groups if is_nonempty]
    if not column_ranges:
        return set()
    table_columns = max(column_ranges, key=lambda columns: sum(cell_counts[column] for column in columns))
    height = max(cell_counts[column] for column in table_columns)
    note_columns = set()
    for columns in column_ranges:
        if columns != table_columns and all(2 * cell_counts[column] <= height for column in columns):
            note_columns.update(columns)
    dense_columns = [column for column in table_columns if 2 * cell_counts[column] > height]
    header = next((row for row in rows if all(row[column] != "" for column in dense_columns)), None)
    while (
        header and header[table_columns[-1]] == "" and cell_counts[table_columns[-1]] <= max(1, height // 4)
    ):
        note_columns.add(table_columns.pop())
    return note_columns


def _disambiguate_number(cell: object) -> object:
    """Return a numeric `cell` such as 1.234 as "1.2340", which can't be read as thousands."""
    if isinstance(cell, float) and AMBIGUOUS_NUMBER_PATTERN.fullmatch(_NUMBER_FORMAT % cell):
        return _NUMBER_FORMAT % cell + ("0%" if isinstance(cell, _Percentage) else "0")
    return cell


def _format_cell(cell: object) -> str:
    if isinstance(cell, _Percentage):
        return _NUMBER_FORMAT % cell + "%"
    if isinstance(cell, float):
        return _NUMBER_FORMAT % cell
    return " ".join(str(cell).splitlines())
