"""Reading a text table for a trained model, and pairing each of its rows with the model's input."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from perceptron.data.dataset import Dataset, Schema
from perceptron.data.matrix import Matrix
from perceptron.io.tables.cell_parser import normalize_category, split_unit
from perceptron.io.tables.column_parsers import ColumnParsers
from perceptron.io.tables.delimiter_detection import create_csv_reader
from perceptron.io.tables.layout_detection import TableLayout, detect_layout, strip_padding
from perceptron.io.tables.line_reader import ProgressCallback, TableText
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.io.tables.row_parser import CHUNK_SIZE, RowParser
from perceptron.io.tables.schema_rows import build_dataset_for_schema, match_columns


@dataclass(frozen=True)
class InferenceRows:
    """The rows of `text` that a model can take, as `dataset`, and the line numbers of the dropped ones."""

    dataset: Dataset
    text: TableText
    layout: TableLayout
    dropped_lines: dict[str, list[int]]

    @property
    def matrix(self) -> Matrix:
        """The features of the usable rows."""
        return self.dataset.matrix

    @property
    def usable_mask(self) -> list[bool]:
        """For each row of the table, whether it is in `matrix`."""
        return [row_index is not None for _, row_index in self.iter_source_rows()]

    def iter_source_rows(self) -> Iterator[tuple[list[str], int | None]]:
        """Yield the cells of every row of the table, with its index in `matrix` or None if it was dropped."""
        layout = self.layout
        assert self.dataset.line_numbers is not None
        row_indices = {line: index for index, line in enumerate(self.dataset.line_numbers.tolist())}
        dropped_lines = {line for lines in self.dropped_lines.values() for line in lines}
        last_line = max(row_indices, default=0)
        for first_line, chunk in self.text.iter_chunks(CHUNK_SIZE, max(1, layout.preamble_end_line)):
            reader, line = create_csv_reader(chunk, layout.delimiter), first_line
            for cells in reader:
                # In a table of one column, a blank line between rows is an empty cell.
                is_empty_cell = not cells and layout.column_count == 1 and line < last_line
                is_empty_row = is_empty_cell or _has_only_empty_cells(cells, chunk[line - first_line])
                if line in row_indices or line in dropped_lines or is_empty_row:
                    yield _fit_to_layout(cells, layout), row_indices.get(line)
                line = first_line + reader.line_num


def read_rows_for_schema(
    name: str,
    text: TableText,
    schema: Schema,
    *,
    with_label: bool,
    allow_mostly_dropped: bool,
    allow_mixed_booleans: bool = False,
    progress: ProgressCallback | None = None,
) -> InferenceRows:
    """Find the columns of `schema` in `text`, its label only if `with_label`, and read them.

    The other arguments are those of `read_rows_at_columns`.
    """
    if not (with_label or text.delimiter) and _is_single_column(text, schema):
        text = replace(text, delimiter="\t")  # so that neither 7 kg nor 1,5 is split
    layout = detect_layout(text, "", schema.feature_columns)
    return read_rows_at_columns(
        name,
        text,
        layout,
        match_columns(layout, schema, with_label=with_label),
        schema,
        allow_mostly_dropped=allow_mostly_dropped,
        allow_mixed_booleans=allow_mixed_booleans,
        progress=progress,
    )


def read_rows_at_columns(
    name: str,
    text: TableText,
    layout: TableLayout,
    column_indices: dict[str, int],
    schema: Schema,
    *,
    allow_mostly_dropped: bool,
    allow_mixed_booleans: bool = False,
    progress: ProgressCallback | None = None,
) -> InferenceRows:
    """Read the columns `column_indices` of `text` as `build_dataset_for_schema` describes.

    `progress` is called with the fraction of `text` that has been read.
    """
    dropped_lines: dict[str, list[int]] = {}

    def parse_columns(parsers: ColumnParsers) -> ParsedColumns:
        nonlocal dropped_lines
        row_parser = RowParser(
            text, layout, parsers, reject_long_rows=schema.output_columns[0] in column_indices
        )
        table = row_parser.parse_rows(progress)
        dropped_lines = table.dropped_lines  # later stages add to this dictionary
        return table

    dataset = build_dataset_for_schema(
        name,
        layout,
        schema,
        column_indices,
        parse_columns,
        allow_mostly_dropped=allow_mostly_dropped,
        allow_mixed_booleans=allow_mixed_booleans,
    )
    return InferenceRows(dataset, text, layout, dropped_lines)


def _is_single_column(text: TableText, schema: Schema) -> bool:
    """Return whether `schema` has one feature column, whose name or a unit is on `text`'s first line."""
    if len(schema.feature_columns) != 1:
        return False
    lines = text.data[:1000].decode(errors="ignore").strip().splitlines()
    first_cell = lines[0].strip(' "') if lines else ""
    feature = schema.features[0]
    is_name = normalize_category(first_cell) == normalize_category(feature.column)
    return is_name or bool(feature.unit and split_unit(first_cell)[1])


def _has_only_empty_cells(cells: list[str], line: str) -> bool:
    """Return whether `line`, split into `cells`, has delimiters or quotes but no value."""
    return bool(cells and line.strip(" \n")) and not "".join(cells).strip()


def _fit_to_layout(cells: list[str], layout: TableLayout) -> list[str]:
    """Return `cells` padded to the table's width. Extra cells join the last, so none passes for a label."""
    cells = strip_padding(cells, layout.column_count, layout.delimiter)
    last_index = layout.nonempty_columns[-1]
    if "".join(cells[last_index + 1 :]).strip():
        cells[last_index:] = [layout.delimiter[0].join(cells[last_index:])]
    return cells + [""] * (layout.column_count - len(cells))
