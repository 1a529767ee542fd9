"""Parsers that convert one column's cells to floats: a number's value, a category's code, or NaN."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import nan

from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import (
    BOOLEAN_VALUES,
    MAX_EXACT_DIGITS,
    MISSING_MARKERS,
    NUMERIC_MISSING_MARKERS,
    UNCOMPUTED_FORMULA,
    NumberNotation,
    exceeds_exact_digits,
    is_boolean_pair,
    is_number,
    normalize_category,
    normalize_text,
    normalize_unit,
    split_unit,
)
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.declared_types import DeclaredType
from perceptron.io.tables.id_columns import TYPE_SAMPLE_CELL_COUNT, is_numeric_column
from perceptron.io.tables.limits import MAX_FEATURES
from perceptron.messages import mention_option
from perceptron.number_format import parse_decimal
from perceptron.text_format import format_list, mask_unprintable, quote_text

_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789E+", b"000000000e-")
_NON_DIGITS_TO_COMMAS = bytes(byte if byte in b"0123456789" else ord(",") for byte in range(256))
_LONG_NUMBER_PATTERN = re.compile(rb",0*+[1-9]\d{%d}0*+[1-9]" % (MAX_EXACT_DIGITS - 1))
_LARGE_EXPONENT_PATTERN = re.compile(rb"e(?<=[\d.]e)[-+]?(?:\d{3}|[4-9]\d)")
_UNCOMPUTED_FORMULA_MESSAGE = (
    "a formula has no stored value; open the workbook in a spreadsheet program, and save it again"
)
_UNIT_SAMPLE_CELL_COUNT = 15
_PLAIN_NOTATION = NumberNotation()


class CategoricalParser(dict[str, float]):
    """A mapping from a cell to the index of its category in `categories`, or to NaN if it is missing.

    An unseen cell adds a category. By default, cells with the same `normalize_category` key are one category.
    """

    def __init__(
        self,
        name: str,
        *,
        is_label: bool = False,
        match_exactly: bool = False,
        declared_type: DeclaredType | None = None,
        trained_categories: Iterable[str] = (),
    ) -> None:
        """Create the parser of the column `name`.

        Args:
            name: The column's name, for error messages.
            is_label: Whether the column is the label.
            match_exactly: Keep cells apart that differ only in letter case or number format.
            declared_type: If nominal or string, cells match exactly and only an empty cell is missing.
            trained_categories: A trained model's categories, which come first in `categories`.
        """
        super().__init__()
        self.name = name
        self._is_label = is_label
        self.is_declared = declared_type is not None and declared_type.kind in ("nominal", "string")
        is_numeric = declared_type is not None and declared_type.kind == "numeric"  # then 2.0 equals 2
        self.match_exactly = self.is_declared or (match_exactly and not is_numeric)
        self._declared_categories = set(
            map(normalize_text, declared_type.categories if declared_type else ())
        )
        self.categories = list(dict.fromkeys(trained_categories))
        self._trained_codes = {category: code for code, category in enumerate(self.categories)}
        self._trained_codes_by_key: dict[str, list[int]] = defaultdict(list)
        for category, code in self._trained_codes.items():
            self._trained_codes_by_key[normalize_category(category)].append(code)
        self._new_codes: dict[str, int] = {}

    @property
    def treats_markers_as_missing(self) -> bool:
        """Whether every one of `MISSING_MARKERS`, such as NA, is a missing value and not a category."""
        return not self.is_declared and MISSING_MARKERS.isdisjoint(self._trained_codes_by_key)

    def __missing__(self, cell: str) -> float:
        if cell == UNCOMPUTED_FORMULA:
            raise InputError(f"column {quote_text(self.name)}: {_UNCOMPUTED_FORMULA_MESSAGE}")
        self[cell] = self._encode_cell(normalize_text(cell))
        return self[cell]

    def parse_cells(self, cells: Sequence[str], line_numbers: Sequence[int]) -> list[float]:
        """Return the category code of each of `cells`. `line_numbers` locates an undeclared value."""
        if self._declared_categories:
            self._check_declared_values(cells, line_numbers)
        return list(map(self.__getitem__, cells))

    def list_spellings(self, category: str) -> list[str]:
        """Return the distinct spellings that have been parsed as `category`."""
        code = self.categories.index(category)
        return list(dict.fromkeys(normalize_text(cell) for cell in self if self[cell] == code))

    def _encode_cell(self, text: str) -> float:
        """Return the code of the normalized cell `text`, adding a category if it is new."""
        if not text:
            return nan
        if self._declared_categories and text not in self._declared_categories:
            # np.loadtxt gives up on the chunk, and `parse_cells` then reports the line.
            raise InputError(f"{quote_text(text)} is not a declared value")
        if text in self._trained_codes:
            return self._trained_codes[text]
        key = normalize_category(text)
        if key in MISSING_MARKERS and not self.is_declared:
            return nan
        # The first release saved categories with a ? in place of each zero-width joiner.
        for trained_key in (key, mask_unprintable(key)):
            if len(codes := self._trained_codes_by_key.get(trained_key, [])) == 1:
                return codes[0]
        lookup_key = text if self.match_exactly else key
        if lookup_key not in self._new_codes:
            self._check_category_count()
            self._new_codes[lookup_key] = len(self.categories)
            # A label of +1 keeps its spelling, but 1.000000000000000000e+00 becomes 1.
            keep_spelling = self.match_exactly or not is_number(key) or (self._is_label and len(text) < 6)
            self.categories.append(text if keep_spelling else key)
        return self._new_codes[lookup_key]

    def _check_declared_values(self, cells: Sequence[str], line_numbers: Sequence[int]) -> None:
        """Raise InputError for the first of `cells` that is not a declared category, with its line number."""
        for cell in dict.fromkeys(cells):
            if (text := normalize_text(cell)) and text not in self._declared_categories:
                raise InputError(
                    f"line {line_numbers[cells.index(cell)]}, column {quote_text(self.name)}: "
                    f"{quote_text(text)} is not among the declared values, "
                    f"{format_list(sorted(self._declared_categories))}"
                )

    def _check_category_count(self) -> None:
        """Raise InputError if the column has too many categories."""
        if len(self._new_codes) > MAX_FEATURES:
            option = "label" if self._is_label else "ignore"
            advice = "choose another column with " if self._is_label else "exclude it with "
            raise InputError(
                f"column {quote_text(self.name)} is over the limit of {MAX_FEATURES:,} values; {advice}"
                + mention_option(option),
                option,
            )


@dataclass
class NumericParser:
    """The parser of a numeric column, whose cells all have the same `unit` or all have none."""

    name: str
    notation: NumberNotation
    unit: str = ""
    is_inference: bool = (
        False  # a trained model says that it is numeric, so yes, no and bare numbers are valid
    )
    row_noun: str = "line"
    allow_mixed_booleans: bool = False  # accept yes and no values from more than one pair
    has_long_numbers: bool = False  # whether a cell had more than MAX_EXACT_DIGITS significant digits
    has_bare_percentages: bool = False  # whether a number with no % sign was read as a percentage
    error_messages: list[str] | None = None  # if set, an invalid cell is recorded here and parsed as NaN
    invalid_line_numbers: list[int] = field(default_factory=list)
    _boolean_keys: set[str] = field(default_factory=set)

    @classmethod
    def from_layout(
        cls, layout: ColumnLayout, index: int, unit: str, *, is_inference: bool = False
    ) -> NumericParser:
        """Return a parser for column `index` of `layout`, in the table's number notation."""
        declared_type = layout.get_declared_type(index)
        if declared_type and declared_type.kind == "numeric":
            notation = _PLAIN_NOTATION
        else:
            notation = layout.unit_notation if unit else layout.notation
        if unit in ("$", "£", "¥", "₹") and not notation.comma_role:
            notation = replace(notation, comma_role="thousands")
        return cls(layout.column_names[index], notation, unit, is_inference, layout.row_noun)

    def parse_cells(self, cells: Sequence[str], line_numbers: Sequence[int]) -> list[float]:
        """Return the value of each of `cells`. `line_numbers` locates an invalid cell in the error."""
        if (values := self._parse_with_float(cells)) is not None:
            return values
        values_by_cell: dict[str, float] = {}
        invalid_cells: set[str] = set()
        for cell, line_number in zip(cells, line_numbers, strict=True):
            if cell not in values_by_cell:
                try:
                    values_by_cell[cell] = self._parse_cell(cell.strip())
                except InputError as error:
                    message = f"{self.row_noun} {line_number}, column {quote_text(self.name)}: {error}"
                    if self.error_messages is None:
                        raise InputError(message, "" if cell == UNCOMPUTED_FORMULA else "words") from None
                    self.error_messages.append(message)
                    values_by_cell[cell] = nan
                    invalid_cells.add(cell)
            if cell in invalid_cells:
                self.invalid_line_numbers.append(line_number)
        return list(map(values_by_cell.__getitem__, cells))

    def normalize_number(self, cell: str) -> str:
        """Return the number in `cell` in the syntax of `float`. Raises InputError if its unit is wrong."""
        number, unit = split_unit(cell)
        if unit and not self.unit:
            raise InputError(f"{quote_text(cell)} has a unit, and the column's other numbers have none")
        lacks_unit = bool(self.unit) and not unit and is_number(cell) and cell != "0"
        has_other_unit = bool(unit) and normalize_unit(unit) != normalize_unit(self.unit)
        if has_other_unit or (lacks_unit and not self.is_inference):
            raise InputError(f"{quote_text(cell)} is not in {quote_text(self.unit)}, the column's unit")
        number = self.notation.normalize_number(number)
        if lacks_unit and normalize_unit(self.unit) == "%":
            if 0 < abs(float(number)) <= 1:
                raise InputError(
                    f"{quote_text(cell)} could be a fraction or a percentage, and the model was trained on "
                    "percentages; write it with a % sign"
                )
            self.has_bare_percentages = True
        return number

    def _parse_with_float(self, cells: Sequence[str]) -> list[float] | None:
        """Return the values of `cells` if `float` alone parses all of them correctly; otherwise None."""
        text = self._join_without_unit(cells) if self.unit else "\t".join(cells)
        normalized_text = normalize_decimal_marks(text, self.notation)
        # `float` would accept inf and nan, and underscores between digits.
        if normalized_text is None or any(character in text for character in "nN_"):
            return None
        if is_float_safe(normalized_text, self.has_long_numbers):
            with suppress(ValueError):
                values = list(map(float, normalized_text.split("\t")))
                return values if len(values) == len(cells) else None
        return None

    def _join_without_unit(self, cells: Sequence[str]) -> str:
        """Return the numbers in `cells` joined by tabs, or "" unless all spell the column's unit alike."""
        number, unit = split_unit(cells[0].strip())
        if not number or number not in cells[0] or normalize_unit(unit) != normalize_unit(self.unit):
            return ""
        prefix, _, suffix = cells[0].partition(number)
        boundary = f"{suffix}\t{prefix}"
        text = f"{suffix}\t" + "\t".join(cells) + f"\t{prefix}"
        return text.replace(boundary, "\t")[1:-1] if text.count(boundary) == len(cells) + 1 else ""

    def _parse_cell(self, cell: str) -> float:
        """Return the value of the stripped `cell`, or NaN if it is missing."""
        is_short_decimal = len(cell) <= MAX_EXACT_DIGITS and cell.replace(".", "", 1).isdecimal()
        if is_short_decimal and not self.unit and self.notation.point_role == "decimal":
            return float(cell)
        if cell.lower() in NUMERIC_MISSING_MARKERS:
            return nan
        if cell == UNCOMPUTED_FORMULA:
            raise InputError(_UNCOMPUTED_FORMULA_MESSAGE)
        if self.is_inference and not is_number(cell) and normalize_category(cell) in BOOLEAN_VALUES:
            return self._parse_boolean(cell)
        number = self.normalize_number(cell)
        if len(number) > MAX_EXACT_DIGITS and exceeds_exact_digits(number):
            self.has_long_numbers = True
        return float(parse_decimal(number))

    def _parse_boolean(self, cell: str) -> float:
        """Return 1 or 0 for `cell`. Raises InputError if the column's earlier cells use another pair."""
        key = normalize_category(cell)
        if not (self.allow_mixed_booleans or is_boolean_pair(self._boolean_keys | {key})):
            earlier_values = format_list(sorted(map(quote_text, self._boolean_keys)))
            raise InputError(f"{quote_text(cell)} is not from the same yes/no pair as {earlier_values}")
        self._boolean_keys.add(key)
        return BOOLEAN_VALUES[key]


