from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.data.matrix import Matrix

magnitudes = st.sampled_from([1, 2**31, 2**53, 2**63, 2**95, 2**96, 10**60])
cells = st.builds(
    lambda magnitude, sign, offset, decimal_places: Fraction(sign * magnitude + offset, 10**decimal_places),
    magnitudes,
    st.integers(-1, 1),
    st.integers(-2, 2),
    st.sampled_from([0, 0, 3, 30]),
)
tables = st.lists(st.tuples(cells, cells), min_size=1, max_size=6)


def list_rows(matrix):
    return [matrix.get_row(index) for index in range(len(matrix))]


@given(tables, st.tuples(cells, cells), st.integers(0, 5))
def test_cells_of_any_size_are_exact_after_a_splice(rows, new_row, row_index):
    row_index %= len(rows)
    edited = Matrix.from_rows(rows, 2).splice_rows(row_index, row_index + 1, Matrix.from_rows([new_row], 2))
    rows[row_index] = new_row
    assert list_rows(edited) == rows
    assert list_rows(edited.float_matrix) == [tuple(map(float, row)) for row in rows]
    assert edited.get_column_range(1) == (float(min(b for _, b in rows)), float(max(b for _, b in rows)))
    assert all(abs(a) * edited.scale <= edited.column_max_abs[0] for a, _ in rows)


@pytest.mark.parametrize("tiny_value", ["1e-17", "1e-60"])
def test_one_tiny_cell_in_a_long_table_can_be_added_and_removed(tiny_value):
    rows = [(Fraction(index, 8), Fraction(-index)) for index in range(40_000)]
    extra_row = (Fraction(tiny_value), Fraction(1))
    extended = Matrix.from_rows(rows, 2).splice_rows(39_000, 39_000, Matrix.from_rows([extra_row], 2))
    assert [extended.get_row(index) for index in (38_999, 39_000, 40_000)] == [
        rows[38_999],
        extra_row,
        rows[-1],
    ]
    assert list_rows(extended.splice_rows(39_000, 39_001, Matrix.from_rows([], 2))) == rows
    for cell in (Fraction(-3), Fraction(10**90)):
        changed = extended.splice_rows(40_000, 40_001, Matrix.from_rows([(cell, cell)], 2))
        assert [changed.get_row(index) for index in (39_000, 40_000)] == [extra_row, (cell, cell)]


@pytest.mark.parametrize("digit_count", [1, 7, 12, 15, 16, 17])
@pytest.mark.parametrize("exponents", [(0, 1), (-3, 3), (-7, 8), (-21, -19), (-30, 3), (10, 20)])
def test_exact_matrix_holds_the_decimal_that_each_float_prints_as(digit_count, exponents):
    generator = np.random.default_rng(0)
    values = generator.normal(size=97) * 10.0 ** generator.integers(*exponents, 97)
    values = [0.0, 10.0 ** exponents[0], -(10.0 ** exponents[1]), *values]
    array = np.array([float(f"{value:.{digit_count}g}") for value in values]).reshape(-1, 4)
    exact = Matrix(array, None).exact_matrix
    expected = [tuple(Fraction(repr(value)) for value in row) for row in array.tolist()]
    assert [exact.get_row(index) for index in range(len(exact))] == expected
    assert exact.array.dtype == Matrix.from_array(exact.array, exact.scale).array.dtype
