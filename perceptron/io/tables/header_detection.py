"""Classifying a table's first records as header, title or data, from the types of its columns."""

import re
from collections.abc import Sequence

from perceptron.io.tables.cell_parser import (
    BOOLEAN_VALUES,
    NUMERIC_MISSING_MARKERS,
    is_likely_typo,
    is_number,
    is_quantity,
    normalize_category,
    split_unit,
)

_TYPE_SAMPLE_ROWS = 40
_STARTS_WITH_NUMBER = re.compile(r"[-+$€£(\[]?\d")
# Above a column of numbers, these are more likely a mistyped 0 or 1, or a boolean, than a name.
_LABEL_LIKE_LETTERS = ("o", "l", "i", "n", "t", "f")


def is_repeated_header(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Return whether the nonempty `cells` repeat the names in `header`, and those are not all numbers."""
    names = [name for name in header if name]
    values = [cell for cell in cells if cell.strip()]
    if len(names) != len(values) or all(map(is_number, names)):
        return False
    pairs = zip(names, values, strict=True)
    return all(normalize_category(name) == normalize_category(value) for name, value in pairs)


def score_header(names: tuple[str, ...]) -> int:
    """Return a score for choosing among several header rows: higher for more distinct `names`.

    A row of group names has empty or repeated cells, and a row of units has them in brackets.
    """
    if not names:
        return 0
    return 1 + len({name for name in names if name and name[0] not in "(["})


class HeaderDetector:
    """Classifies records by comparing them with `rows`, the first records that have `column_count` cells.

    `expected_names` are a trained model's columns, which identify the header if it has them all.
    """

    def __init__(self, rows: list[list[str]], column_count: int, expected_names: Sequence[str]) -> None:
        self._rows = rows
        self._column_count = column_count
        self._expected_keys = set(map(normalize_category, expected_names))
        self._numeric_columns: list[int] = []
        self._text_columns: list[int] = []
        self._boolean_columns: list[int] = []  # a subset of the text columns
        sample = rows[len(rows) // 2 :][:_TYPE_SAMPLE_ROWS]  # the second half is below any header
        for column in range(column_count):
            values = [row[column] for row in sample if not _is_missing(row[column])]
            if values and 2 * sum(map(is_quantity, values)) >= len(values):
                self._numeric_columns.append(column)
            elif values:
                self._text_columns.append(column)
                if all(normalize_category(value) in BOOLEAN_VALUES for value in values):
                    self._boolean_columns.append(column)
        self._nonempty_columns = [*self._numeric_columns, *self._text_columns]

    def has_expected_names(self, cells: list[str]) -> bool:
        """Return whether there are expected names, and `cells` has them all."""
        return bool(self._expected_keys) and self._expected_keys <= set(map(normalize_category, cells))

    def is_complete_row(self, cells: list[str]) -> bool:
        """Return whether `cells` has a value of the right type in every nonempty column."""
        return (
            len(cells) == self._column_count
            and all(is_quantity(cells[column]) for column in self._numeric_columns)
            and all(cells[column].strip() for column in self._text_columns)
        )

    def is_title(self, cells: list[str]) -> bool:
        """Return whether `cells`, above the table, is a title. A doubtful record counts as data."""
        if len(cells) == self._column_count:
            is_full = all(cells[column].strip() for column in self._nonempty_columns)
            return not (is_full or any(map(is_number, cells)) or self._has_category_value(cells))
        first_word = " ".join(cells).split()[0]
        is_short_text_row = not self._numeric_columns and 2 * len(cells) > max(2, self._column_count)
        return not (is_number(first_word) or is_short_text_row)

    def is_header(self, cells: list[str], *, is_first: bool) -> bool:
        """Return whether `cells` is a header row. `is_first` says that no header was found above it."""
        if sum(bool(cell.strip()) for cell in cells) < 2 <= len(self._nonempty_columns):
            return False
        if is_first and (
            self.has_expected_names(cells) or self._is_range_index(cells) or self._has_label_name(cells)
        ):
            return True
        if self._has_category_value(cells):
            return False
        if self._numeric_columns:
            return self._has_numeric_column_names(cells, is_first=is_first)
        if self._boolean_columns:
            return is_first and any(normalize_category(cell) not in BOOLEAN_VALUES for cell in cells)
        return is_first and not self._expected_keys

    def _has_numeric_column_names(self, cells: list[str], *, is_first: bool) -> bool:
        """Return whether `cells` has text, and no number, above the numeric columns."""
        names = [cells[column] for column in self._numeric_columns if not _is_missing(cells[column])]
        # "No" can be the name of a column of row numbers, but below a header it is a value.
        if any(is_number(name) or (_is_boolean_word(name) and not is_first) for name in names):
            return False
        return any(not _STARTS_WITH_NUMBER.match(split_unit(name.strip())[0]) for name in names)

    def _get_other_values(self, cells: list[str], column: int) -> list[str]:
        """Return the normalized values of `column` in all rows but `cells` and its repeats."""
        rows = (row for row in self._rows if row is not cells and not is_repeated_header(row, cells))
        return [normalize_category(row[column]) for row in rows if not _is_missing(row[column])]

    def _has_category_value(self, cells: list[str]) -> bool:
        """Return whether any of `cells` in a text column is one of that column's values."""
        for column in self._text_columns:
            if column in self._boolean_columns:
                if _is_boolean_word(cells[column]):
                    return True
            elif normalize_category(cells[column]) in self._get_other_values(cells, column):
                return True
        return False

    def _has_label_name(self, cells: list[str]) -> bool:
        """Return whether the last of `cells` is a name rather than a label.

        That identifies a header whose other names are numbers, such as years or wavelengths.
        """
        if self._expected_keys or not self._numeric_columns:
            return False
        label_column = max(self._nonempty_columns)
        name = normalize_category(cells[label_column])
        if _is_missing(name) or _is_boolean_word(name) or not name[0].isalpha():
            return False
        labels = self._get_other_values(cells, label_column)
        classes = set(labels)
        if all(map(is_number, classes)):
            return bool(classes) and name not in _LABEL_LIKE_LETTERS
        if any(is_likely_typo(name, label) for label in classes) or {name, *classes} <= BOOLEAN_VALUES.keys():
            return False
        return len(classes) >= 2 and len(labels) >= 2 * len(classes)

    def _is_range_index(self, cells: list[str]) -> bool:
        """Return whether `cells` is 0, 1, 2, ..., as pandas writes for unnamed columns."""
        names = [cell.strip() for cell in cells]
        if not names[0]:  # the index column
            del names[0]
        if len(names) < 3 or len(self._rows) < 4 or names != [str(number) for number in range(len(names))]:
            return False
        return not any(row[-1].strip() == names[-1] for row in self._rows[1:])


def _is_boolean_word(cell: str) -> bool:
    """Return whether `cell` is a word such as yes or false. A single y or t is more likely a name."""
    key = normalize_category(cell)
    return len(key) > 1 and key in BOOLEAN_VALUES


def _is_missing(cell: str) -> bool:
    return cell.strip().lower() in NUMERIC_MISSING_MARKERS