# By column index. None stands for a parser that `infer_parser` has yet to choose.
ColumnParsers = dict[int, NumericParser | CategoricalParser | None]


def create_feature_parser(
    layout: ColumnLayout, index: int, *, force_categorical: bool
) -> NumericParser | CategoricalParser | None:
    """Return the parser that `force_categorical` or the declared type sets for column `index`, if any."""
    name, declared_type = layout.column_names[index], layout.get_declared_type(index)
    if force_categorical:
        return CategoricalParser(name, match_exactly=True, declared_type=declared_type)
    if declared_type is None:
        return None
    if declared_type.kind == "date":
        raise InputError(f"column {quote_text(name)} holds dates, which are not numbers", "words")
    if declared_type.kind == "numeric" or set(declared_type.categories) == {"-1", "1"}:
        return NumericParser.from_layout(layout, index, unit="")
    return CategoricalParser(name, declared_type=declared_type)


def infer_parser(
    layout: ColumnLayout, index: int, cells: Sequence[str]
) -> NumericParser | CategoricalParser | None:
    """Return the parser that suits `cells` from column `index`, or None if they are all missing."""
    keys = {cell.strip().lower() for cell in set(cells)}
    if keys <= NUMERIC_MISSING_MARKERS - {"none"}:
        return None
    keys -= NUMERIC_MISSING_MARKERS
    sample = [cell.strip() for cell in cells if cell.strip().lower() in keys][:TYPE_SAMPLE_CELL_COUNT]
    has_boolean_text = keys <= BOOLEAN_VALUES.keys() and not keys <= {"0", "1"}
    if not keys or has_boolean_text or not is_numeric_column(sample):
        return CategoricalParser(layout.column_names[index])
    return NumericParser.from_layout(layout, index, infer_unit(sample))


