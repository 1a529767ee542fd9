"""A numeric matrix, stored as floats or, for exact arithmetic, as integer multiples of 1/scale."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron.errors import InputError
from perceptron.number_format import Number, count_decimal_places, to_fraction

Array = NDArray[Any]
INT64_MAX = 2**63 - 1
BLOCK_CELL_COUNT = 1 << 17
REDUCTION_WIDTH = 512  # the number of cells in a row at which NumPy reduces columns quickly
MAX_CACHED_FLOAT_CELLS = 32 * BLOCK_CELL_COUNT
MAX_EXACT_POWER_OF_TEN = 22  # 10**22 is the largest power of ten that float64 holds exactly
POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(MAX_EXACT_POWER_OF_TEN + 1)])
ROUND_TRIP_DIGITS = 15  # no two decimals of up to this many digits round to the same float64


def select_integer_dtype(max_abs: int) -> type:
    """Return int32 or int64, whichever holds integers up to `max_abs`, or else `object` for Python's."""
    if max_abs < 2**31:
        return np.int32
    return np.int64 if max_abs <= INT64_MAX else object


def check_magnitude(max_abs: Fraction, description: str) -> None:
    """Raise InputError if `max_abs`, the largest of the values in `description`, is near float overflow.

    This applies to exact values too, since they are converted to floats for metrics and plots.
    """
    if max_abs > 10**250:
        raise InputError(
            f"the features are too large for {description}, which would pass 1e250: rescale them"
        )


def _reduce_columns(function: np.ufunc, array: Array) -> Array:
    """Return `function.reduce(array, axis=0)`. Narrow rows are first joined into wide ones, for speed."""
    row_count, column_count = array.shape
    group_size = REDUCTION_WIDTH // max(1, column_count)
    if 1 < group_size < row_count // 4 and array.size and array.flags.c_contiguous:
        split_index = row_count - row_count % group_size
        partial_results = function.reduce(array[:split_index].reshape(-1, group_size * column_count), axis=0)
        array = np.concatenate([partial_results.reshape(group_size, column_count), array[split_index:]])
    return np.asarray(function.reduce(array, axis=0))


