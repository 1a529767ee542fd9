"""Separating a text table's rows from its comments, repeated headers, footers and malformed lines."""

import re
from collections.abc import Iterator

from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import is_number, split_unit
from perceptron.io.tables.column_parsers import ColumnParsers, NumericParser
from perceptron.io.tables.delimiter_detection import WHITESPACE, TableRecord, split_records
from perceptron.io.tables.header_detection import is_repeated_header
from perceptron.io.tables.layout_detection import TableLayout, strip_padding
from perceptron.io.tables.parsed_columns import TOO_FEW_CELLS
from perceptron.text_format import format_count

TOTALS_LABEL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


class RecordFilter:
    """Selects the data rows of a table with `layout`, and records the lines that it drops.

    `parsers` tells which columns are numeric. If `has_only_rows`, as in a format that declares its
    columns, no full-length record is a comment, a header or a footer. A record with too many cells raises
    InputError if `reject_long_rows`, and is dropped otherwise.
    """

    def __init__(
        self, layout: TableLayout, parsers: ColumnParsers, *, has_only_rows: bool, reject_long_rows: bool
    ) -> None:
        self._layout = layout
        self._parsers = parsers
        self._has_only_rows = has_only_rows
        self._reject_long_rows = reject_long_rows
        self._first_column = layout.nonempty_columns[0]
        self._first_column_sample = [cell.strip() for cell in layout.get_sample_column(self._first_column)]
        self.dropped_lines: dict[str, list[int]] = {}  # line numbers, by the reason

    def iter_rows(self, first_line: int, chunk: list[str]) -> Iterator[TableRecord]:
        """Yield the data rows in `chunk`, whose lines are numbered from `first_line`, at full length."""
        layout, first_column = self._layout, self._first_column
        column_count, required_count = layout.column_count, layout.nonempty_columns[-1] + 1
        # Fast path: most rows start with a number, which comments, totals and most headers don't.
        has_numeric_header = layout.header and _starts_with_digit(layout.header[first_column])
        allow_fast_path = column_count == required_count and not has_numeric_header
        for record in split_records(chunk, layout.delimiter, first_line):
            line_number, cells = record
            first_cell = cells[first_column].strip() if len(cells) > first_column else ""
            if (
                allow_fast_path
                and len(cells) == column_count
                and cells[-1]
                and _starts_with_digit(first_cell)
            ):
                yield record
                continue
            cells = strip_padding(cells, column_count, layout.delimiter)
            is_full_length = len(cells) == column_count
            if self._has_only_rows and is_full_length:
                yield TableRecord(line_number, cells)
            elif self._is_comment(first_cell, is_full_length) or is_repeated_header(cells, layout.header):
                continue
            elif len(cells) > column_count or "".join(cells[required_count:]).strip():
                if self._reject_long_rows:
                    cell_count = format_count(len(cells), "cell")
                    raise InputError(
                        f"line {line_number} has {cell_count}, but the table has {required_count}"
                    )
                self._drop_line(line_number, "with too many cells")
            elif len(cells) < required_count or self._is_footnote(cells):
                self._drop_line(line_number, TOO_FEW_CELLS)
            elif self._is_totals_row(first_cell, chunk, line_number - first_line):
                self._drop_line(line_number, "of totals")
            else:
                yield TableRecord(line_number, cells + [""] * (column_count - len(cells)))

    def _is_comment(self, first_cell: str, is_full_length: bool) -> bool:
        """Return whether a record that starts with `first_cell` is a comment or a Markdown code fence."""
        if first_cell.startswith(("# ", "```")):
            return True
        if not first_cell.startswith("#"):
            return False
        if not is_full_length:
            return True
        # In a column of numbers, #3 is a commented-out row. Among #1 and #2, it is a value.
        is_word = self._layout.delimiter == WHITESPACE and first_cell.lstrip("#").isalpha()
        sample = self._first_column_sample
        return (is_word or is_number(first_cell[1:])) and 2 * sum(map(is_number, sample)) >= len(sample)

    def _is_footnote(self, cells: list[str]) -> bool:
        """Return whether `cells` has only one value, which is text that doesn't belong to its column."""
        values = [(column, cell) for column, cell in enumerate(cells) if cell.strip()]
        if len(values) > 1 or len(self._layout.nonempty_columns) == 1:
            return False
        column, cell = values[0]
        parser = self._parsers.get(column)
        if isinstance(parser, NumericParser):
            return not is_number(split_unit(cell.strip())[0] if parser.unit else cell)
        return self._layout.get_sample_column(column).count(cell) < 2

    def _is_totals_row(self, first_cell: str, chunk: list[str], index: int) -> bool:
        """Return whether `chunk[index]` is the last row, and `first_cell` is "total" but not a category."""
        if not TOTALS_LABEL.fullmatch(first_cell) or self._first_column_sample.count(first_cell) > 1:
            return False
        return not "".join(chunk[index + 1 :]).strip(" \t\n,;|")

    def _drop_line(self, line_number: int, reason: str) -> None:
        self.dropped_lines.setdefault(reason, []).append(line_number)


def _starts_with_digit(cell: str) -> bool:
    return cell.lstrip("-")[:1].isdigit()
