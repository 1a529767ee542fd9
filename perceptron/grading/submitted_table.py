"""Finding the table of steps in a submitted file."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.grading.answer_key import AnswerKey
from perceptron.grading.cell_values import is_ditto, parse_typed_number
from perceptron.grading.table_format import Role, TableFormat
from perceptron.io.tables.delimiter_detection import DELIMITERS, create_csv_reader
from perceptron.io.tables.line_reader import TableText

ALIGNED = "  "  # the delimiter of `train --steps`, whose headings may contain a single space
MAX_LINES_BEFORE_HEADER = 1000
_HEADER_KEYWORD = re.compile("score|says|prediction|error|update", re.IGNORECASE)
_SYNONYMS = ({"wanted", "target"}, {"says", "prediction"}, {"score", "weightedsum"})


@dataclass(frozen=True)
class SubmittedTable:
    format: TableFormat
    input_cells: dict[int, list[str]]  # by step number, in the order of `format`
    computed_cells: dict[int, list[str]]
    missing_headings: list[str]  # of graded columns that the header lacks

    @property
    def filled_cell_count(self) -> int:
        return sum(bool(cell) for cells in self.computed_cells.values() for cell in cells)

    @cached_property
    def first_score(self) -> float | None:
        """The first score in the table's first row, or None if it is blank."""
        number = parse_typed_number(self.get_cells(min(self.computed_cells), Role.SCORE)[0])
        return None if number is None else float(number)

    def get_cells(self, step_number: int, role: Role) -> list[str]:
        """Return the cells of a step in the columns with `role`. A missing step has blank cells."""
        cells = self.computed_cells.get(step_number) or [""] * len(self.format.roles)
        return [
            cell for cell, column_role in zip(cells, self.format.roles, strict=True) if column_role is role
        ]


class _Layout(NamedTuple):
    format: TableFormat
    delimiter: str
    first_row_index: int  # among the lines
    cell_indices: list[int | None]  # for each column of `format`; None if it is missing
    cell_count: int


def find_table(text: TableText, key: AnswerKey) -> SubmittedTable | None:
    """Return the table of steps in `text`, or None if it has none. Columns may come in any order."""
    lines = text.data.decode().splitlines()
    layout = _find_header(lines, text.delimiter, key) or _match_headerless_rows(lines, key)
    if layout is None:
        return None
    input_count = len(layout.format.table.input_columns)
    input_cells: dict[int, list[str]] = {}
    computed_cells: dict[int, list[str]] = {}
    for step_number, cells in _iter_rows(lines, layout, key):
        # Of two rows for one step, as when the blank table is left above the answers, the fuller counts.
        if sum(map(bool, cells[input_count:])) >= sum(map(bool, computed_cells.get(step_number, ()))):
            input_cells[step_number], computed_cells[step_number] = cells[:input_count], cells[input_count:]
    if not computed_cells:
        raise InputError("its table of steps has no rows")
    _expand_ditto_marks(computed_cells, layout.format)
    columns = zip(
        layout.format.table.computed_columns,
        layout.format.roles,
        layout.cell_indices[input_count:],
        strict=True,
    )
    missing_headings = [
        heading
        for heading, role, index in columns
        if index is None and role not in (Role.SCRATCH, Role.MAPPED_INPUT)
    ]
    return SubmittedTable(layout.format, input_cells, computed_cells, missing_headings)


def _find_header(lines: list[str], known_delimiter: str | None, key: AnswerKey) -> _Layout | None:
    """Return the layout of the first line that names the most columns, or None if no line is a header."""
    layouts = [
        _Layout(table_format, delimiter, index + 1, cell_indices, len(cells))
        for index, line in enumerate(lines[:MAX_LINES_BEFORE_HEADER])
        if _HEADER_KEYWORD.search(line)
        for delimiter in ([known_delimiter] if known_delimiter else [*DELIMITERS, ALIGNED])
        if len(cells := _split_line(line, delimiter)) > 2
        for table_format in (key.csv_format, key.worksheet_format)
        if _is_header(table_format, cell_indices := _locate_columns(cells, table_format))
    ]
    return max(
        layouts, key=lambda layout: sum(index is not None for index in layout.cell_indices), default=None
    )


