import pytest

from perceptron.errors import InputError
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_CSV,
    INTEGER_CSV,
    INTEGER_ROWS,
)


@pytest.mark.parametrize(
    ("encoding", "names"), [("gbk", "密度,含糖率"), ("cp1251", "рост,ширина"), ("cp1252", "durée,été")]
)
def test_column_names_are_decoded(encoding, names):
    assert read_table(CLEAN_CSV.replace("size,weight", names).encode(encoding)).feature_names == tuple(
        names.split(",")
    )


def test_utf16_without_a_byte_order_mark_needs_the_encoding_option():
    with pytest.raises(InputError, match="utf-16-le"):
        read_table(INTEGER_CSV.encode("utf-16-le"))
    assert get_rows(read_table(INTEGER_CSV.encode("utf-16-le"), encoding="utf-16-le")) == INTEGER_ROWS


@pytest.mark.parametrize(
    ("content", "expected_samples"), [(INTEGER_CSV, []), ("é" + INTEGER_CSV, ["éa".encode()])]
)
def test_chardet_is_called_once_on_the_non_ascii_words(monkeypatch, content, expected_samples):
    samples = []
    monkeypatch.setattr("chardet.detect", lambda sample, **_: samples.append(sample) or {"encoding": "utf-8"})
    assert get_rows(read_table(content)) == INTEGER_ROWS
    assert samples == expected_samples
