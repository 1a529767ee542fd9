"""One column of an array, a list of rows or a DataFrame, with the type that its dtype or values declare."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from perceptron.data.matrix import Array
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import (
    MAX_EXACT_DIGITS,
    NUMERIC_MISSING_MARKERS,
    NumberNotation,
    is_number,
    normalize_unit,
)
from perceptron.io.tables.column_parsers import CategoricalParser, NumericParser, infer_unit
from perceptron.io.tables.declared_types import DeclaredType
from perceptron.io.tables.id_columns import TYPE_SAMPLE_CELL_COUNT, is_numeric_column
from perceptron.io.tables.parsed_columns import downcast_array
from perceptron.io.tables.significant_digits import has_long_floats, widen_floats
from perceptron.number_format import MAX_EXPONENT, format_exact

NUMERIC = DeclaredType("numeric")
_NOMINAL, _STRING, _DATE = DeclaredType("nominal"), DeclaredType("string"), DeclaredType("date")
_RANGE_CHECK_BLOCK_SIZE = 1 << 15  # cells; small enough to stay in the CPU cache
_MISSING_TYPE_NAMES = ("NoneType", "NAType", "NaTType", "MaskedConstant")  # by name: pandas is optional


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """A column's values and their type.

    Attributes:
        values: The values as the caller gave them: a list or a one-dimensional array.
        declared_type: None for text that holds numbers, whose unit and notation have to be inferred.
        numbers: The values as a numeric array with NaN where one is missing, if that loses no digit.
    """

    values: Any
    declared_type: DeclaredType | None
    numbers: Array | None = None

    @classmethod
    def from_series(cls, series: Any) -> TypedColumn:
        """Return the column for a pandas Series, typed by its dtype."""
        dtype = series.dtype
        if dtype.name == "category":
            return cls(series.tolist(), _NOMINAL)
        # A nullable integer column with missing values would be converted to floats, and lose digits.
        if dtype.kind == "f" or (dtype.kind in "biu" and (isinstance(dtype, np.dtype) or not series.hasnans)):
            return cls.from_array(series.to_numpy())
        return cls.from_list(series.tolist(), has_text_dtype=True)

    @classmethod
    def from_array(cls, array: Array) -> TypedColumn:
        """Return the column for the one-dimensional `array`."""
        if (numbers := convert_numeric_array(array)) is not None:
            return cls(array, NUMERIC, numbers)
        if array.dtype.kind == "U":  # NumPy converts NaN to "nan" when a table has text in any column
            cells = array.tolist()
            return cls.from_list(
                [None if cell == "nan" else cell for cell in cells] if "nan" in cells else cells
            )
        return cls.from_list(list(array) if array.dtype.kind in "fM" else array.tolist())

    @classmethod
    def from_list(cls, values: list[Any], *, has_text_dtype: bool = False) -> TypedColumn:
        """Return the column for `values`, typed by their Python types.

        Text is categorical, unless it spells numbers. With `has_text_dtype`, plain numbers are too.
        """
        all_types = set(map(type, values))
        types = {value_type for value_type in all_types if value_type.__name__ not in _MISSING_TYPE_NAMES}
        if all(issubclass(value_type, Number | np.bool_) for value_type in types):
            return cls(values, NUMERIC, _convert_numeric_list(values, types, has_missing=types != all_types))
        if all(issubclass(value_type, datetime.date | np.datetime64) for value_type in types - {float}):
            return cls(values, _DATE)
        column = cls(values, _STRING)
        if _is_numeric_text(column.format_cells(), has_text_dtype=has_text_dtype):
            return cls(values, None)
        return column

    def format_cells(self, max_count: int | None = None) -> list[str]:
        """Return the first `max_count` values, or all of them, as text. A missing value is ""."""
        values = self.values[:max_count]
        is_text = isinstance(values, list) and set(map(type, values)) == {str}
        return list(values if is_text else map(format_cell, values))

    @cached_property
    def _factorization(self) -> tuple[Array, Array]:
        """The first row of each distinct one of `numbers`, and for each row the index of its value."""
        assert self.numbers is not None
        numbers = downcast_array(self.numbers)
        if numbers.dtype == np.uint8:  # usual for labels, and needs no sort
            counts = np.bincount(numbers)
            first_indices = np.array(
                [(numbers == value).argmax() for value in np.flatnonzero(counts).tolist()]
            )
            return first_indices, (np.cumsum(counts > 0) - 1).take(numbers)
        distinct_numbers, first_indices = np.unique(numbers, return_index=True)
        return first_indices, np.searchsorted(distinct_numbers, numbers)

    def list_distinct_values(self) -> list[tuple[str, Any]]:
        """Return the text and the Python object of the first of each distinct value."""
        if self.numbers is not None:
            first_indices = sorted(self._factorization[0].tolist())
            return [(format_cell(self.values[index]), self.get_value(index)) for index in first_indices]
        cells = self.format_cells()
        return [(cell, self.get_value(cells.index(cell))) for cell in dict.fromkeys(cells)]

    def encode_values(self, parser: NumericParser | CategoricalParser) -> Array:
        """Return the column as `parser` encodes it. A numeric array is not parsed cell by cell."""
        row_numbers = range(1, len(self.values) + 1)
        if self.numbers is not None and isinstance(parser, CategoricalParser):
            first_indices, inverse = self._factorization
            codes = [parser[format_cell(self.values[index])] for index in first_indices]
            return downcast_array(np.array(codes, float)).take(inverse)
        # A percentage column needs the parser's check for fractions.
        if (
            self.numbers is not None
            and isinstance(parser, NumericParser)
            and normalize_unit(parser.unit) != "%"
        ):
            parser.has_long_numbers = self.numbers.dtype.kind == "f" and has_long_floats(self.numbers)
            return self.numbers
        return downcast_array(np.array(parser.parse_cells(self.format_cells(), row_numbers), float))

    def get_value(self, index: int) -> Any:
        """Return the value in row `index` as a Python object."""
        if isinstance(self.values, np.ndarray) and self.numbers is not None and self.values.dtype.kind == "f":
            return float(self.numbers[index])
        return self.values[index].item() if isinstance(self.values, np.ndarray) else self.values[index]


def convert_numeric_array(array: Array) -> Array | None:
    """Return `array` as integers or float64, with NaN for masked values, and without a copy where possible.

    Returns None if it is not numeric, or has a value that needs a parser's check: an integer of over
    `MAX_EXACT_DIGITS` digits, or a float that is infinite or out of range.
    """
    kind = array.dtype.kind
    if kind not in "biuf" or array.dtype.itemsize > 8:
        return None
    numbers = np.asarray(array)
    if kind == "b":
        numbers = numbers.astype(np.uint8)
    elif (
        kind != "f" and max(int(numbers.max(initial=0)), -int(numbers.min(initial=0))) >= 10**MAX_EXACT_DIGITS
    ):
        return None
    elif kind == "f" and array.dtype.itemsize < 8:
        numbers = widen_floats(numbers)
    if (mask := getattr(array, "mask", None)) is not None:
        numbers = np.where(mask, np.nan, numbers)
    return None if kind == "f" and _has_out_of_range_floats(numbers) else numbers


def _has_out_of_range_floats(numbers: Array) -> bool:
    """Return whether any of `numbers` is infinite, or has an exponent beyond ±MAX_EXPONENT."""
    values = numbers.ravel("K")
    for start in range(0, len(values), _RANGE_CHECK_BLOCK_SIZE):
        magnitudes = abs(values[start : start + _RANGE_CHECK_BLOCK_SIZE])
        if np.fmax.reduce(magnitudes) >= 10.0**MAX_EXPONENT:
            return True
        may_be_tiny = np.fmin.reduce(magnitudes) < 10.0**-MAX_EXPONENT
        if may_be_tiny and ((magnitudes < 10.0**-MAX_EXPONENT) & (magnitudes > 0)).any():
            return True
    return False


def format_cell(value: Any) -> str:
    """Return the text of one Python or NumPy `value`, or "" if it is None, NaN or pandas' NA."""
    if type(value) is str:
        return value
    if isinstance(value, Fraction):
        return format_exact(value, ratio=True)
    is_nan = isinstance(value, float | np.floating | np.datetime64) and value != value
    return "" if is_nan or type(value).__name__ in _MISSING_TYPE_NAMES else str(value)