def _match_headerless_rows(lines: list[str], key: AnswerKey) -> _Layout | None:
    """Return the layout of rows pasted without a header, if the first is the key's first step in full."""
    if not lines or not key.opening_steps:
        return None
    for delimiter in DELIMITERS:
        cells = _split_line(lines[0], delimiter)
        for table_format in (key.csv_format, key.worksheet_format):
            table = table_format.table
            step_epoch_and_row = table.format_input_cells(key.opening_steps[0])[:3]
            has_all_columns = len(cells) == len(table.input_columns) + len(table.computed_columns)
            if has_all_columns and cells[:3] == step_epoch_and_row:
                return _Layout(table_format, delimiter, 0, list(range(len(cells))), len(cells))
    return None


def _iter_rows(lines: list[str], layout: _Layout, key: AnswerKey) -> Iterator[tuple[int, list[str]]]:
    """Yield the step number and the cells of each row, skipping lines with under two numbers."""
    listed_numbers = (step.number for step in key.iter_steps(len(lines)) if step.is_listed)
    has_step_column = layout.cell_indices[0] is not None
    for line_number, line in enumerate(lines[layout.first_row_index :], layout.first_row_index + 1):
        raw_cells = _split_line(line, layout.delimiter)
        cells = [
            raw_cells[index] if index is not None and index < len(raw_cells) else ""
            for index in layout.cell_indices
        ]
        if sum(parse_typed_number(cell) is not None for cell in cells) < 2:
            continue
        step_number = parse_typed_number(cells[0]) if has_step_column else next(listed_numbers, None)
        if step_number is None or step_number != int(step_number) or step_number < 1:
            continue
        if layout.delimiter == "," and any(cell.isdecimal() for cell in raw_cells[layout.cell_count :]):
            raise InputError(
                f"line {line_number} has more cells than the header: "
                "between commas, a number with a decimal comma needs quotes"
            )
        yield int(step_number), cells


def _expand_ditto_marks(computed_cells: dict[int, list[str]], table_format: TableFormat) -> None:
    """Replace each ditto mark with the cell above it, except in the weights, where it means unchanged."""
    cells_above = [""] * len(table_format.roles)
    for _, cells in sorted(computed_cells.items()):
        for index, role in enumerate(table_format.roles):
            if role is not Role.WEIGHT and is_ditto(cells[index]):
                cells[index] = cells_above[index]
        cells_above = cells


def _split_line(line: str, delimiter: str) -> list[str]:
    """Return the cells of `line`. A lone `"` is a ditto mark, not the start of a quoted cell."""
    if delimiter == ALIGNED:
        return re.split(r"\s{2,}", line.strip())
    separator = re.escape(delimiter)
    line = re.sub(rf'(?<={separator}) *" *(?={separator}|$)', "〃", line) if '"' in line else line
    return [cell.strip() for cell in next(create_csv_reader([line], delimiter), [])]


@lru_cache(maxsize=4096)
def _normalize_heading(heading: str) -> str:
    """Return the letters and digits of `heading`, which survive escaping, retyping and Excel's decoding."""
    with suppress(UnicodeError):
        heading = heading.encode("cp1252").decode()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", html.unescape(heading)).casefold()))


def _locate_columns(header: Sequence[str], table_format: TableFormat) -> list[int | None]:
    """Return the index in `header` of each column of `table_format`, or None for a missing one.

    Equal headings are taken in order, since a feature may itself be called `score`.
    """
    unused: list[str | None] = list(map(_normalize_heading, header))
    indices = []
    for spellings in _iter_heading_spellings(table_format):
        index = next((unused.index(spelling) for spelling in spellings if spelling in unused), None)
        if index is not None:
            unused[index] = None
        indices.append(index)
    return indices


def _iter_heading_spellings(table_format: TableFormat) -> Iterator[list[str]]:
    """Yield the accepted normalized headings of each column, the usual one first."""
    table = table_format.table
    other_columns = table.input_columns + table.computed_columns[: -len(table.weight_columns)]
    for heading in map(_normalize_heading, other_columns):
        yield [heading, *(synonym for group in _SYNONYMS if heading in group for synonym in group)]
    for number, heading in enumerate(map(_normalize_heading, table.weight_columns), 1):
        short_names = ["bias", "b", "wbias"] if heading in ("bias", "b") else [f"w{number}"]
        yield [heading, f"new{heading}", *short_names]


def _is_header(table_format: TableFormat, cell_indices: list[int | None]) -> bool:
    """Return whether the located columns include working. Weights alone are a program's log."""
    input_count = len(table_format.table.input_columns)
    working_indices = cell_indices[input_count : -len(table_format.table.weight_columns)]
    has_input_columns = cell_indices[:input_count].count(None) < 2
    return len(working_indices) - working_indices.count(None) >= (1 if has_input_columns else 2)
