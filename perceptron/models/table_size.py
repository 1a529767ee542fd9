"""The size of a table of numbers, which can be computed before the table is built."""

from __future__ import annotations

from math import log10
from typing import NamedTuple

from perceptron.data.matrix import Matrix

INT64_DIGITS = 18
# CPython stores a large integer as a 28-byte header and 4 bytes for every 9 decimal digits.
INTEGER_HEADER_BYTES = 28
BYTES_PER_DIGIT = 4 / 9


class TableSize(NamedTuple):
    """The dimensions of a matrix, and the length of its exact cells."""

    row_count: int
    column_count: int
    digit_count: float = 0  # log10 of the largest scaled integer; 0 for a matrix of floats

    @classmethod
    def from_matrix(cls, matrix: Matrix) -> TableSize:
        """Return the size of `matrix`."""
        digit_count = log10(max(2, matrix.scale, *matrix.column_max_abs)) if matrix.scale else 0
        return cls(len(matrix), matrix.column_count, digit_count)

    @property
    def cell_count(self) -> int:
        return self.row_count * self.column_count

    @property
    def byte_count(self) -> int:
        """The approximate memory that the cells occupy."""
        if self.digit_count <= INT64_DIGITS:
            return self.cell_count * 8
        return self.cell_count * int(8 + INTEGER_HEADER_BYTES + self.digit_count * BYTES_PER_DIGIT)
