"""Parsing a text table's rows, one chunk of lines at a time, into one array."""

from __future__ import annotations

import numpy as np

from perceptron.data.matrix import Array
from perceptron.io.tables.cell_parser import NUMERIC_MISSING_MARKERS
from perceptron.io.tables.column_parsers import ColumnParsers, infer_parser
from perceptron.io.tables.delimiter_detection import create_csv_reader
from perceptron.io.tables.layout_detection import SAMPLE_LINE_COUNT, TableLayout, strip_padding
from perceptron.io.tables.limits import MAX_CELLS, MAX_ROWS, check_shape, count_lines
from perceptron.io.tables.line_reader import ProgressCallback, TableText
from perceptron.io.tables.numpy_parser import parse_chunk_with_numpy
from perceptron.io.tables.parsed_columns import ParsedColumns, downcast_array
from perceptron.io.tables.record_filter import RecordFilter

CHUNK_SIZE = 1 << 18  # characters


class RowParser:
    """Parses the columns of `text` that are keys of `parsers`.

    A parser that is None is inferred from its column's first values, and stored in `parsers`. A row with
    too many cells raises InputError if `reject_long_rows`, and is dropped otherwise.
    """

    def __init__(
        self, text: TableText, layout: TableLayout, parsers: ColumnParsers, *, reject_long_rows: bool = True
    ) -> None:
        self._text = text
        self._layout = layout
        self._parsers = parsers
        self._record_filter = RecordFilter(
            layout, parsers, has_only_rows=bool(text.column_names), reject_long_rows=reject_long_rows
        )

    def parse_rows(self, progress: ProgressCallback | None) -> ParsedColumns:
        """Return the parsed columns. `progress` is called with the fraction that has been read."""
        self._check_size()
        layout, parsers = self._layout, self._parsers
        for column, parser in parsers.items():
            if parser is None:
                parsers[column] = infer_parser(layout, column, layout.get_sample_column(column))
        value_blocks = [np.empty((0, len(parsers)), np.uint8)]
        line_number_blocks = [np.empty(0, int)]
        row_count = 0
        for first_line, chunk in self._text.iter_chunks(CHUNK_SIZE, layout.first_line, progress):
            values, line_numbers = self._parse_chunk(first_line, chunk)
            value_blocks.append(downcast_array(values))
            line_number_blocks.append(line_numbers)
            row_count += len(line_numbers)
            check_shape(row_count, len(parsers) - 1)
        return ParsedColumns(
            layout,
            parsers,
            values=np.concatenate(value_blocks),
            line_numbers=np.concatenate(line_number_blocks),
            dropped_lines=self._record_filter.dropped_lines,
            notes=(*self._text.notes, *layout.notes),
            read_row_cells=self._read_row_cells,
        )

    def _check_size(self) -> None:
        """Raise InputError if counting lines shows, before any parsing, that the table is over a limit."""
        data, feature_count = self._text.data, max(1, len(self._parsers) - 1)
        check_shape(0, feature_count)
        max_line_count = min(MAX_ROWS, MAX_CELLS // feature_count) + SAMPLE_LINE_COUNT
        # A quoted cell may span lines, and then the line count says nothing about the row count.
        if len(data) <= max_line_count * feature_count or b'"' in data or count_lines(data) <= max_line_count:
            return
        nonblank_line_count = sum(1 for line in self._text.iter_lines() if line.strip(" \t,;"))
        if nonblank_line_count > max_line_count:
            check_shape(nonblank_line_count, feature_count)

    def _parse_chunk(self, first_line: int, chunk: list[str]) -> tuple[Array, Array]:
        """Return the values and the line numbers of the rows in `chunk`, which starts at `first_line`."""
        values = parse_chunk_with_numpy(chunk, self._layout, self._parsers)
        if values is None:
            return self._parse_chunk_by_cell(first_line, chunk)
        indices = np.arange(len(values))
        if values.dtype.kind == "f":
            # A line with at most one value may be blank or a footnote, which NumPy took for a row.
            missing_counts = np.isnan(values).sum(axis=1)
            non_row_indices = [
                index
                for index in np.flatnonzero(missing_counts >= max(1, len(self._parsers) - 1)).tolist()
                if not any(self._record_filter.iter_rows(first_line + index, [chunk[index]]))
            ]
            if non_row_indices:
                indices = np.delete(indices, non_row_indices)
                values = values[indices]
        return values, indices + first_line

    def _parse_chunk_by_cell(self, first_line: int, chunk: list[str]) -> tuple[Array, Array]:
        """Return what `_parse_chunk` does, using each column's parser, which handles any valid cell."""
        records = list(self._record_filter.iter_rows(first_line, chunk))
        line_numbers = [record.line_number for record in records]
        values = np.full((len(records), len(self._parsers)), np.nan)
        if not records:
            return values, np.empty(0, int)
        cells_by_column = list(zip(*(record.cells for record in records), strict=True))
        for position, (column, parser) in enumerate(self._parsers.items()):
            cells = cells_by_column[column]
            if parser is None:  # every earlier cell of the column was missing
                present = [cell for cell in cells if cell.strip().lower() not in NUMERIC_MISSING_MARKERS]
                parser = self._parsers[column] = infer_parser(self._layout, column, present)
            if parser is not None:
                values[:, position] = parser.parse_cells(cells, line_numbers)
        return values, np.array(line_numbers, int)

    def _read_row_cells(self, line_number: int) -> list[str]:
        """Return the cells of the row that starts on `line_number`."""
        cells = next(create_csv_reader(self._text.iter_lines_from(line_number), self._layout.delimiter))
        return strip_padding(cells, self._layout.column_count, self._layout.delimiter)
