import pytest

from tests.helpers import read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_BODY,
)


@pytest.mark.parametrize("header", ["", "a,b,y\n"])
@pytest.mark.parametrize("rows", ["y,n,y\nn,n,n\ny,y,n\n", "red,big,cat\nblue,big,dog\nred,small,cat\n"])
def test_all_text_table_with_or_without_a_header(header, rows):
    assert len(read_table(header + rows)) == 3


@pytest.mark.parametrize("header", ["sky,hours,picnic\n", ""])
def test_first_rows_with_missing_values_are_not_titles(header):
    table = header + "sunny,,yes\nrain,,no\ncloudy,7,yes\nsunny,1,no\n"
    assert len(read_table(table, ignore=("2",))) == 4
    assert any("Left out 2 rows with a missing cell" in note for note in read_table(table).notes)


def test_header_option_overrides_detection():
    assert read_table("0,1,0\n" + CLEAN_BODY, header="yes").feature_names == ("0", "1")
    assert len(read_table("red,cat\nblue,dog\n", header="no")) == 2
