from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.errors import InputError
from perceptron.io.tables import row_parser
from tests.helpers import get_rows, read_table


def test_categories_are_one_hot_encoded_and_booleans_are_0_or_1():
    dataset = read_table("sky,windy,play\nSunny,yes,no\nrain,NO,yes\nsunny,No,yes\n")
    assert dataset.feature_names == ("sky=rain", "sky=Sunny", "windy")
    assert get_rows(dataset) == [(0, 1, 1, 0), (1, 0, 0, 1), (0, 1, 0, 1)]


def test_incomplete_and_short_rows_are_dropped_and_reported():
    dataset = read_table("a,b,note,y\n1,2,,1\nNA,2,x,0\n3,4,x,0\n5,6\n7,8,x,\n9,9,x,1\n", ignore=("note",))
    assert get_rows(dataset) == [(1, 2, 1), (3, 4, 0), (9, 9, 1)]
    assert "Left out 2 rows with a missing cell in 'a' or 'y': lines 3 and 6." in dataset.notes
    assert "Left out 1 row with too few cells: line 5." in dataset.notes


@pytest.mark.parametrize(
    ("cell", "exact"),
    [("0.123456789012", True), ("0.1234567890123", False), ("1.000000000000000056e-01", False)],
)
@pytest.mark.parametrize("rows", [2, 6000])
def test_more_than_12_digits_selects_float64(cell, exact, rows):
    dataset = read_table("1.25,2,1\n" * rows + f"{cell},3,0\n")
    assert dataset.matrix.get_row(rows)[0] == (Fraction(cell) if exact else float(cell))
    assert (dataset.matrix.scale is not None) == exact


@given(
    st.integers(0, 10**6),
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from([0, 3, 9, 60]),
    st.booleans(),
)
def test_numpy_fast_path_preserves_the_decimals(seed, delimiter, max_exponent, has_missing_values):
    rng = Random(seed)
    cells = [
        [f"{rng.randrange(-99999, 99999)}e{rng.randint(-max_exponent, max_exponent) - 3}" for _ in range(2)]
        for _ in range(40)
    ]
    rows = [[*row, rng.choice(["cat", "dog"])] for row in cells] + [["0", "0", "cat"], ["0", "1", "dog"]]
    incomplete_rows = [["1", "NA", "cat"], ["?", "NA", "dog"]] if has_missing_values else []
    lines = [delimiter.join(row) for row in [["a", "b", "pet"], *rows, *incomplete_rows]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(row_parser, "CHUNK_SIZE", 200)
        assert get_rows(read_table("\n".join(lines))) == [
            (Fraction(a), Fraction(b), y == "dog") for a, b, y in rows
        ]


@pytest.mark.parametrize(
    ("cell", "outcome"),
    [
        ("0.000123456789012", "exact"),
        ("-1234567.89012000000", "exact"),
        ("1.23456789012E+45", "exact"),
        ("0.0001234567890123", "float"),
        ("1000000000001", "float"),
        ("1.e-400", "out of range"),
        ("12345678901E95", "out of range"),
    ],
)
@pytest.mark.parametrize("count", [2, 4000])
def test_long_number_is_parsed_the_same_in_any_chunk(cell, outcome, count):
    text = "0.5,1,1\n2,3,0\n" * count + f"{cell},1,0\n4,4,1\n"
    if outcome == "out of range":
        with pytest.raises(InputError, match=outcome):
            read_table(text)
    else:
        value = get_rows(read_table(text))[-2][0]
        assert (type(value), value) == (
            (Fraction, Fraction(cell)) if outcome == "exact" else (float, float(cell))
        )


@pytest.mark.parametrize(
    ("rows", "incomplete_row", "category"),
    [('1.5,"x,,z",1\n2.5,q,0\n', "NA,q,0\n", "x,,z"), ("1,5;x, z;1\n2,5;q;0\n", "NA;q;0\n", "x, z")],
)
def test_categories_are_parsed_the_same_in_any_chunk(rows, incomplete_row, category):
    assert [read_table(rows * count + incomplete_row).feature_names for count in (3, 9000)] == [
        ("x1", "x2=q", f"x2={category}")
    ] * 2


def test_typo_in_a_late_chunk_is_reported():
    with pytest.raises(InputError, match=r"line 30001, column 'x2': '2\.S'"):
        read_table("1.5,2.5,1\n" * 30_000 + "1.5,2.S,0\n")