def _convert_numeric_list(values: list[Any], types: set[type], *, has_missing: bool) -> Array | None:
    """Return the numbers `values`, whose types are `types`, as an array; None if that could lose digits."""
    if not all(issubclass(value_type, int | float | np.integer | np.bool_) for value_type in types):
        return None
    if has_missing:
        values = [value if type(value) in types else np.nan for value in values]
    numbers = convert_numeric_array(np.array(values))
    has_integers = any(issubclass(value_type, int | np.integer) for value_type in types)
    if numbers is not None and has_integers and (abs(numbers) >= 10**MAX_EXACT_DIGITS).any():
        return None
    return numbers


def _is_numeric_text(cells: Sequence[str], *, has_text_dtype: bool) -> bool:
    """Return whether the text `cells` is a numeric column.

    A text dtype declares categories, unless pandas had no choice: the cells are valid numbers, but they have
    a unit or a missing-value marker that it doesn't know.
    """
    present_cells = (
        cell for cell in map(str.strip, cells) if cell and cell.lower() not in NUMERIC_MISSING_MARKERS
    )
    sample = list(islice(present_cells, TYPE_SAMPLE_CELL_COUNT))
    if not sample or not is_numeric_column(sample):
        return False
    if not has_text_dtype:
        return True
    values = [cell for cell in map(str.strip, cells) if cell]
    if all(map(is_number, values)):
        return False
    parser = NumericParser("", NumberNotation.infer_from_columns([sample], "\t"), infer_unit(sample))
    try:
        parser.parse_cells(values, range(len(values)))
    except InputError:
        return False
    return True
