"""The equation of a two-class decision boundary."""

import re
from collections.abc import Iterator, Sequence
from decimal import Context
from fractions import Fraction
from math import inf

from perceptron.geometry.decision_surface import is_linear_model
from perceptron.models.model import Model
from perceptron.number_format import Number, find_max_abs, format_compact
from perceptron.text_width import measure_text
from perceptron.training.problem import TrainingProblem

MAX_EQUATION_INPUTS = 12
OPERATOR_PATTERN = re.compile(r" ([-+](?= \d)|[=≈]) ")
NUMBER_WIDTH = 8
ROUNDED_DIGIT_COUNTS = (3, 2)  # the significant digits of the shorter forms


def format_equation(problem: TrainingProblem, model: Model, width: int) -> str:
    """Return the boundary of `model` as "0.1×x1 - 0.2×x2 + 0.3 = 0", in the fullest form that fits `width`.

    Return "" if none fits, or if the boundary is not that of one weighted sum of the inputs.
    """
    if not is_linear_model(model) or len(problem.class_names) != 2:
        return ""
    if problem.inputs.column_count > MAX_EQUATION_INPUTS:
        return ""
    parameters = [(*unit.weights, unit.bias) for unit in model.units]
    coefficients: Sequence[Number] = parameters[0]
    if len(parameters) == 2:
        coefficients = [second - first for first, second in zip(*parameters, strict=True)]
    if not any(coefficients[:-1]) or not all(-inf < value < inf for value in coefficients):
        return ""
    unspaced_equations = []
    for equation in _iterate_equations(problem, coefficients):
        if measure_text(equation) <= width:
            return equation
        unspaced_equations.append(OPERATOR_PATTERN.sub(r"\1", equation))
    return next((equation for equation in unspaced_equations if measure_text(equation) <= width), "")


def _iterate_equations(problem: TrainingProblem, coefficients: Sequence[Number]) -> Iterator[str]:
    """Yield forms of the equation with `coefficients`, the bias last, from the fullest to the shortest."""
    template = "z({})" if problem.transform.means else "{}"
    suffix_lists = [["×" + template.format(name) for name in problem.input_names]]
    if len(problem.dataset.feature_names) == len(problem.input_names) <= 2:
        # Long names give way to those of the axes.
        suffix_lists.append([template.format(axis) for axis in "xy"[: len(problem.input_names)]])
    threshold = format_compact(float(problem.decision_rule.score_threshold), NUMBER_WIDTH)
    full_numbers = [format_compact(find_max_abs(value), NUMBER_WIDTH) for value in coefficients]
    for suffixes in suffix_lists:
        for digit_count in (None, *ROUNDED_DIGIT_COUNTS):
            numbers = (
                [_round_magnitude(value, digit_count) for value in coefficients]
                if digit_count
                else full_numbers
            )
            is_rounded = numbers != full_numbers or any("≈" in number for number in numbers)
            terms = [
                f"{'-' if value < 0 else '+'} {number.lstrip('≈')}{suffix}"
                for value, number, suffix in zip(coefficients, numbers, [*suffixes, ""], strict=True)
                if value or suffix
            ]
            sign, _, expression = " ".join(terms).partition(" ")
            yield f"{sign.strip('+')}{expression} {'≈' if is_rounded else '='} {threshold}"


def _round_magnitude(value: Number, digit_count: int) -> str:
    """Return the absolute `value`, rounded to `digit_count` significant digits."""
    rounded = Context(digit_count).divide(*value.as_integer_ratio())
    return format_compact(abs(Fraction(rounded)), NUMBER_WIDTH)
