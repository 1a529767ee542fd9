"""Parsing and grading the answer to a lesson's question: one number, or a vector."""

import re
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.number_format import Number, parse_number, to_fraction
from perceptron.text_format import format_count, quote_text
from tui.formatting.outcome import format_percent
from tui.lessons.host import LessonHost
from tui.lessons.variables import (
    FRACTION_VARIABLES,
    VECTOR_VARIABLES,
    get_numeric_value,
    matches_displayed_value,
)
from tui.state.render_state import RenderState


class NumericAnswer(NamedTuple):
    """The correct answer to a numeric question."""

    expected: Fraction | str  # a number, or the name of a lesson variable
    tolerance: Fraction

    @property
    def is_fraction(self) -> bool:
        """Whether the answer is a variable between 0 and 1, which may be typed as a percentage."""
        return self.expected in FRACTION_VARIABLES

    @property
    def input_hint(self) -> str:
        """The help text for the answer's input field."""
        return "a share, such as 0.25 or 25%" if self.is_fraction else "a number, such as -0.5 or 1/3"

    def get_expected_value(self, host: LessonHost, state: RenderState) -> Number | None:
        """Return the correct value in `state`, or None if its variable has no value."""
        return (
            get_numeric_value(self.expected, host, state) if isinstance(self.expected, str) else self.expected
        )

    def grade_input(self, text: str, host: LessonHost, state: RenderState) -> bool:
        """Return whether `text` is the answer in `state`. Raise InputError if it can't be graded."""
        submitted = self.parse_input(text)
        return self.is_correct(_require_finite(self.get_expected_value(host, state)), submitted)

    def parse_input(self, text: str) -> Fraction:
        """Return `text`, a decimal, a ratio or a percentage, as a number in the units of the answer."""
        numerator, slash, denominator = text.removesuffix("%").strip().partition("/")
        divisor = parse_number(denominator) if slash else 1
        if not divisor:
            raise InputError(f"{quote_text(text)} divides by zero")
        number = parse_number(numerator) / divisor
        has_percent_sign = text.endswith("%")
        if not isinstance(self.expected, str):
            # An expected value of 0.25 is a fraction, but one of 25 is already a percentage.
            return number / 100 if has_percent_sign and abs(self.expected) <= 1 else number
        if self.is_fraction:
            return number / 100 if has_percent_sign or number > 1 else number
        if has_percent_sign:
            raise InputError("this answer is not a percentage")
        return number

    def is_correct(self, expected_value: Number, submitted: Fraction) -> bool:
        """Return whether `submitted` is within tolerance of `expected_value`, or equals it as shown."""
        if self.is_fraction:
            displayed_percentage = self.parse_input(format_percent(float(expected_value)))
            if float(submitted) == expected_value or submitted == displayed_percentage:
                return True
        is_within_tolerance = abs(submitted - to_fraction(expected_value)) <= self.tolerance
        return is_within_tolerance or matches_displayed_value(expected_value, submitted)


class VectorAnswer(NamedTuple):
    """The correct answer to a question that asks for several numbers in order."""

    expected: tuple[Fraction, ...] | str  # the components, or the name of a lesson variable
    tolerance: Fraction  # of each component

    @property
    def input_hint(self) -> str:
        """The help text for the answer's input field."""
        return "numbers in order, such as 7, -1/3"

    def grade_input(self, text: str, host: LessonHost, state: RenderState) -> bool:
        """Return whether `text` is the answer in `state`. Raise InputError if it can't be graded."""
        expected = VECTOR_VARIABLES[self.expected](state) if isinstance(self.expected, str) else self.expected
        parts = split_vector(text)
        if len(parts) != len(expected):
            raise InputError(f"expected {format_count(len(expected), 'number')}, got {len(parts)}")
        answers = [NumericAnswer(to_fraction(_require_finite(value)), self.tolerance) for value in expected]
        # A list, so that a malformed component is reported even after an incorrect one.
        results = [answer.grade_input(part, host, state) for answer, part in zip(answers, parts, strict=True)]
        return all(results)


Answer = NumericAnswer | VectorAnswer


def split_vector(text: str) -> list[str]:
    """Return the components of `text`, without any brackets around them.

    Commas or spaces separate them. If `text` has a semicolon, only that does, which allows decimal commas.
    """
    parts = re.split(";" if ";" in text else r"[,\s]+", text.strip("()[] "))
    return [part.strip() for part in parts if part.strip()]


def _require_finite(value: Number | None) -> Number:
    """Return `value`, or raise InputError if it is None, infinite or NaN."""
    if value is None or not isfinite(value):
        raise InputError("the answer is undefined for the current run: press esc, then R to restore it")
    return value
