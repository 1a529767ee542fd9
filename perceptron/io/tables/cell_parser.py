"""Parsing and classification of one cell's text: numbers, units, booleans and categories."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from perceptron.errors import InputError
from perceptron.number_format import parse_decimal
from perceptron.text_format import quote_text, sanitize_text

MISSING_MARKERS = frozenset({"", "na", "n/a", "nan", "null", "?", "#n/a", "<na>"})
# The additional markers can be real categories, so they apply only to numeric columns.
NUMERIC_MISSING_MARKERS = MISSING_MARKERS | {"none", "-", "--", "–", "—", ".", "missing"}
# (true, false). Spreadsheets save TRUE and FALSE in their user's language.
BOOLEAN_PAIRS = (
    ("1", "0"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("ja", "nein"),
    ("ja", "nee"),
    ("wahr", "falsch"),
    ("oui", "non"),
    ("vrai", "faux"),
    ("sí", "no"),
    ("si", "no"),
    ("sim", "não"),
    ("verdadero", "falso"),
    ("verdadeiro", "falso"),
    ("vero", "falso"),
    ("да", "нет"),
    ("истина", "ложь"),
    ("是", "否"),
)
BOOLEAN_VALUES = {true: 1 for true, _ in BOOLEAN_PAIRS} | {false: 0 for _, false in BOOLEAN_PAIRS}
MAX_EXACT_DIGITS = 12  # a table with more significant digits in any cell is trained in floating point
UNCOMPUTED_FORMULA = "(formula with no value)"  # the workbook reader's placeholder for such a cell

_UNGROUPED_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_GROUPED_NUMBER = (
    r"[1-9]\d{0,2}(?P<thousands>[.,'\u00a0\u202f])\d{3}(?:(?P=thousands)\d{3})*"
    r"(?:(?!(?P=thousands))[.,]\d+)?"
)
NUMBER_PATTERN = re.compile(rf"[-+−]?(?:{_UNGROUPED_NUMBER}|{_GROUPED_NUMBER})")
# In 1,234 and 1.234, the mark may be a decimal separator or a thousands separator.
AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
_CURRENCY_SYMBOLS = "$¢£¥֏؋৳฿៛\u20a0-\u20c0＄￡￥"
_NUMBER_WITH_UNIT_PATTERN = re.compile(
    r"(?P<sign>[-+−]?)"
    rf"(?P<prefix>[A-Z]{{0,2}}[{_CURRENCY_SYMBOLS}]|%|Rs\.?|USD|EUR|GBP|INR|CHF|RM|Rp\.?|kr\.?)?\s?"
    r"(?P<number>[-+−]?[.,]?\d(?:[.,'\s]?\d)*+(?:[eE][-+]?\d+)?+)\s?"
    rf"(?P<suffix>(?!(?:st|nd|rd|th)\b|[eE]$)(?:[%‰°℃℉\"″{_CURRENCY_SYMBOLS}]|[^\W\d_])"
    rf"(?:[°/·{_CURRENCY_SYMBOLS}]|[^\W\d_]){{0,15}}(?: [^\W\d_]{{1,12}}){{0,2}}(?:(?<=m)[23]|\.)?)?"
)
# Amounts, ratios, dates and times, which are neither plain numbers nor categories.
_QUANTITY_PATTERN = re.compile(
    r"[-+]?[$€£¥(\[]? ?[-+]?\d[\d.,]*(?: ?(?:[-%$€£)\]]|/\d+|(?!st|nd|rd|th)[a-zµμ°]{1,4}))?"
    r"|\d+[-/.]\d+[-/.]\d+.*|\d+:\d\d.*|\d{1,3}(?: \d{3})+(?:[.,]\d+)?"
)


def normalize_text(cell: str) -> str:
    """Return `cell` in Unicode NFC, with whitespace collapsed and control characters replaced."""
    text = unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\0", "")
    return sanitize_text(" ".join(text.split()))


@lru_cache(maxsize=256)
def normalize_category(cell: str) -> str:
    """Return a key for `cell` that is equal for spellings of one value: Yes and YES, or 1, +1 and 1.0."""
    key = normalize_text(unicodedata.normalize("NFKC", cell)).casefold().replace(",", ".")
    if len(key) < 30 and is_number(key):
        try:
            return f"{parse_decimal(key).normalize():f}"
        except InputError:
            return key
    return key.rstrip(".") or key


def is_boolean_pair(values: Iterable[str], pairs: Iterable[tuple[str, str]] = BOOLEAN_PAIRS) -> bool:
    """Return whether the distinct `values` are one or both members of a single pair in `pairs`.

    Y and N are such a pair. Y and T are not, though each means true in its own pair.
    """
    keys = [normalize_category(value) for value in values]
    distinct_keys = set(keys)
    return len(keys) == len(distinct_keys) and any(distinct_keys.issubset(pair) for pair in pairs)


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number with no unit, in any supported notation."""
    return NUMBER_PATTERN.fullmatch(cell.strip()) is not None


