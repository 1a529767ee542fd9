"""Detection of columns that only identify the rows. As features, they would let any labels be memorized."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from perceptron.data.matrix import Array
from perceptron.io.tables.cell_parser import MISSING_MARKERS, is_number, is_quantity
from perceptron.io.tables.declared_types import DeclaredType

ID_SAMPLE_ROW_COUNT = 5_000  # values that nearly all differ over this many rows are not categories
TYPE_SAMPLE_CELL_COUNT = 300
MIN_TEXT_ID_ROWS = 4  # in a shorter table, categories may all differ by chance
_ENTITY_NAMES = (
    "user|customer|client|passenger|patient|student|employee|emp|person|member|subject|participant|"
    "respondent|account|loan|order|product|item|record|case|sample|row|roll|serial|ticket|obs|s|sl|sr"
)
_ID_NAME_PATTERN = re.compile(
    rf"(.* )?(u|uu|gu)?id( (no|number))?|id .*|(.* )?identifier|.*(编号|序号|学号|番号)|"
    rf"({_ENTITY_NAMES}) ?(id|no|nr|num|number|code|code number)|serial"
)
# A column with one of these names may be a measurement, so its values must also count the rows.
_COUNTER_NAME_PATTERN = re.compile(r"|no|nr|nº|№|index|idx|row|rownames|obs|номер")
_TIMESTAMP_NAME_PATTERN = re.compile(r"(.* )?(date|datetime|timestamp)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE_PATTERN = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|\d{4}年\d\d?月\d\d?日"
    rf"|\d\d?[- ]?{_MONTH}(?:,?[- ]?\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(?:,? \d{{4}})?)(?:[t_, ].*)?"
    r"|(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])"
    r"|\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?|\d\d?:\d\d(?::\d\d)? ?[ap]m",
    re.IGNORECASE,
)
# Such as ~5, 5+, 5±1 and 5'11". Ranges such as <=30 and 31-40 are categories.
_ANNOTATED_NUMBER_PATTERN = re.compile(
    r"""[~≈±*]? ?[-+]?\d[\d.,]*+ ?(?:[-+*!?]{1,3}|(?:±|\+/?-|['′]) ?[\d.,]*+["″%]?)?"""
)


def is_id_column(name: str, cells: Sequence[str], declared_type: DeclaredType | None = None) -> bool:
    """Return whether a column only identifies the rows.

    Its `cells` must differ in over four fifths of the rows, and be text, dates, or numbers under a `name`
    such as id. `name` is "" if the table has no header. A column whose `declared_type` is nominal never is.
    """
    if 5 * len(set(cells)) <= 4 * len(cells):  # normalizing the cells could only merge more of them
        return False
    kind = declared_type.kind if declared_type else None
    values = [cell for cell in map(str.strip, cells) if cell.lower() not in MISSING_MARKERS]
    distinct_count = len({value.casefold() for value in values})
    if kind == "nominal" or len(values) < 2 or 5 * distinct_count <= 4 * len(cells):
        return False
    if is_id_name(name):
        # With fractional values it is a measurement, such as a pipe's inner diameter.
        return not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", value) for value in values)
    if name and all(value.isdecimal() and len(value) < 19 for value in values):
        if _COUNTER_NAME_PATTERN.fullmatch(_normalize_name(name)):
            increment_count = sum(int(after) - int(before) == 1 for before, after in pairwise(values))
            return 2 * increment_count >= len(values)
        if _TIMESTAMP_NAME_PATTERN.fullmatch(_normalize_name(name)) and min(map(len, values)) >= 8:
            return True  # 20240301, or Unix time
    sample = values[:TYPE_SAMPLE_CELL_COUNT]
    if kind == "date" or 2 * sum(bool(_DATE_PATTERN.fullmatch(value)) for value in sample) > len(sample):
        return True
    is_text = kind == "string" or (kind is None and not is_numeric_column(sample))
    return is_text and len(values) >= MIN_TEXT_ID_ROWS


@lru_cache(maxsize=2048)
def may_name_numeric_id(name: str) -> bool:
    """Return whether `is_id_column` can be true for a numeric column called `name`."""
    patterns = (_ID_NAME_PATTERN, _COUNTER_NAME_PATTERN, _TIMESTAMP_NAME_PATTERN)
    normalized_name = _normalize_name(name)
    return any(pattern.fullmatch(normalized_name) for pattern in patterns)


def is_row_counter(values: Array) -> bool:
    """Return whether `values` are non-negative integers that always rise, in nine rows of ten by 1."""
    if len(values) < 2 or not 0 <= values[0] < values[1] or values[0] != int(values[0]):
        return False
    increments = np.diff(values.astype(float))
    return bool(increments.min() == 1 and (increments == 1).mean() >= 0.9)


def is_numeric_column(cells: Sequence[str]) -> bool:
    """Return whether a fifth of `cells` are numbers, or most are quantities.

    The threshold is low so that typos are reported, and don't turn a numeric column into categories.
    """
    if all(map(is_number, cells[: len(cells) // 5 + 1])):
        return True
    cell_counts = Counter(cells).items()
    if 5 * sum(count for cell, count in cell_counts if is_number(cell)) >= len(cells):
        return True
    quantity_count = sum(
        count
        for cell, count in cell_counts
        if is_quantity(cell) or _ANNOTATED_NUMBER_PATTERN.fullmatch(cell.strip())
    )
    return 2 * quantity_count > len(cells)


def is_id_name(name: str) -> bool:
    """Return whether the column name `name` is one like id, User ID or PassengerId."""
    return _ID_NAME_PATTERN.fullmatch(_normalize_name(name)) is not None


def _normalize_name(name: str) -> str:
    """Return `name` as lower-case words: "passenger id" for PassengerId and for passenger_id."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_.#\s]+", " ", name).strip().lower()
