"""Detecting a text table's delimiter, header and first row from the first lines of its file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import is_number, normalize_text
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.declared_types import DeclaredType
from perceptron.io.tables.delimiter_detection import (
    WHITESPACE,
    TableRecord,
    detect_delimiter,
    infer_column_count,
    is_directive,
    split_records,
)
from perceptron.io.tables.header_detection import HeaderDetector, is_repeated_header, score_header
from perceptron.io.tables.id_columns import ID_SAMPLE_ROW_COUNT, is_id_column
from perceptron.io.tables.limits import MAX_FEATURES
from perceptron.io.tables.line_reader import TableText
from perceptron.text_format import format_count, quote_text

SAMPLE_LINE_COUNT = 200
_MAX_SAMPLE_CHARACTERS = 40_000  # so that a wide table has fewer sample lines
_MAX_SCANNED_LINES = 1_000_000  # including blank ones
_MAX_ID_SAMPLE_CELLS = 1_000_000


@dataclass(frozen=True)
class TableLayout(ColumnLayout):
    """The `ColumnLayout` of a text table, and its position in the file. Lines are numbered from 1."""

    delimiter: str
    column_count: int
    header: tuple[str, ...]
    preamble_end_line: int  # the line of the header or of the last title; 0 if there is neither
    first_line: int  # the line of the first row
    sample_rows: list[list[str]]
    notes: tuple[str, ...] = ()
    id_columns: tuple[int, ...] = ()
    column_types: tuple[DeclaredType | None, ...] = ()

    def get_sample_column(self, index: int) -> list[str]:
        """Return the cells of column `index` in the sample rows."""
        return [row[index] for row in self.sample_rows]


def detect_layout(text: TableText, has_header: str = "", expected_names: Sequence[str] = ()) -> TableLayout:
    """Return the layout of `text`. Raises InputError if it has no rows, or an ambiguous header.

    `has_header` is "yes" or "no" if the user specified it. A row with all of `expected_names`, a trained
    model's columns, is the header.
    """
    lines = _read_sample_lines(text)
    if text.column_names:
        layout = _build_declared_layout(text, lines)
    else:
        layout = _LayoutDetector(text, lines, has_header or text.header, expected_names).build_layout()
    return replace(layout, id_columns=_find_id_columns(text, layout))


def strip_padding(cells: list[str], column_count: int, delimiter: str) -> list[str]:
    """Return `cells` cut to `column_count` if the excess is trailing delimiters or doubled tabs."""
    if len(cells) <= column_count:
        return cells
    has_extra_values = bool("".join(cells[column_count:]).strip())
    if delimiter == "\t":
        values = [cell for cell in cells if cell.strip()]
        if len(values) == column_count:
            return values
    return cells if has_extra_values else cells[:column_count]


def _read_sample_lines(text: TableText) -> list[str]:
    """Return the first lines of `text`: up to SAMPLE_LINE_COUNT nonblank records, and fewer if wide."""
    lines: list[str] = []
    record_count = character_count = 0
    for _, record_lines in text.iter_chunks(1):
        lines += record_lines
        if "".join(record_lines).strip(" \t\n,;"):
            record_count += 1
            character_count += min(sum(map(len, record_lines)), 2000)
        has_enough_text = record_count % 20 == 0 and character_count > _MAX_SAMPLE_CHARACTERS
        if has_enough_text or record_count >= SAMPLE_LINE_COUNT or len(lines) > _MAX_SCANNED_LINES:
            break
    return lines


def _select_full_rows(records: Sequence[TableRecord], column_count: int, delimiter: str) -> list[list[str]]:
    """Return the cells of those `records` that have `column_count` cells without their padding."""
    rows = (strip_padding(cells, column_count, delimiter) for _, cells in records)
    return [cells for cells in rows if len(cells) == column_count]


def _build_declared_layout(text: TableText, lines: Sequence[str]) -> TableLayout:
    """Return the layout of a format that declares its columns, in which every record is a row."""
    records = list(split_records(lines, ","))
    if not records:
        raise InputError("there are no rows of data, only a header")
    column_count = len(text.column_names)
    sample_rows = _select_full_rows(records, column_count, ",")
    if not sample_rows:
        raise InputError(
            f"it declares {column_count} columns, but its rows have {infer_column_count(records)} cells"
        )
    return TableLayout(
        delimiter=",",
        column_count=column_count,
        header=tuple(map(normalize_text, text.column_names)),
        preamble_end_line=0,
        first_line=records[0].line_number,
        sample_rows=sample_rows,
        column_types=text.column_types,
    )


def _find_id_columns(text: TableText, layout: TableLayout) -> tuple[int, ...]:
    """Return the columns of `layout` that only identify the rows of `text`."""

    def filter_id_columns(columns: Sequence[int], rows: list[list[str]]) -> tuple[int, ...]:
        names = layout.header or [""] * layout.column_count
        return tuple(
            column
            for column in columns
            if is_id_column(names[column], [row[column] for row in rows], layout.get_declared_type(column))
        )

    candidates = filter_id_columns(layout.data_columns, layout.sample_rows)
    if not candidates:
        return ()
    # Categories may start to repeat only after the sample, so confirm on more rows.
    rows: list[list[str]] = []
    for first_line, chunk in text.iter_chunks(1 << 16, layout.first_line):
        records = list(split_records(chunk, layout.delimiter, first_line))
        rows += _select_full_rows(records, layout.column_count, layout.delimiter)
        if len(rows) >= ID_SAMPLE_ROW_COUNT or len(rows) * layout.column_count > _MAX_ID_SAMPLE_CELLS:
            break
    return filter_id_columns(candidates, rows)


class _LayoutDetector:
    """Finds the titles, the header and the first row among `lines`, the first lines of `text`."""

    def __init__(
        self, text: TableText, lines: Sequence[str], has_header: str, expected_names: Sequence[str]
    ) -> None:
        self._lines = lines
        self._has_header = has_header
        self._detect_pandas_index = text.detect_pandas_index
        self._delimiter = delimiter = text.delimiter or detect_delimiter(lines)
        records = [record for record in split_records(lines, delimiter) if not is_directive(record.cells)]
        if not records:
            raise InputError("the file is empty")
        self._column_count = column_count = infer_column_count(records)
        if column_count > 100 * MAX_FEATURES:
            raise InputError(
                f"a line of {column_count:,} cells is too long for {MAX_FEATURES:,} features, the limit"
            )
        self._records = [
            TableRecord(line_number, strip_padding(cells, column_count, delimiter))
            for line_number, cells in records
        ]
        full_rows = [cells for _, cells in self._records if len(cells) == column_count]
        self._header_detector = HeaderDetector(full_rows, column_count, expected_names)
        self._ambiguous_headers: set[tuple[str, ...]] = set()

    def build_layout(self) -> TableLayout:
        """Return the layout, without its ID columns."""
        header, first_row_index = self._find_header()
        if header in self._ambiguous_headers:
            raise InputError(
                f"the header has {format_count(len(header) - 1, 'name')} for {len(header)} columns, so "
                "either the first column is an index or the last has no name; add a name before "
                f"{quote_text(header[0])} (such as id) or after {quote_text(header[-2])}"
            )
        sample_rows = [
            cells
            for _, cells in self._records[first_row_index:]
            if len(cells) == self._column_count and not is_repeated_header(cells, header)
        ]
        if not sample_rows:
            raise InputError("there are no rows of data, only a header or a title")
        first_line = self._records[first_row_index].line_number
        notes = []
        if title_count := first_row_index - 1 if header else first_row_index:
            notes.append(
                f"Skipped {format_count(title_count, 'title line')}; the rows start on line {first_line}."
            )
        if any(map(is_number, header)) and not self._has_header:
            notes.append("The first row is taken for the header, though it has numbers.")
        return TableLayout(
            delimiter=self._delimiter,
            column_count=self._column_count,
            header=header,
            preamble_end_line=self._records[first_row_index - 1].line_number if first_row_index else 0,
            first_line=first_line,
            sample_rows=sample_rows,
            notes=tuple(notes),
        )

    def _find_header(self) -> tuple[tuple[str, ...], int]:
        """Return the header (empty if there is none), and the index of the first record that is data."""
        detector = self._header_detector
        header: tuple[str, ...] = ()
        first_row_index = 0
        for index, (_, cells) in enumerate(self._records):
            names = [] if self._has_header == "no" else self._parse_header_names(index)
            is_forced = self._has_header == "yes" and sum(map(bool, names)) >= max(1, self._column_count - 1)
            if is_forced or (names and detector.is_header(names, is_first=not header)):
                header, first_row_index = max(tuple(names), header, key=score_header), index + 1
                if is_forced or detector.has_expected_names(names):
                    break
            elif detector.is_complete_row(cells):
                break
            elif first_row_index == index and not header and detector.is_title(cells):
                first_row_index = index + 1
        return header, first_row_index

    def _parse_header_names(self, record_index: int) -> list[str]:
        """Return the record `record_index` as one name for each column, or [] if it can't be a header."""
        line_number, cells = self._records[record_index]
        line, column_count = self._lines[line_number - 1], self._column_count
        names = list(map(normalize_text, cells))
        is_comment = self._delimiter == WHITESPACE and cells[0].startswith("# ")
        if is_comment:
            names = names[0].split()[1:] or [""]
        elif self._delimiter == WHITESPACE:
            # In an aligned table, a name may have several words, and wider gaps separate the names.
            aligned_names = list(map(normalize_text, re.split(r"\t+|\s{2,}", line.strip())))
            is_indented_header = line.startswith("  ") and len(aligned_names) == column_count - 1 > 1
            if len(names) > column_count or is_indented_header:
                names = aligned_names
        names[0] = names[0].removeprefix("# ")
        if len(names) == column_count:
            return names
        if len(names) != column_count - 1 or len(names) < 2:
            return []
        has_index = self._has_index_column(line, self._records[record_index + 1 :])
        if has_index:
            return ["", *names]
        if is_comment:  # a comment is a header only if it names every column but an index
            return []
        if has_index is None:
            self._ambiguous_headers.add((*names, ""))
        return [*names, ""]

    def _has_index_column(self, header_line: str, later_records: list[TableRecord]) -> bool | None:
        """Return whether the column that the short `header_line` doesn't name is the first, not the last.

        An index, as R and pandas write it, lies to the left of an aligned header, or has distinct values
        that are words, are quoted, or count up from 0 or 1. Returns None for other distinct integers, which
        could be a feature or the index of a filtered table.
        """
        records = [record for record in later_records if len(record.cells) == self._column_count]
        if not any(cells[-1].strip() for _, cells in records):  # the extra cell is a trailing delimiter
            return False
        lines = [self._lines[line_number - 1] for line_number, _ in records]
        values = [cells[0].strip() for _, cells in records]
        are_distinct = len(set(values)) == len(values)
        are_quoted = all(line.lstrip().startswith('"') for line in lines)
        if are_distinct and (are_quoted or not any(map(is_number, values)) or _is_range(values, start=1)):
            return True
        if not self._detect_pandas_index:
            return False
        indent = len(header_line) - len(header_line.lstrip(" "))
        is_left_of_header = all(line[:indent].strip() and line[:indent].endswith(" ") for line in lines)
        if self._delimiter == WHITESPACE and is_left_of_header:
            return True
        if len(values) > 2 and _is_range(values, start=0):  # a feature may well be just 0, 1
            return True
        return None if are_distinct and all(map(str.isdecimal, values)) else False


def _is_range(values: list[str], *, start: int) -> bool:
    """Return whether `values` are the consecutive integers from `start`."""
    return values == [str(number) for number in range(start, start + len(values))]
