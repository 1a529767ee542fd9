from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.errors import InputError
from perceptron.number_format import format_compact, format_exact, parse_number

numbers = st.builds(
    lambda digits, power: digits * Fraction(10) ** power, st.integers(-(10**14), 10**14), st.integers(-40, 30)
)


@pytest.mark.parametrize("text", ["0.5", ".5", "1/2", " +0,5 ", "5e-1", "0.500"])
def test_parse_number_accepts_equivalent_forms(text):
    assert parse_number(text) == Fraction(1, 2)


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1e999999", "1e-999999999999", "1/0", "1/3", "1,000", "1_0", "0x1"]
)
def test_parse_number_rejects_invalid_text(text):
    with pytest.raises(InputError):
        parse_number(text)


@given(numbers)
def test_format_exact_round_trips(value):
    assert parse_number(format_exact(value)) == value


@given(numbers, st.integers(7, 14))
def test_format_compact_is_exact_or_marked_as_rounded(value, width):
    text = format_compact(value, width)
    assert len(text) <= width
    if text[0] == "≈":
        assert abs(Fraction(text[1:]) - value) <= abs(value) / 2
    else:
        assert Fraction(text) == value


def test_format_exact_exceeds_the_str_digit_limit():
    assert format_exact(Fraction(-(10**5000) - 1, 10)) == "-1" + "0" * 4999 + ".1"


@pytest.mark.parametrize(
    ("value", "width", "expected"),
    [("6.12323e-17", 12, "6.12323e-17"), ("6.12323e-17", 9, "≈6.12e-17"), ("-2.5e30", 7, "-2.5e30")],
)
def test_format_compact_marks_only_lost_digits(value, width, expected):
    assert format_compact(Fraction(value), width) == expected
