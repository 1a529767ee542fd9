"""Parsing the entries of a page's `check` table into conditions on the lesson variables."""

import operator
from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from perceptron.errors import InputError
from perceptron.number_format import format_compact, parse_number
from perceptron.text_format import quote_text
from tui.lessons.host import LessonHost
from tui.lessons.variables import (
    BOOLEAN_VARIABLES,
    COUNT_VARIABLES,
    FRACTION_VARIABLES,
    PROOF_VARIABLES,
    TEXT_VARIABLES,
    VECTOR_VARIABLES,
    get_numeric_value,
    matches_displayed_value,
)
from tui.state.render_state import RenderState

Condition = Callable[[LessonHost, RenderState], bool]
# Two-character symbols come first, so that ">=" isn't read as ">".
OPERATORS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, ">": operator.gt, "<": operator.lt}


class _NumericComparison(NamedTuple):
    """A comparison with a constant, such as ">= 4"."""

    operator: Callable[[Any, Any], bool]
    operand: Fraction

    def is_satisfied_by(self, value: float | Fraction) -> bool:
        return self.operator(value, self.operand)


def parse_condition(name: str, expected: str) -> Condition:
    """Return the condition that variable `name` matches `expected`, such as "0", ">= 4", "on" or "!= given".

    Raise InputError if `expected` is malformed, or outside the variable's range.
    """
    if name in TEXT_VARIABLES:
        return _parse_text_condition(name, expected)
    if name in BOOLEAN_VARIABLES:
        if expected not in ("on", "off"):
            raise InputError(f"expected true or false, got {quote_text(expected)}")
        return lambda host, state: BOOLEAN_VARIABLES[name](host, state) is (expected == "on")
    comparison = _parse_comparison(expected)
    _check_satisfiable(name, expected, comparison)

    def is_satisfied(host: LessonHost, state: RenderState) -> bool:
        value = get_numeric_value(name, host, state)
        if value is None:
            return False
        if comparison.operator is operator.eq:
            return matches_displayed_value(value, comparison.operand)
        return comparison.is_satisfied_by(value)

    return is_satisfied


def _parse_text_condition(name: str, expected: str) -> Condition:
    """Return the condition that the text variable `name` equals `expected`, or differs after "!="."""
    get_value = TEXT_VARIABLES[name]
    compare = operator.ne if expected.startswith("!=") else operator.eq
    operand = expected.removeprefix("!=").strip()
    if name == "view" and compare is operator.eq:  # a wide screen shows several views at once
        return lambda host, state: expected == state.view_state.view or expected in host.visible_panes
    if name in VECTOR_VARIABLES:  # compared to the digits shown on screen
        weights = [parse_number(part) for part in operand.replace("≈", "").split(",")]
        weights_text = ", ".join(map(format_compact, weights)).replace("≈", "")
        return lambda host, state: compare(str(get_value(host, state)).replace("≈", ""), weights_text)
    return lambda host, state: compare(get_value(host, state), operand)


def _parse_comparison(expected: str) -> _NumericComparison:
    """Parse `expected`: a number, with an optional operator before it. The default is equality."""
    symbol = next((symbol for symbol in OPERATORS if expected.startswith(symbol)), "")
    return _NumericComparison(OPERATORS.get(symbol, operator.eq), parse_number(expected.removeprefix(symbol)))


def is_satisfiable_in_range(expected: str, minimum: int, maximum: int) -> bool:
    """Return whether any integer from `minimum` to `maximum` satisfies the comparison `expected`."""
    comparison = _parse_comparison(expected)
    nearest = min(maximum, max(minimum, int(comparison.operand)))
    return any(comparison.is_satisfied_by(value) for value in (minimum, maximum, nearest))


def _check_satisfiable(name: str, expected: str, comparison: _NumericComparison) -> None:
    """Raise InputError if no possible value of variable `name` satisfies `comparison`, written `expected`."""
    operand = comparison.operand
    if name in COUNT_VARIABLES or name == "bound":
        domain, maximum, is_in_domain = (
            "a non-negative integer",
            inf,
            operand.denominator == 1 and operand > 0,
        )
    elif name in FRACTION_VARIABLES:
        domain, maximum, is_in_domain = "a fraction from 0 to 1", 1, 0 < operand < 1
    elif name in PROOF_VARIABLES or name in ("loss", "rate"):
        domain, maximum, is_in_domain = "never negative", inf, operand > 0
    else:
        return
    # If any value satisfies a comparison, then an end of the range does, or the operand itself.
    if comparison.is_satisfied_by(0) or comparison.is_satisfied_by(maximum):
        return
    if not (is_in_domain and comparison.is_satisfied_by(operand)):
        raise InputError(f"{quote_text(expected)} can never pass: it is {domain}")