def is_quantity(cell: str) -> bool:
    """Return whether `cell` is a number, a number with a unit, a ratio, a date or a time."""
    cell = cell.strip()
    return is_number(cell) or bool(_QUANTITY_PATTERN.fullmatch(cell.lower()) or split_unit(cell)[1])


def split_unit(cell: str) -> tuple[str, str]:
    """Return the number and the unit of a `cell` such as 12 kg, -$5 or 90%; otherwise `(cell, "")`."""
    match = _NUMBER_WITH_UNIT_PATTERN.fullmatch(cell)
    if not match or not (match["prefix"] or match["suffix"]):
        return cell, ""
    unit = normalize_text(f"{match['prefix'] or ''} {match['suffix'] or ''}")
    return match["sign"] + match["number"], unit


def normalize_unit(unit: str) -> str:
    """Return a key for `unit` that is equal for inch and Inches, but differs for mW and MW."""
    unit = unicodedata.normalize("NFKC", unit).rstrip(".")
    if len(unit) > 2:
        return re.sub(r"(?<=\w\w)e?s?$", "", unit.casefold(), count=1)
    return unit if re.fullmatch("[mM][^mMlL]", unit) else unit.casefold()


def is_likely_typo(first: str, second: str) -> bool:
    """Return whether `first` and `second` are similar enough for one to be a misspelling of the other."""
    from difflib import SequenceMatcher

    return SequenceMatcher(None, first[:40], second[:40]).ratio() > 0.65


def exceeds_exact_digits(number: str) -> bool:
    """Return whether the decimal `number` has more than `MAX_EXACT_DIGITS` significant digits."""
    return len(re.sub(r"[eE].*|\D", "", number).strip("0")) > MAX_EXACT_DIGITS


@dataclass(frozen=True)
class NumberNotation:
    """The roles of the marks in 1,234 and in 1.234: "decimal", "thousands", or "" if unknown."""

    comma_role: str = ""
    point_role: str = "decimal"

    @classmethod
    def infer_from_columns(cls, columns: Sequence[Sequence[str]], delimiter: str) -> NumberNotation:
        """Return the notation shown by the unambiguous numbers in `columns`, or implied by `delimiter`."""
        decimal_marks: set[str] = set()
        thousands_marks: set[str] = set()
        for cell in {cell.strip() for column in columns for cell in column}:
            match = None if cell.isdecimal() else NUMBER_PATTERN.fullmatch(cell)
            if match and not AMBIGUOUS_NUMBER_PATTERN.fullmatch(cell):
                thousands_marks.add(match["thousands"])
                decimal_marks.update(mark for mark in ".," if mark in cell and mark != match["thousands"])
        if delimiter == "," and "," not in decimal_marks:
            thousands_marks.discard(".")  # here 12.345.678 is an identifier, and no evidence about 1.234
        has_decimal_commas = "," in decimal_marks or "." in thousands_marks
        has_decimal_points = "." in decimal_marks or "," in thousands_marks
        if has_decimal_commas and has_decimal_points:
            return cls(comma_role="", point_role="" if "." in thousands_marks else "decimal")
        if has_decimal_commas:
            return cls(comma_role="decimal", point_role="thousands" if "." in thousands_marks else "")
        if has_decimal_points:
            return cls(comma_role="thousands")
        if delimiter != ";":
            return cls()
        # Locales that use a decimal comma delimit with semicolons.
        is_point_ambiguous = any(map(_may_use_thousands_points, columns))
        return cls(comma_role="decimal", point_role="" if is_point_ambiguous else "decimal")

    def normalize_number(self, cell: str) -> str:
        """Return `cell` in the syntax of `float`. Raises InputError if it is no number, or is ambiguous."""
        number = unicodedata.normalize("NFKC", cell).replace(" ", "\u00a0")
        match = NUMBER_PATTERN.fullmatch(number)
        if match is None or (self.point_role == "decimal" and number.count(".") > 1 and "," not in number):
            hint = "; save it as a plain decimal" if is_quantity(cell) else ""
            raise InputError(f"{quote_text(cell)} is not a number{hint}")
        thousands_mark = match["thousands"]
        if ambiguous_match := AMBIGUOUS_NUMBER_PATTERN.fullmatch(number):
            mark = ambiguous_match[1]
            role = self.comma_role if mark == "," else self.point_role
            if not role:
                raise InputError(
                    f"{quote_text(number)} could have a decimal or a thousands separator; "
                    "save the file without thousands separators"
                )
            thousands_mark = mark if role == "thousands" else None
        if thousands_mark:
            number = number.replace(thousands_mark, "")
        return number.replace(",", ".").replace("−", "-")


def _may_use_thousands_points(column: Sequence[str]) -> bool:
    """Return whether `column` has cells like both 950 and 1.200, which no decimal format writes."""
    cells = [cell.strip() for cell in column]
    return any(map(str.isdigit, cells)) and any(
        AMBIGUOUS_NUMBER_PATTERN.fullmatch(cell) and "." in cell and cell.endswith("0") for cell in cells
    )
