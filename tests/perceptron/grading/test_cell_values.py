from fractions import Fraction

import pytest

from perceptron.grading.cell_values import parse_typed_number


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1,125", "9/8"),
        ("– 1½", "-3/2"),
        ("1/3", "1/3"),
        ("0.2 + 0.1 = .3", "3/10"),
        ("**(-1)**", "-1"),
        ("2 (I think)", "2"),
        ("1 2", None),
        ("1/0", None),
        ("1e999", None),
        ("1e-99999999", None),
        ("2027-01-02", None),
        ("", None),
    ],
)
def test_numbers_are_read_as_they_are_typed(cell, expected):
    assert parse_typed_number(cell) == (expected and Fraction(expected))


@pytest.mark.parametrize("value", [3.2e-151, -5e-324, 1e300])
def test_any_float_can_be_an_answer(value):
    assert float(parse_typed_number(repr(value))) == value
