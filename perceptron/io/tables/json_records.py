"""Conversion of JSON records, in an array or one per line (JSON Lines), to comma-separated text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from perceptron.errors import InputError
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.line_reader import TableText, encode_lines, quote_cell
from perceptron.text_format import quote_text

_START = re.compile(r'\s*+(?:\[\s*+[\[{\]]|\{\s*+")')
# A JSON string can't span lines, so a line that starts like this is never part of one.
_COMMENT_OR_CODE_FENCE = re.compile(r"^[ \t]*+(?:#|//|```).*", re.MULTILINE)
_ARRAY_START = re.compile(r"\s*+(\[)?\s*+")
_RECORD_SEPARATOR = re.compile(r"\s*+,?\s*+")
_EXPECTED_SHAPE = (
    'a JSON table must be flat records, such as [{"a": 1, "y": 0}, ...]; in pandas, use orient="records"'
)
# Numbers stay text, so that they keep the file's own digits.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def is_json(start: str) -> bool:
    """Return whether a file that begins with `start` is a JSON object or an array of containers."""
    return _START.match(_COMMENT_OR_CODE_FENCE.sub("", start)) is not None


def convert_json_records(document: str) -> TableText:
    """Return the records in `document` as a table with one column per key.

    A null or absent value is an empty cell. The document is parsed twice, first for its keys and its
    size, so that only one record is in memory at a time.
    """
    document = _COMMENT_OR_CODE_FENCE.sub("", document.replace("\r\n", "\n").replace("\r", "\n"))
    keys = _collect_keys(document)
    data = encode_lines(_iter_csv_lines(document, keys))
    return TableText(data, delimiter=",", header="no", column_names=tuple(keys))


def _collect_keys(document: str) -> list[str]:
    """Return the keys of all records. One that earlier records lack goes before the key that follows it."""
    keys: list[str] = []
    known_keys: set[str] = set()
    for record_count, (_, record) in enumerate(_iter_records(document), 1):
        if not known_keys.issuperset(record):
            known_keys.update(record)
            check_shape(record_count, len(known_keys) - 1)
            index = len(keys)
            for key in reversed(record):
                if key in keys:
                    index = keys.index(key)
                else:
                    keys.insert(index, key)
        check_shape(record_count, len(keys) - 1)
    if not keys:
        raise InputError("the JSON has no records")
    return keys


def _iter_csv_lines(document: str, keys: list[str]) -> Iterator[str]:
    """Yield a line for each record: on the line number where the record starts, or else the next free one."""
    line_count = 0
    for line_number, record in _iter_records(document):
        while line_count < line_number - 1:
            line_count += 1
            yield " "  # in a table of one column, an empty line would be a missing value
        line_count += 1
        yield ",".join(_format_cell(record.get(key), key, line_number) for key in keys) or '""'


def _format_cell(value: object, key: str, line_number: int) -> str:
    if isinstance(value, str):
        return quote_cell(" ".join(value.splitlines()))
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None:
        return ""
    raise InputError(f"line {line_number}: {quote_text(key)} holds a nested value, but {_EXPECTED_SHAPE}")


def _iter_records(document: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the line number and the contents of each top-level object, or of each object in the array."""
    start = _ARRAY_START.match(document)
    assert start is not None
    end, offset = len(document.rstrip()), start.end()
    if start[1]:
        if document[end - 1] != "]":
            raise InputError(f"the JSON array has no closing ']'; {_EXPECTED_SHAPE}")
        end -= 1
    line_number, counted_offset = 1, 0
    while offset < end:
        line_number += document.count("\n", counted_offset, offset)
        counted_offset = offset
        if document[offset] != "{":
            raise InputError(f"line {line_number} has a value that is not an object, but {_EXPECTED_SHAPE}")
        try:
            record, offset = _DECODER.raw_decode(document, offset)
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
        except RecursionError:
            raise InputError(f"line {line_number} is nested too deeply; {_EXPECTED_SHAPE}") from None
        yield line_number, record
        separator = _RECORD_SEPARATOR.match(document, offset)
        assert separator is not None
        offset = separator.end()
