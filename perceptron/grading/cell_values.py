"""Parsing a cell as a student types it."""

import html
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from perceptron.grading.table_format import Role
from perceptron.io.tables.cell_parser import BOOLEAN_VALUES, normalize_category
from perceptron.number_format import Number
from perceptron.training.problem import TrainingProblem

TIE_LABEL = -1  # the prediction for a tie, under the rule that every tie is a mistake
MAX_CELL_LENGTH = 500
_DITTO_MARKS = {'"', "''", "〃", "”", "“", "″", "same", "unchanged", "ditto"}
_UNCHANGED_MARK = re.compile(r"['\\]?(?:[-−–—‐‑]{1,3}|=|\(?no (?:change|update)\)?\.?|n/?c|)")
_CHECK_MARKS = {"✓": 1, "✔": 1, "✗": 0, "✘": 0, "-": 0, "–": 0, "—": 0}
_ASCII_PUNCTUATION = str.maketrans("−–—‐‑⁄,", "-----/.")
_NUMBER = re.compile(
    r"\(?(?P<sign>[-+]?) ?(?:(?P<integer>\d+) (?=\d+/))?(?P<numerator>[\d.]+(?:e[-+]?\d{1,3})?)"
    r"(?: ?/ ?(?P<denominator>[\d.]+))?\)?"
    r"(?: ?[?!(✓].*| [^\W\d].*)?"  # a remark
)


def is_ditto(cell: str) -> bool:
    """Return whether `cell` means "the same as the cell above"."""
    return cell.lower() in _DITTO_MARKS


def is_unchanged_mark(cell: str) -> bool:
    """Return whether `cell`, in a weight column, means that the weight did not change."""
    return is_ditto(cell) or bool(_UNCHANGED_MARK.fullmatch(cell.lower()))


@lru_cache(maxsize=4096)
def parse_typed_number(cell: str) -> Fraction | None:
    """Return the value of a cell such as 0,5, +1, −1/2, 1½, `0.2 + 0.3 = 0.5` or `0.5 (I think)`.

    Returns None if `cell` has no such number, or one beyond the range of float64.
    """
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell[:MAX_CELL_LENGTH])
    text = unicodedata.normalize("NFKC", text).translate(_ASCII_PUNCTUATION)
    text = re.split("[=≈]", text.replace("\\", ""))[-1].strip("'*_`$~ ").lower()
    text = re.sub(r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2", text)  # accounting formats for a negative number
    if not (match := _NUMBER.fullmatch(text)):
        return None
    try:
        value = int(match["integer"] or 0) + Fraction(match["numerator"]) / Fraction(
            match["denominator"] or 1
        )
        float(value)
    except (ValueError, OverflowError, ZeroDivisionError):
        return None
    return -value if match["sign"] == "-" else value


def parse_cell(cell: str, role: Role, problem: TrainingProblem) -> Number | None:
    """Return the value of `cell` in a column with `role`, or None if it is blank or unreadable.

    A prediction is a class index or `TIE_LABEL`, and an update flag is 0 or 1.
    """
    if role is Role.UPDATE_FLAG:
        return BOOLEAN_VALUES.get(normalize_category(cell), _CHECK_MARKS.get(cell))
    if role is Role.PREDICTION:
        return _parse_prediction(cell, problem)
    number = parse_typed_number(cell)
    return number if number is None or problem.is_exact else float(number)


def _parse_prediction(cell: str, problem: TrainingProblem) -> int | None:
    labels = {normalize_category(name): label for label, name in enumerate(problem.class_names)}
    if not problem.learner.is_multiclass:
        if (number := parse_typed_number(cell)) in (-1, 0, 1):
            return int(number == 1)
        labels = {"tie": TIE_LABEL, "?": TIE_LABEL} | labels
    unescaped_markdown = html.unescape(re.sub(r"\\(.)", r"\1", cell))
    spellings = map(normalize_category, (cell, cell.removeprefix("'"), unescaped_markdown))
    return next((labels[spelling] for spelling in spellings if spelling in labels), None)
