"""Splitting lines into cells, and detecting the delimiter that does so most consistently."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import is_number
from perceptron.io.tables.limits import MAX_LINE_BYTES

WHITESPACE = " "  # as a delimiter, any run of blanks and tabs
DELIMITERS = ("\t", ";", ",", "|", WHITESPACE)  # in order of priority, for equal scores
# Lines that are not rows: Markdown code fences, Excel's delimiter hint, and ARFF declarations.
DIRECTIVE_PREFIXES = ("```", "sep=", "@relation", "@attribute", "@data")

# In "# . # T", the pixels of a letter, no word follows the first "#" and no number precedes the second.
_COMMENT_LINE = re.compile(r"#++ (\w.*|\S\S.*)")
_TRAILING_COMMENT = re.compile(r'((?:[^"#]++|"[^"]*+")++)(?<= )#++(?: .*)?')
# Scores below that of any table. A quoting error ranks higher, so that it is reported.
_QUOTING_ERROR_SCORE = -2
_SINGLE_COLUMN_SCORE = -3
_WHITESPACE_PENALTY = 0.02  # a title may well contain blanks, but rarely tabs or semicolons

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_BYTES))


class TableRecord(NamedTuple):
    """The cells of one row, and the line (from 1) on which it starts."""

    line_number: int
    cells: list[str]


def create_csv_reader(lines: Iterable[str], delimiter: str) -> Any:
    """Return a `csv.reader` that splits `lines` at `delimiter`, which may be WHITESPACE."""
    if delimiter == WHITESPACE:
        lines = map(_normalize_whitespace_line, lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def split_records(lines: Sequence[str], delimiter: str, first_line: int = 1) -> Iterator[TableRecord]:
    """Yield the nonblank records of `lines`, split at `delimiter` and numbered from `first_line`.

    Raises InputError for a quote that is never closed.
    """
    reader = create_csv_reader(lines, delimiter)
    start = 0
    try:
        for cells in reader:
            end = reader.line_num
            if cells and (end > start + 1 or "\n" in cells[-1]) and "".join(lines[start:end]).count('"') % 2:
                raise csv.Error("a quote opens here and is never closed")
            if cells and (cells[0].strip() or "".join(cells).strip()):  # the first test is a fast path
                yield TableRecord(first_line + start, cells)
            start = end
    except csv.Error as error:
        raise InputError(f"line {first_line + start}: {error}") from None


def is_directive(cells: Sequence[str]) -> bool:
    """Return whether the record `cells` starts with one of DIRECTIVE_PREFIXES."""
    return cells[0].lower().startswith(DIRECTIVE_PREFIXES)


def infer_column_count(records: Sequence[TableRecord]) -> int:
    """Return the most common length of `records`, counting first those that contain a number."""
    all_lengths = Counter(len(cells) for _, cells in records if len(cells) > 1 or is_number(cells[0]))
    numeric_lengths = Counter(len(cells) for _, cells in records if any(map(is_number, cells)))
    lengths = numeric_lengths or all_lengths
    return max(lengths, key=lambda length: (lengths[length], all_lengths[length], length), default=1)


def detect_delimiter(lines: Sequence[str], candidates: Sequence[str] = DELIMITERS) -> str:
    """Return the one of `candidates` that splits `lines` into the most consistent table."""
    text = "".join(lines)
    present = [delimiter for delimiter in candidates if delimiter in text or delimiter == WHITESPACE]
    return max(present, key=lambda delimiter: _score_delimiter(lines, delimiter), default=candidates[0])


def _score_delimiter(lines: Sequence[str], delimiter: str) -> float:
    """Return the fraction of `lines` that `delimiter` splits evenly, minus the fraction of unsplit cells."""
    try:
        records = [
            record
            for record in split_records(lines, delimiter)
            if not (record.cells[0].startswith("#") or is_directive(record.cells))
        ]
    except InputError:
        return _QUOTING_ERROR_SCORE
    column_count = infer_column_count(records)
    if column_count < 2:
        return _SINGLE_COLUMN_SCORE
    full_rows = [cells for _, cells in records if len(cells) == column_count]
    sample_cells = [cell for row in full_rows[-20:] for cell in row[:50]]
    unsplit_fraction = sum(map(_contains_delimiter, sample_cells)) / len(sample_cells)
    penalty = _WHITESPACE_PENALTY if delimiter == WHITESPACE else 0
    return len(full_rows) / len(records) - unsplit_fraction - penalty


def _contains_delimiter(cell: str) -> bool:
    """Return whether `cell` looks like several cells that another delimiter would separate."""
    if is_number(cell):
        return False
    words = cell.split()
    return bool(re.search(r"[\t;|]|,(?! \w)", cell)) or (len(words) > 1 and all(map(is_number, words)))


def _normalize_whitespace_line(line: str) -> str:
    """Return `line` with single blanks and no trailing comment. A comment line becomes one quoted cell."""
    line = " ".join(line.split())
    if "#" in line:
        if match := _COMMENT_LINE.fullmatch(line):
            line = '"# ' + match[1].replace('"', '""') + '"'
        elif (match := _TRAILING_COMMENT.fullmatch(line)) and re.search(r"\d", match[1]):
            line = match[1].rstrip()
    return line + "\n"
