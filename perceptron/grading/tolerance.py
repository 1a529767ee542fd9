"""How far a student's number may be from the expected one.

Exact arithmetic allows only a spreadsheet's rounding error. Float arithmetic allows rounding to the decimal
places that the sheet asks for, plus the effect of the rounding in the numbers that the cell was computed
from, which is read from how many places the student wrote.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import fabs

from perceptron.grading.cell_values import parse_typed_number
from perceptron.grading.step_calculation import StepCalculation
from perceptron.grading.submitted_table import SubmittedTable
from perceptron.grading.table_format import Role
from perceptron.io.export.worksheet import compute_weight_decimal_places
from perceptron.number_format import Number, count_decimal_places, find_max_abs
from perceptron.training.problem import TrainingProblem

SPREADSHEET_ERROR = Fraction(1, 10**13)
FOUR_DIGIT_ERROR = 5e-4  # relative: four significant digits are always enough
REQUIRED_PLACES = 2  # outside the weights


def compute_rounding_error(decimal_places: int) -> float:
    """Return just over half a unit in the last of `decimal_places`."""
    return 0.51 * 10.0**-decimal_places


class Tolerance:
    def __init__(self, problem: TrainingProblem, table: SubmittedTable) -> None:
        self._is_exact = problem.is_exact
        self._has_float_errors = problem.learner.has_float_errors
        self.weight_places = compute_weight_decimal_places(problem)
        self._carried_weight_error = compute_rounding_error(
            max(self.weight_places, _count_written_places(table, Role.WEIGHT))
        )
        working_roles = (Role.MAPPED_INPUT, Role.SCORE, Role.PROBABILITY, Role.ERROR)
        working_places = (_count_written_places(table, role) for role in working_roles)
        self._carried_error = compute_rounding_error(
            max(REQUIRED_PLACES, min(filter(None, working_places), default=0))
        )

    def is_close(self, written: Number | None, expected: Number, float_tolerance: float) -> bool:
        """Return whether `written` counts as `expected`. `float_tolerance` applies in float arithmetic."""
        if written is None or written == expected:
            return written is not None
        if self._is_exact:
            return find_max_abs(written - expected) <= SPREADSHEET_ERROR * find_max_abs(1, expected)
        return fabs(written - expected) <= max(float_tolerance, FOUR_DIGIT_ERROR * fabs(written))

    def are_close(
        self, written: Sequence[Number | None], expected: Sequence[Number], float_tolerances: Iterable[float]
    ) -> bool:
        """Return whether each of `written` is close to its counterpart in `expected`."""
        return all(map(self.is_close, written, expected, float_tolerances))

    @property
    def for_decision(self) -> float:
        """The float tolerance of a probability, margin or error."""
        return compute_rounding_error(REQUIRED_PLACES) + self._carried_error

    def compute_for_score(self, calculation: StepCalculation, *, has_rounded_weights: bool) -> float:
        """Return the float tolerance of the score of `calculation`."""
        if self._is_exact:
            return 0
        prediction, model = calculation.prediction, calculation.model
        inputs = prediction.mapped_inputs
        weight_error = self._carried_weight_error if has_rounded_weights else 0
        rounded_product_count = sum(value not in (-1, 0, 1) for value in inputs)
        tolerance = (
            compute_rounding_error(REQUIRED_PLACES)
            + self._carried_error * rounded_product_count
            + weight_error * (1 + _sum_magnitudes(inputs))
        )
        if inputs != prediction.inputs:  # activations or kernel values, which the student rounds too
            input_error = self._carried_error
            if model.hidden_count:
                input_error += self._carried_error + weight_error * (1 + _sum_magnitudes(prediction.inputs))
            tolerance += input_error * max(_sum_magnitudes(unit.weights) for unit in model.output_units)
        return tolerance

    def compute_for_weights(
        self, weight_count: int, calculations: Sequence[StepCalculation], *, has_rounded_weights: bool
    ) -> list[float]:
        """Return the float tolerance of each weight after the updates of `calculations`."""
        previous_error = self._carried_weight_error if has_rounded_weights else 0
        tolerances = [compute_rounding_error(self.weight_places) + previous_error] * weight_count
        for calculation in calculations if self._has_float_errors else ():
            for term in calculation.terms:
                # The error is rounded twice, through the score and itself; an activation, once.
                sensitivity = 2 * fabs(term.input) + (
                    fabs(term.error) if calculation.model.hidden_count else 0
                )
                tolerances[term.weight_index] += float(term.rate * sensitivity) * self._carried_error
        return tolerances


def _count_written_places(table: SubmittedTable, role: Role) -> int:
    """Return the most decimal places in any column with `role`, up to 12."""
    cells = (cell for step_number in table.computed_cells for cell in table.get_cells(step_number, role))
    numbers = filter(None, map(parse_typed_number, cells))
    return min(12, max((count_decimal_places(number) or 0 for number in numbers), default=0))


def _sum_magnitudes(values: Iterable[Number]) -> float:
    return sum(map(fabs, values))
