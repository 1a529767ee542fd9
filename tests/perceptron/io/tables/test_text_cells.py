import gzip

import pytest

from perceptron.errors import InputError
from perceptron.io.tables.source import TableSource
from perceptron.io.tables.text_cells import read_text_cells
from tests.perceptron.io.tables.sample_tables import build_workbook


def read_cells(content):
    return read_text_cells(TableSource("roster", content), max_bytes=10**6, max_rows=5)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"Alpha One\n\nBeta Two\n", [["Alpha One"], ["Beta Two"]]),
        (b'Name,Note\nAlpha,"a\nb"\ntotal\n', [["Name", "Note"], ["Alpha", "a\nb"], ["total"]]),
        ("Nom;Prénom\nUn;Zoé\n".encode("utf-16"), [["Nom", "Prénom"], ["Un", "Zoé"]]),
        (build_workbook([["Name", "ID"], ["Alpha One", 7]]), [["Name", "ID"], ["Alpha One", "7"]]),
    ],
    ids=["names", "ragged", "utf-16", "xlsx"],
)
def test_read_text_cells(content, expected):
    assert read_cells(content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a\n" * 6, "5 rows"), (b"a" * 10**6 + b"a", "1 MB"), (gzip.compress(b"a\n" * 10**6), "unpacked")],
    ids=["rows", "bytes", "unpacked bytes"],
)
def test_read_text_cells_limits(content, message):
    with pytest.raises(InputError, match=message):
        read_cells(content)
