from fractions import Fraction

import pytest

from perceptron.io.tables.column_selection import ColumnSelectionError
from perceptron.io.tables.reader import read_inference_rows
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import make_source

INCOMPLETE_CSV = "a,sky,b,y\n1,sun,,1\n2,,,0\n4,rain,3,1\n,sun,,0\n5,rain,4,\n"


def test_dropping_over_half_of_the_rows_requires_an_option():
    with pytest.raises(ColumnSelectionError, match=r"4 of 5 rows.*'b' lacks 3.*ignore=.*fill.*drop") as error:
        read_table(INCOMPLETE_CSV)
    dataset = read_table(INCOMPLETE_CSV, missing="drop")
    assert (len(dataset), dataset.dropped_row_count) == (1, 4)
    assert dataset.incomplete_columns == error.value.incomplete_columns == ("b", "a", "sky", "y")


def test_training_and_inference_rows_are_filled_with_the_same_rounded_mean():
    dataset, mean = read_table(INCOMPLETE_CSV, missing="fill"), Fraction("2.333")
    assert dataset.feature_names == ("a", "sky=rain", "sky=sun", "sky=(missing)", "b")
    assert get_rows(dataset)[1::2] == [(2, 0, 0, 1, 3, 0), (mean, 0, 1, 0, 3, 0)]
    assert dataset.dropped_row_count == 1
    rows = read_inference_rows(make_source("a,sky,b\n,,7\n"), dataset.schema)
    assert rows.matrix.get_row(0) == (mean, 0, 0, 1, 7)
