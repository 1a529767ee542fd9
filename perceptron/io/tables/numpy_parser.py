"""The fast path for parsing: `np.loadtxt` on a chunk in which every line is a plain row."""

from functools import partial
from typing import Any

import numpy as np

from perceptron.data.matrix import Array
from perceptron.io.tables.cell_parser import is_number
from perceptron.io.tables.column_parsers import (
    CategoricalParser,
    ColumnParsers,
    NumericParser,
    is_float_safe,
    normalize_decimal_marks,
)
from perceptron.io.tables.delimiter_detection import WHITESPACE
from perceptron.io.tables.layout_detection import TableLayout
from perceptron.io.tables.parsed_columns import has_long_numbers
from perceptron.io.tables.record_filter import TOTALS_LABEL


def parse_chunk_with_numpy(chunk: list[str], layout: TableLayout, parsers: ColumnParsers) -> Array | None:
    """Return a row for each line of `chunk` and a column for each of `parsers`.

    Returns None unless the result is sure to equal that of parsing cell by cell.
    """
    text = "".join(chunk)
    if not (_has_plain_columns(layout, parsers) and _has_plain_lines(text, chunk[-1], layout.delimiter)):
        return None
    is_normalized = layout.delimiter == "," and layout.notation.point_role == "decimal"
    normalized_text = text if is_normalized else normalize_decimal_marks(text, layout.notation)
    if normalized_text is None:
        return None
    were_commas_replaced = normalized_text is not text
    converters = _build_converters(layout, parsers, were_commas_replaced=were_commas_replaced)
    load_lines = partial(_load_lines, delimiter=layout.delimiter, converters=converters)
    lines = normalized_text.split("\n")[:-1] if were_commas_replaced else chunk
    values = load_lines(lines, np.int32)  # several times faster than float64, and fails early on decimals
    if values is None and is_float_safe(normalized_text, has_long_numbers(parsers)):
        values = load_lines(lines, float)
        if values is None and _can_replace_missing_markers(text, layout.delimiter, parsers):
            lines = _replace_missing_with_nan(normalized_text, layout.delimiter).split("\n")[:-1]
            values = load_lines(lines, float)
    if values is None or values.shape != (len(chunk), layout.column_count) or np.isinf(values).any():
        return None
    if np.nan_to_num(values[:, layout.nonempty_columns[-1] + 1 :]).any():  # a row has too many values
        return None
    if list(parsers) == list(range(layout.column_count)):
        return values
    return values.take(list(parsers), axis=1)


def _has_plain_columns(layout: TableLayout, parsers: ColumnParsers) -> bool:
    """Return whether all of `parsers` are chosen, and some are numeric, but none has a unit."""
    numeric = {column: parser for column, parser in parsers.items() if isinstance(parser, NumericParser)}
    if not numeric or None in parsers.values() or any(parser.unit for parser in numeric.values()):
        return False
    # A repeated header whose names are numbers would be parsed as a row.
    return not (layout.header and all(is_number(layout.header[column]) for column in numeric))


def _has_plain_lines(text: str, last_line: str, delimiter: str) -> bool:
    """Return whether `text` has no comment, no totals row, and no quoting that NumPy reads differently."""
    if "#" in text or text.isspace() or TOTALS_LABEL.match(last_line.lstrip('"')):
        return False
    if '"' not in text:
        return True
    return text.count('"') % 2 == 0 and (delimiter == WHITESPACE or ' "' not in text)


def _build_converters(
    layout: TableLayout, parsers: ColumnParsers, *, were_commas_replaced: bool
) -> dict[int | str, Any]:
    """Return the `np.loadtxt` converters for the columns that are categorical or not selected."""
    converters: dict[int | str, Any] = {}
    for column in range(layout.column_count):
        parser = parsers.get(column)
        if isinstance(parser, CategoricalParser):
            converters[column] = (
                partial(_encode_with_commas, parser) if were_commas_replaced else parser.__getitem__
            )
        elif parser is None:
            converters[column] = _has_value
    return converters


def _load_lines(
    lines: list[str], dtype: type, *, delimiter: str, converters: dict[int | str, Any]
) -> Array | None:
    """Return `lines` parsed as `dtype`, or None if NumPy can't parse them."""
    try:
        values: Array = np.loadtxt(
            lines,
            dtype=dtype,
            comments=None,
            delimiter=None if delimiter == WHITESPACE else delimiter,
            converters=converters,
            ndmin=2,
            quotechar='"',
        )
    except ValueError:
        return None
    return values


def _has_value(cell: str) -> bool:
    return cell.strip() not in ("", "nan")


def _encode_with_commas(parser: CategoricalParser, cell: str) -> float:
    """Return the code of `cell`, in which every comma was replaced by a point and no other point exists."""
    return parser[cell.replace(".", ",")]


def _can_replace_missing_markers(text: str, delimiter: str, parsers: ColumnParsers) -> bool:
    """Return whether `_replace_missing_with_nan` would change only the missing values in `text`."""
    for parser in parsers.values():
        if isinstance(parser, CategoricalParser) and not parser.treats_markers_as_missing:
            return False
    quoted_text = "".join(text.split('"')[1::2])
    return delimiter != WHITESPACE and delimiter not in quoted_text


def _replace_missing_with_nan(text: str, delimiter: str) -> str:
    """Return `text` with "nan" in each cell that is empty, NA or ?."""
    text = f"\n{text}"
    # The first pair is repeated because adjacent missing cells share a delimiter.
    boundaries = ((delimiter, delimiter), (delimiter, delimiter), ("\n", delimiter), (delimiter, "\n"))
    for marker in ("", "NA", "?"):
        if marker in text:
            for before, after in boundaries:
                text = text.replace(before + marker + after, f"{before}nan{after}")
    return text[1:]
