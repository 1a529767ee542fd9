import json
from fractions import Fraction

import pytest

from perceptron.errors import InputError
from perceptron.io.tables import limits
from perceptron.io.tables.reader import read_inference_rows
from perceptron.io.tables.source import TableSource
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import INTEGER_ROWS

RECORDS = [dict(zip("aby", row, strict=True)) for row in INTEGER_ROWS]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        f"```json\n// exported\n{json.dumps(RECORDS)}\n```\n",
        "\r\n".join(map(json.dumps, RECORDS)),
        json.dumps([RECORDS[0], *(dict(reversed(record.items())) for record in RECORDS[1:])]),
        json.dumps([{**record, "y": bool(record["y"])} for record in RECORDS]),
    ],
    ids=["array", "indented", "comment and code fence", "lines", "reordered keys", "booleans"],
)
def test_json_records(content):
    dataset = read_table(content)
    assert (dataset.feature_names, get_rows(dataset)) == (("a", "b"), INTEGER_ROWS)


def test_json_null_and_absent_keys_are_missing_values():
    records = [{"a": 1, "y": 0}, {"a": None, "b": 1, "y": 1}, *RECORDS]
    dataset = read_table("\n".join(map(json.dumps, records)))
    assert (dataset.feature_names, get_rows(dataset), dataset.dropped_row_count) == (
        ("a", "b"),
        INTEGER_ROWS,
        2,
    )
    assert "lines 1 and 2" in " ".join(dataset.notes)


def test_json_numbers_keep_their_digits():
    dataset = read_table('[{"x": 0.12345678901234567891, "y": 0}, {"x": 2, "y": 1}]')
    assert dataset.get_exact_row(0) == (Fraction("0.12345678901234567891"),)


def test_json_on_one_line_may_exceed_the_line_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 50)
    assert get_rows(read_table(json.dumps(RECORDS))) == INTEGER_ROWS


def test_each_json_record_is_one_inference_row():
    source = TableSource("new", json.dumps([{"x": 1}, {"x": None}, {"x": 2}], indent=2).encode())
    assert read_inference_rows(source, read_table("x,y\n1,0\n2,1\n").schema).usable_mask == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": {"0": 1}, "y": {"0": 1}}', "'a' holds a nested value.*records"),
        ("[[0, 0], [1, 1]]", "not an object"),
        ('{"a": 1, "y": 0}\n{"a": 1, y: 0}', "line 2 is not valid JSON"),
        ('[{"a": 1, "y": 0}', "no closing"),
        ("[]", "no records"),
        ('{"a":' * 5000, "nested too deeply|not valid JSON"),
    ],
    ids=range(6),
)
def test_json_errors(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)
