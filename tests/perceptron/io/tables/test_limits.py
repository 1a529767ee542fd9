import pytest

from perceptron.errors import InputError
from perceptron.io.tables import limits, row_parser
from tests.helpers import read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_CSV,
    build_workbook,
)


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_ROWS", 3, CLEAN_CSV, "3 rows"),
        ("MAX_CELLS", 7, CLEAN_CSV, "7 cells"),
        ("MAX_FEATURES", 3, "w,y\n" + "a,1\nb,0\nc,1\nd,0\n" * 2, "'w' has 4 categories"),
        ("MAX_BYTES", 6000, build_workbook([[1, 0]] * 300), "unpacked"),
    ],
    ids=range(4),
)
def test_table_over_a_limit_is_rejected(monkeypatch, limit, value, content, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        read_table(content)


def test_too_many_rows_are_rejected_before_parsing(monkeypatch):
    monkeypatch.delattr(row_parser.RowParser, "_parse_chunk")
    with pytest.raises(InputError, match="1,000,000 rows"):
        read_table("1,0\n" * 1_000_300)


def test_sheet_with_one_distant_cell_is_rejected_before_allocation():
    with pytest.raises(InputError, match="cells"):
        read_table(build_workbook([[1, 0], *[[]] * 5000, {"XFD": 1}]))