@dataclass(eq=False)
class Matrix:
    """Rows of numbers. A cell is an element of `array`; its value is the cell divided by `scale`."""

    array: Array
    scale: int | None  # None if `array` holds float64 values
    max_abs_bound: float | None = None  # if known, no absolute value exceeds this
    augmented_array: Array | None = None  # if set, `array` is a view of this, whose last column is all 1

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Number]], column_count: int) -> Matrix:
        """Return a matrix of `rows`, which is exact unless any value is a float."""
        values: list[Any] = [value for row in rows for value in row]
        if any(isinstance(value, float) for value in values):
            return cls(np.array(values, float).reshape(-1, column_count), None)
        scale = lcm(*{value.denominator for value in values})
        cells = [value.numerator * (scale // value.denominator) for value in values]
        return cls.from_array(np.array(cells, object).reshape(-1, column_count), scale)

    @classmethod
    def from_array(cls, array: Array, scale: int | None) -> Matrix:
        """Return a matrix of the cells `array`: contiguous integers with a `scale`, or floats with None."""
        if scale is None:
            return cls(np.ascontiguousarray(array, float), None)
        max_abs = max(int(array.max(initial=0)), -int(array.min(initial=0)))
        return cls(np.ascontiguousarray(array, select_integer_dtype(max_abs)), scale)

    @classmethod
    def from_float_blocks(cls, blocks: Iterable[Array], row_count: int, column_count: int) -> Matrix:
        """Return a float matrix with a copy of the rows in `blocks`, which total `row_count`.

        It is stored with the bias input after each row, so that training needs no second copy.
        """
        augmented_array = np.empty((row_count, column_count + 1))
        start = 0
        for block in blocks:
            rows = augmented_array[start : start + len(block)]
            rows[:, :-1], rows[:, -1] = block, 1
            start += len(block)
        return cls(augmented_array[:, :-1], None, augmented_array=augmented_array)

    def __getstate__(self) -> dict[str, Any]:
        """Return the state to pickle, without the caches and `augmented_array`, which repeat the cells."""
        return {"array": self.array, "scale": self.scale}

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: int) -> list[Any]:
        """Return the cells of row `index`, followed by the constant input of the bias."""
        return [*self.array[index].tolist(), self.scaled_one]

    @property
    def column_count(self) -> int:
        """The number of columns."""
        return int(self.array.shape[1])

    @property
    def scaled_one(self) -> Any:
        """The cell whose value is 1."""
        return self.scale or 1.0

    def unscale_cell(self, cell: Any) -> Number:
        """Return the value of `cell`: a Fraction in an exact matrix, and otherwise a float."""
        return float(cell) if self.scale is None else Fraction(int(cell), self.scale)

    def get_value(self, row: int, column: int) -> Number:
        """Return the value at the indices `row` and `column`."""
        return self.unscale_cell(self.array[row, column])

    def get_row(self, index: int) -> tuple[Number, ...]:
        """Return the values in row `index`."""
        return tuple(map(self.unscale_cell, self.array[index].tolist()))

    def select_rows(self, selection: Any) -> Matrix:
        """Return the rows that the NumPy index `selection` picks."""
        return Matrix(self.array[selection], self.scale)

    def splice_rows(self, start: int, stop: int, new_rows: Matrix) -> Matrix:
        """Return a copy with rows `start:stop` replaced by `new_rows`. It is exact if both matrices are."""
        if self.scale is None or new_rows.scale is None:
            scale, old_cells, new_cells = None, self.float_matrix.array, new_rows.float_matrix.array
        else:
            scale = lcm(self.scale, new_rows.scale)
            old_cells, new_cells = self.rescale_array(scale), new_rows.rescale_array(scale)
        return Matrix(np.concatenate([old_cells[:start], new_cells, old_cells[stop:]]), scale)

    def rescale_array(self, scale: int) -> Array:
        """Return the cells that give the same values at `scale`, a multiple of this matrix's scale."""
        factor = scale // self.scaled_one
        dtype = select_integer_dtype(max(1, *self.column_max_abs) * factor)
        return np.asarray(self.array.astype(dtype) * factor)

    @cached_property
    def column_min_max(self) -> list[tuple[Any, Any]]:
        """The smallest and the largest cell of each column; zeros if there are no rows."""
        array = self.array if self.augmented_array is None else self.augmented_array  # it is contiguous
        if not len(self):
            array = np.zeros((1, self.column_count), self.array.dtype)
        minimums, maximums = (_reduce_columns(function, array) for function in (np.minimum, np.maximum))
        return list(zip(minimums.tolist(), maximums.tolist(), strict=True))[: self.column_count]

    @cached_property
    def column_max_abs(self) -> list[Any]:
        """The largest absolute cell of each column."""
        return [max(-minimum, maximum) for minimum, maximum in self.column_min_max]

    @cached_property
    def augmented_max_abs(self) -> Array:
        """An upper bound on each column's absolute values as a float, followed by 1 for the bias input."""
        if self.max_abs_bound is not None:
            return np.append(np.full(self.column_count, self.max_abs_bound), 1)
        return np.array([*(max_abs / self.scaled_one for max_abs in self.column_max_abs), 1])

    @cached_property
    def augmented_columns(self) -> Array:
        """A float row for each column and one of 1s for the bias, so that scoring is one matrix product."""
        columns = np.ones((self.column_count + 1, len(self)))
        columns[:-1] = self.float_matrix.array.T
        return columns

    def get_column_range(self, index: int) -> tuple[float, float]:
        """Return the smallest and the largest value of column `index`."""
        minimum, maximum = self.column_min_max[index]
        return minimum / self.scaled_one, maximum / self.scaled_one

    @cached_property
    def column_means(self) -> list[float]:
        """The mean value of each column."""
        sums = sum((block.sum(axis=0) for block in self.iter_float_blocks()), np.zeros(self.column_count))
        return list((sums / max(1, len(self))).tolist())

    @property
    def float_matrix(self) -> Matrix:
        """This matrix with each value rounded to the nearest float, as `float` rounds a decimal."""
        return self if self.scale is None else self._cached_float_matrix

    @cached_property
    def _cached_float_matrix(self) -> Matrix:
        return Matrix(self.to_float_array(), None)

    def to_float_array(self) -> Array:
        """Return the values as a new float64 array, which the caller may modify."""
        return self.array.copy() if self.scale is None else self._unscale_array(self.array)

    def iter_float_blocks(self) -> Iterator[Array]:
        """Yield the values as floats in blocks of rows, so that a large matrix is never in memory twice."""
        rows_per_block = BLOCK_CELL_COUNT // self.column_count + 1
        use_cache = (
            self.scale is None or self.array.dtype == object or self.array.size <= MAX_CACHED_FLOAT_CELLS
        )
        for start in range(0, max(1, len(self)), rows_per_block):
            rows = slice(start, start + rows_per_block)
            yield self.float_matrix.array[rows] if use_cache else self._unscale_array(self.array[rows])

    def _unscale_array(self, cells: Array) -> Array:
        """Return the values of the integer `cells` as correctly rounded floats."""
        scale = self.scaled_one
        # Float division is correctly rounded only if both operands are exact floats.
        if (
            max(self.column_max_abs) <= 2**53
            and scale <= 10**MAX_EXACT_POWER_OF_TEN
            and float(scale) == scale
        ):
            return np.asarray(cells / float(scale), float)
        return np.asarray(cells.astype(object) / scale, float)

    @property
    def exact_matrix(self) -> Matrix:
        """This matrix with each float replaced by the shortest decimal that rounds to it."""
        if self.scale:
            return self
        exact = self._convert_fixed_point_values()
        if exact is None:
            exact = self._convert_short_values()
        if exact is None:
            return self._convert_distinct_values()
        if self.augmented_array is not None and self.array.size <= MAX_CACHED_FLOAT_CELLS:
            exact._cached_float_matrix = self  # the same values, already laid out for training
        return exact

    def _convert_fixed_point_values(self) -> Matrix | None:
        """Return `exact_matrix` if one power of ten makes every value a short integer, or else None."""
        decimal_places = self._count_decimal_places()
        if decimal_places is None or max(self.column_max_abs) * 10.0**decimal_places > 10**ROUND_TRIP_DIGITS:
            return None
        cells = self.array * 10.0**decimal_places
        return Matrix.from_array(np.rint(cells, out=cells), 10**decimal_places)

    def _convert_short_values(self) -> Matrix | None:
        """Return `exact_matrix` if each value is a short integer over its own power of ten, or else None."""
        values = self.array.ravel()
        exponents = np.floor(np.log10(np.where(values == 0, 1, abs(values))))
        decimal_places = np.clip(ROUND_TRIP_DIGITS - 1 - exponents, 0, MAX_EXACT_POWER_OF_TEN).astype(
            np.uint8
        )
        factors = POWERS_OF_TEN.take(decimal_places)
        numerators = np.rint(values * factors)
        if abs(numerators).max() > 10**ROUND_TRIP_DIGITS or (numerators / factors != values).any():
            return None
        groups = []  # the indices, numerators and lowest common denominator for each count of decimal places
        for count in np.flatnonzero(np.bincount(decimal_places)).tolist():
            indices = np.flatnonzero(decimal_places == count)
            integers = numerators[indices].astype(np.int64)
            divisor = gcd(int(np.gcd.reduce(integers)), 10**count)
            groups.append((indices, integers // divisor, 10**count // divisor))
        scale = lcm(*(denominator for _, _, denominator in groups))
        max_cell = int(to_fraction(max(self.column_max_abs)) * scale)
        cells: Array = np.empty(len(values), select_integer_dtype(max(max_cell, scale)))
        for indices, integers, denominator in groups:
            cells[indices] = integers.astype(cells.dtype) * (scale // denominator)
        return Matrix(np.asarray(cells.reshape(self.array.shape), select_integer_dtype(max_cell)), scale)

    def _convert_distinct_values(self) -> Matrix:
        """Return `exact_matrix` for any floats, at the cost of a Fraction for each distinct value."""
        distinct_values, inverse = np.unique(self.array, return_inverse=True)
        distinct = Matrix.from_rows([list(map(to_fraction, distinct_values.tolist()))], len(distinct_values))
        return Matrix(distinct.array[0][inverse].reshape(self.array.shape), distinct.scale)

    def _count_decimal_places(self) -> int | None:
        """Return the decimal places that reproduce every float, or None if over `MAX_EXACT_POWER_OF_TEN`."""
        decimal_places = 0
        # The first row usually settles the count, which saves repeated passes over a whole block.
        for block in chain([self.array[:1]], self.iter_float_blocks()):
            inexact_values = block
            while True:
                factor = 10.0**decimal_places
                inexact_values = inexact_values[np.rint(inexact_values * factor) / factor != inexact_values]
                if not len(inexact_values):
                    break
                required_places = count_decimal_places(to_fraction(float(inexact_values[0]))) or 0
                decimal_places = max(decimal_places + 1, required_places)
                if decimal_places > MAX_EXACT_POWER_OF_TEN:
                    return None
        return decimal_places
