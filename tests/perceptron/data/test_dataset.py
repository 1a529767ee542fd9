from fractions import Fraction

import numpy as np

from tests.helpers import read_table


def test_source_digits_are_preserved_through_edits():
    cells = ["9007199254740993", "0.12345678901234567891", "2.5"]
    dataset = read_table("x;y\r\n\r\n" + "".join(f"{cell.replace('.', ',')};1\r\n" for cell in cells))
    assert [dataset.get_exact_row(index)[0] for index in range(3)] == list(map(Fraction, cells))
    edited = dataset.without_row(0).with_row(2, [7.0], 0).with_row(0, dataset.matrix.get_row(1), 0)
    assert [edited.get_exact_row(index)[0] for index in range(3)] == [Fraction(cells[1]), Fraction(5, 2), 7]
    assert edited.with_row(0, [0.5], 0).get_exact_row(0) == (Fraction(1, 2),)
    assert dataset.select_rows(np.array([False, True, True])).get_exact_row(0) == (Fraction(cells[1]),)
