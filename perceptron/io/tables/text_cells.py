"""A table's cells as plain text, for tables that are not training data, such as rosters."""

from itertools import islice

from perceptron.errors import InputError
from perceptron.io.tables.delimiter_detection import (
    DELIMITERS,
    WHITESPACE,
    detect_delimiter,
    is_directive,
    split_records,
)
from perceptron.io.tables.source import TableSource

_SAMPLE_LINE_COUNT = 200
_DELIMITERS = tuple(delimiter for delimiter in DELIMITERS if delimiter != WHITESPACE)


def read_text_cells(source: TableSource, *, max_bytes: int, max_rows: int) -> list[list[str]]:
    """Return the nonblank rows of `source` as text cells, starting with any title and header rows.

    Nothing is inferred but the encoding and the delimiter, which is never a blank: a list of names has one
    column. Rows may differ in length. Raises InputError if `source` is over `max_bytes`, packed or
    unpacked, or has over `max_rows` rows.
    """
    text = source.read_plain_table(max_bytes)
    delimiter = text.delimiter or detect_delimiter(
        [f"{line}\n" for line in islice(filter(str.strip, text.iter_lines()), _SAMPLE_LINE_COUNT)],
        _DELIMITERS,
    )
    rows: list[list[str]] = []
    for first_line, chunk in text.iter_chunks(1 << 16):
        records = split_records(chunk, delimiter, first_line)
        rows += (cells for _, cells in records if not is_directive(cells))
        if len(rows) > max_rows:
            raise InputError(f"it is over the limit of {max_rows:,} rows")
    return rows