def infer_unit(cells: Sequence[str]) -> str:
    """Return the most common unit among the first of `cells`, or "". A 0 needs no unit, so it is skipped."""
    sample = [cell for cell in cells if cell != "0"][:_UNIT_SAMPLE_CELL_COUNT]
    return Counter(split_unit(cell)[1] for cell in sample).most_common(1)[0][0] if sample else ""


def is_float_safe(text: str, allow_long_numbers: bool) -> bool:
    """Return whether the numbers in `text` can be parsed by `float` with no check of each cell.

    They can't if one may be out of range or, unless `allow_long_numbers`, exceeds `MAX_EXACT_DIGITS`.
    """
    data = text.encode(errors="replace")
    digit_pattern = data.translate(_DIGITS_TO_ZEROS, b".")
    if b"0" * (MAX_EXACT_DIGITS + 1) in digit_pattern:
        if b"0" * 60 in digit_pattern:
            return False
        if not allow_long_numbers and _LONG_NUMBER_PATTERN.search(
            b"," + data.translate(_NON_DIGITS_TO_COMMAS, b".")
        ):
            return False
    return b"e" not in digit_pattern or not _LARGE_EXPONENT_PATTERN.search(data.lower())


def normalize_decimal_marks(text: str, notation: NumberNotation) -> str | None:
    """Return `text` with points for decimal commas, or None if `notation` requires a check of each cell."""
    if "." in text:
        return text if notation.point_role == "decimal" else None
    return text.replace(",", ".") if notation.comma_role == "decimal" else text
