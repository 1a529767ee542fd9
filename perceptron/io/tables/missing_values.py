"""Removal of rows that have missing values, and the report of what was removed."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from perceptron.io.tables.parsed_columns import TOO_FEW_CELLS, ParsedColumns
from perceptron.text_format import format_count, format_list, quote_text


class DroppedRows(NamedTuple):
    """A summary of the rows that were dropped from a table, for any reason."""

    row_count: int
    missing_counts: dict[str, int]  # by column name, the largest first
    notes: list[str]
    error_message: str  # empty unless over half of the rows were dropped


def drop_incomplete_rows(table: ParsedColumns, filled_indices: Collection[int] = ()) -> DroppedRows:
    """Remove the rows of `table` that have a missing value outside the columns `filled_indices`."""
    missing_counts: dict[str, int] = {}
    if table.values.dtype.kind == "f":
        missing_mask = np.isnan(table.values)
        missing_mask[:, [table.positions[index] for index in filled_indices]] = False
        if missing_mask.any():
            names = (table.layout.column_names[index] for index in table.positions)
            counts = zip(names, missing_mask.sum(axis=0).tolist(), strict=True)
            missing_counts = {
                name: count for name, count in sorted(counts, key=lambda item: -item[1]) if count
            }
            reason = f"with a missing cell in {format_list([*map(quote_text, missing_counts)], 3, 'or')}"
            incomplete_mask = np.asarray(missing_mask.any(axis=1))
            table.dropped_lines[reason] = table.line_numbers[incomplete_mask].tolist()
            table.filter_rows(~incomplete_mask)
    return _summarize_dropped_rows(table, missing_counts)


def find_empty_columns(table: ParsedColumns, label_index: int, *, labelled_rows_only: bool) -> list[str]:
    """Return the names of the columns with no value; with `labelled_rows_only`, none beside a label."""
    if table.values.dtype.kind != "f" or not table.row_count:
        return []
    missing_mask = np.isnan(table.values)
    if labelled_rows_only:
        missing_mask = missing_mask[~np.isnan(table.get_column(label_index))]
    is_empty = np.asarray(missing_mask.all(axis=0))
    return [
        table.layout.column_names[index] for index, position in table.positions.items() if is_empty[position]
    ]


def _summarize_dropped_rows(table: ParsedColumns, missing_counts: dict[str, int]) -> DroppedRows:
    """Return the summary of `table.dropped_lines`. `missing_counts` has each column's missing values."""
    notes = []
    for reason, line_numbers in table.dropped_lines.items():
        noun = table.layout.row_noun if len(line_numbers) == 1 else f"{table.layout.row_noun}s"
        notes.append(
            f"Left out {format_count(len(line_numbers), 'row')} {reason}: "
            f"{noun} {format_list(line_numbers, 10)}."
        )
    dropped_count = sum(map(len, table.dropped_lines.values()))
    if dropped_count <= table.row_count:
        return DroppedRows(dropped_count, missing_counts, notes, error_message="")
    causes = [
        f"{quote_text(name)} lacks {format_count(count, 'cell')}" for name, count in missing_counts.items()
    ]
    if short_lines := table.dropped_lines.get(TOO_FEW_CELLS):
        causes.insert(0, f"{len(short_lines):,} are too short, from line {short_lines[0]}")
    total_count = dropped_count + table.row_count
    error_message = f"{dropped_count:,} of {total_count:,} rows would be left out: {format_list(causes, 4)}"
    return DroppedRows(dropped_count, missing_counts, notes, error_message)
