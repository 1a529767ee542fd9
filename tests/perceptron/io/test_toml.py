from fractions import Fraction

import msgspec
import pytest

from perceptron.errors import InputError
from perceptron.io.toml import read_toml


class Item(msgspec.Struct, rename="kebab", forbid_unknown_fields=True):
    row_count: int
    value: Fraction | None = None


class Root(msgspec.Struct):
    item: list[Item]


@pytest.mark.parametrize(
    ("text", "expected"), [("2", 2), ("0.1", Fraction(1, 10)), ('"-31/18"', Fraction(-31, 18))]
)
def test_numbers_are_exact(text, expected):
    assert read_toml(f"[[item]]\nrow-count = 1\nvalue = {text}", Root, "a.toml").item[0].value == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "a.toml, item 1: 'row-count' is missing"),
        ("row-count = 1\nsize = 1", "a.toml, item 1: 'size' is not a known key"),
        ("row-count = 'x'", "a.toml, item 1, 'row-count': expected an integer, got text"),
        ("row-count = 1\nvalue = '1/0'", "a.toml, item 1, 'value': expected a finite number"),
        ("row-count = 1\nvalue = 1e9999", "a.toml, item 1, 'value': expected a number with an exponent"),
        ("row-count", "a.toml is not valid TOML"),
    ],
)
def test_error_gives_the_location_in_toml_terms(text, expected):
    with pytest.raises(InputError) as error_info:
        read_toml(f"[[item]]\n{text}", Root, "a.toml")
    assert str(error_info.value).startswith(expected)
