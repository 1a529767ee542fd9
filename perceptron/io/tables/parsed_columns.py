"""A table's selected columns as one numeric array: the form that files and in-memory tables share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.column_parsers import CategoricalParser, ColumnParsers, NumericParser

TOO_FEW_CELLS = "with too few cells"  # a key of `ParsedColumns.dropped_lines`


@dataclass
class ParsedColumns:
    """The parsed cells of the columns in `parsers`.

    Attributes:
        values: A column for each of `parsers`, in their order: numbers, category codes, and NaN if missing.
            It omits the columns of `complete_numbers`.
        line_numbers: Each row's line in its file, or its position in an in-memory table, from 1.
        dropped_lines: The line numbers of the rows that were dropped, by the reason.
        notes: Notices about how the table was read.
        read_row_cells: Returns the text of every cell at a line number. None if `values` has all digits.
        complete_numbers: The columns of the first of `parsers`, if they arrived as numbers with none
            missing. Keeping them apart saves scanning and copying a large array.
    """

    layout: ColumnLayout
    parsers: ColumnParsers
    values: Array
    line_numbers: Array
    dropped_lines: dict[str, list[int]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    read_row_cells: Callable[[int], Sequence[str]] | None = None
    complete_numbers: Matrix | None = None

    def __post_init__(self) -> None:
        indices = list(self.parsers)
        complete_count = 0 if self.complete_numbers is None else self.complete_numbers.column_count
        self.complete_positions = {index: position for position, index in enumerate(indices[:complete_count])}
        self.positions = {index: position for position, index in enumerate(indices[complete_count:])}

    @property
    def row_count(self) -> int:
        """The number of rows that have not been dropped."""
        return len(self.line_numbers)

    def get_column(self, index: int) -> Array:
        """Return the values of the table's column `index`."""
        if self.complete_numbers is not None and index in self.complete_positions:
            return self.complete_numbers.array[:, self.complete_positions[index]]
        return self.values[:, self.positions[index]]

    def get_categorical_parser(self, index: int) -> CategoricalParser:
        """Return the parser of column `index`, which must be categorical."""
        parser = self.parsers[index]
        assert isinstance(parser, CategoricalParser)
        return parser

    def filter_rows(self, keep_mask: Array) -> None:
        """Remove the rows for which `keep_mask` is False."""
        if not keep_mask.all():
            self.values, self.line_numbers = self.values[keep_mask], self.line_numbers[keep_mask]
            if self.complete_numbers is not None:
                self.complete_numbers = self.complete_numbers.select_rows(keep_mask)

    def match_categories(self, index: int, categories: Sequence[str]) -> Array:
        """Return a mask of the rows whose value in column `index` is one of `categories`."""
        all_categories, column = self.get_categorical_parser(index).categories, self.get_column(index)
        codes = [all_categories.index(category) for category in categories if category in all_categories]
        return np.asarray(column == codes[0]) if len(codes) == 1 else np.isin(column, codes)

    def count_categories(self, index: int) -> Counter[str]:
        """Return the number of rows with each category of column `index`, in the parser's order."""
        codes = self.get_column(index)
        counts = np.bincount(
            codes[~np.isnan(codes)].astype(int) if codes.dtype.kind == "f" else codes.astype(int)
        ).tolist()
        categories = self.get_categorical_parser(index).categories
        return Counter({categories[code]: count for code, count in enumerate(counts) if count})

    def locate_category(self, index: int, category: str) -> str:
        """Return where column `index` first has `category`, as in "line 5"."""
        row_index = self.match_categories(index, [category]).argmax()
        return f"{self.layout.row_noun} {self.line_numbers[row_index]}"


def has_long_numbers(parsers: ColumnParsers) -> bool:
    """Return whether any of `parsers` has parsed a number with too many digits for exact arithmetic."""
    return any(isinstance(parser, NumericParser) and parser.has_long_numbers for parser in parsers.values())


def downcast_array(array: Array) -> Array:
    """Return `array` in the smallest dtype that holds it, if it has only small integers and NaN."""
    if not array.size:
        return array.astype(np.uint8)
    if array.dtype == float and (abs(array - np.rint(array)) > 0).any():
        return array
    minimum, maximum = float(np.fmin.reduce(array, axis=None)), float(np.fmax.reduce(array, axis=None))
    if max(-minimum, maximum) >= 2**24:  # float32 holds the integers below this
        return array
    if array.dtype.kind == "f" and np.isnan(array).any():
        return array.astype(np.float32, copy=False)
    return array.astype(np.result_type(np.min_scalar_type(int(minimum)), np.min_scalar_type(int(maximum))))
