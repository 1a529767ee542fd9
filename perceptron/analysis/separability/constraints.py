"""The rows of a dataset as linear constraints on the weights: sign × (inputs, 1) · (weights, bias) > 0."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from perceptron.analysis.separability.deadline import NO_DEADLINE, Deadline
from perceptron.analysis.separability.exact_simplex import scale_columns_to_integers
from perceptron.analysis.separability.result import get_fixed_bias, uses_centered_origin
from perceptron.data.matrix import Array
from perceptron.data.preprocessing import FeatureTransform
from perceptron.models.model import compute_exact_score
from perceptron.number_format import to_fraction
from perceptron.training.problem import TrainingProblem

RELATIVE_ERROR_BOUND = 1e-12  # of a float64 dot product, with a wide safety factor
_UNDERFLOW_BOUND = 1e-290  # covers a weight that is too small for float64
_MAX_DUPLICATE_SEARCH_ROWS = 10_000
_MAX_DUPLICATE_CANDIDATES = 20


def compute_origin(problem: TrainingProblem, deadline: Deadline = NO_DEADLINE) -> Sequence[Fraction]:
    """Return the point, in the table's units, at which the learner's inputs in `problem` are all 0.

    It is empty without standardization. It is the exact mean if separability depends on it, and
    otherwise the rounded mean that training uses.
    """
    dataset = problem.dataset
    if not uses_centered_origin(problem):
        return list(map(to_fraction, problem.transform.means))
    if dataset.matrix.scale:
        inputs = FeatureTransform(problem.transform.products).apply(dataset.matrix)
        totals = inputs.array.sum(axis=0, dtype=np.int64 if inputs.array.dtype == np.int32 else object)
        return [Fraction(int(total), inputs.scaled_one * len(dataset)) for total in totals]
    sums = np.zeros(problem.inputs.column_count, object)
    for row in range(len(dataset)):
        deadline.raise_if_expired()
        sums += problem.transform.append_products(dataset.get_exact_row(row))
    return list(sums / len(dataset))


class Constraints:
    """One constraint for each training row of `problem`, both exact and in float64.

    Inputs are measured from `origin` and, if `standardized`, in standard deviations. A `hyperplane`
    parameter has `variable_count` values: the weights, then the bias if there is one.

    Attributes:
        fixed_bias: The bias if training can't change it, otherwise None.
        has_bias: Whether the bias is a variable, which it is unless it is fixed at 0.
        signs: For each constraint, +1 for class 1 and -1 for class 0.
        strict: For each constraint, whether a score of exactly 0 violates it.
        float_inputs: The inputs in float64, without signs or the bias input.
        column_max_abs: An upper bound on the magnitude of each input, then of the bias input.
    """

    def __init__(
        self, problem: TrainingProblem, origin: Sequence[Fraction] = (), *, standardized: bool = False
    ) -> None:
        self._problem = problem
        self._origin = origin
        input_count = problem.inputs.column_count
        if standardized:
            self._scales = list(map(to_fraction, problem.transform.deviations))
        else:
            self._scales = [Fraction(1)] * input_count
        self.fixed_bias = get_fixed_bias(problem)
        self.has_bias = self.fixed_bias != 0
        self.variable_count = input_count + 1 if self.has_bias else input_count
        self.row_count = len(problem.dataset)
        self.signs = 2.0 * np.frombuffer(problem.dataset.labels, np.int8) - 1
        unscaled = FeatureTransform(problem.transform.products, uses_floats=True).apply(
            problem.dataset.matrix
        )
        self.float_inputs, self.column_max_abs = unscaled.array, unscaled.augmented_max_abs
        if origin:
            self.float_inputs = (
                problem.inputs.array if standardized else unscaled.array - np.array(origin, float)
            )
            self.column_max_abs = 2 * unscaled.augmented_max_abs / np.array([*self._scales, 1], float)
        # A bias can always move a separator off the rows that it touches, so ties matter only without one.
        tie_sign = 0 if self.has_bias else {0: -1, 1: 1, None: 0}[problem.decision_rule.tie_label]
        self.strict = self.signs != tie_sign

    def add_fixed_bias_constraint(self) -> None:
        """Constrain the sign of a nonzero fixed bias, with an extra row at the origin (index `row_count`).

        Only the sign matters, because a separator can be scaled to any size of bias.
        """
        if self.fixed_bias:
            self.float_inputs = np.vstack([self.float_inputs, np.zeros(self.float_inputs.shape[1])])
            self.signs = np.append(self.signs, 1 if self.fixed_bias > 0 else -1)
            self.strict = np.append(self.strict, True)

    def get_exact_inputs(self, row: int) -> tuple[Fraction, ...]:
        """Return the inputs of `row`, computed from the file's own digits."""
        if row == self.row_count:
            return (Fraction(0),) * len(self._scales)
        inputs = self._problem.transform.append_products(self._problem.dataset.get_exact_row(row))
        if not self._origin:
            return tuple(inputs)
        return tuple(
            (value - offset) / scale
            for value, offset, scale in zip(inputs, self._origin, self._scales, strict=True)
        )

    def get_exact_row(self, row: int) -> list[Fraction]:
        """Return the coefficients of the constraint `row`: its sign × (inputs, 1)."""
        return self._apply_sign(row, (*self.get_exact_inputs(row), Fraction(1)))

    def get_float_rows(self, rows: Sequence[int]) -> Array:
        """Return the coefficients of the constraints `rows` in float64."""
        augmented = np.column_stack([self.float_inputs[rows], np.ones(len(rows))])
        return np.asarray(augmented[:, : self.variable_count] * self.signs[rows, None])

    def build_integer_columns(self, rows: Sequence[int], deadline: Deadline = NO_DEADLINE) -> list[list[int]]:
        """Return the coefficients of the constraints `rows` by column, each column scaled to integers."""
        matrix, append_products = self._problem.dataset.matrix, self._problem.transform.append_products
        if matrix.scale and not self._origin and self.row_count not in rows:  # already stored as integers
            integer_rows = [self._apply_sign(row, (*append_products(matrix[row][:-1]), 1)) for row in rows]
            return list(map(list, zip(*integer_rows, strict=True)))
        exact_rows = []
        for row in rows:
            deadline.raise_if_expired()
            exact_rows.append(self.get_exact_row(row))
        _, columns = scale_columns_to_integers(exact_rows)
        return columns

    def to_table_units(self, hyperplane: Sequence[Fraction]) -> list[Fraction]:
        """Return `hyperplane` in the table's units. The result always ends with a bias."""
        weights = [value / scale for value, scale in zip(hyperplane, self._scales, strict=False)]
        bias = hyperplane[len(weights)] if len(hyperplane) > len(weights) else Fraction(0)
        return [*weights, bias - compute_exact_score(weights, self._origin)]

    def from_table_units(self, table_hyperplane: Sequence[Fraction]) -> list[Fraction]:
        """Return `table_hyperplane` in the units of these constraints; the inverse of `to_table_units`."""
        weights = [value * scale for value, scale in zip(table_hyperplane, self._scales, strict=False)]
        bias = table_hyperplane[-1] + compute_exact_score(table_hyperplane, self._origin)
        return [*weights, bias][: self.variable_count]

    def find_conflicting_duplicates(self) -> list[int]:
        """Return two of the first rows that have equal inputs and different classes, or an empty list."""
        hashes = hash_rows(self.float_inputs[: min(self.row_count, _MAX_DUPLICATE_SEARCH_ROWS)])
        order = np.argsort(hashes, kind="stable")
        starts = np.flatnonzero((np.diff(hashes[order]) == 0) & (np.diff(self.signs[order]) != 0))
        pairs = sorted(order[start : start + 2].tolist() for start in starts[:_MAX_DUPLICATE_CANDIDATES])
        for first, second in pairs:
            if self.get_exact_inputs(first) == self.get_exact_inputs(second):
                return [first, second]
        return []

    @cached_property
    def max_norm_row(self) -> int:
        """The index of the row whose inputs have the largest Euclidean norm."""
        scaled_inputs = self.float_inputs / self.column_max_abs.max()
        return int(np.einsum("ij,ij->i", scaled_inputs, scaled_inputs).argmax())

    def compute_margins(self, hyperplane: Sequence[Any] | Array) -> Array:
        """Return sign × score of every constraint under `hyperplane`, in float64."""
        input_count, values = len(self._scales), np.array(hyperplane, float)
        scores = self.float_inputs @ values[:input_count] + values[input_count:].sum()
        return np.asarray(scores * self.signs)

    def compute_error_bound(self, hyperplane: Sequence[Any] | Array) -> float:
        """Return an upper bound on the float64 rounding error of `compute_margins(hyperplane)`."""
        magnitudes = abs(np.array(hyperplane, float)) + _UNDERFLOW_BOUND
        return float(RELATIVE_ERROR_BOUND * magnitudes @ self.column_max_abs[: len(hyperplane)])

    def find_violated_rows(
        self, hyperplane: Sequence[Fraction], deadline: Deadline, max_count: int = 1
    ) -> list[int]:
        """Return up to `max_count` constraints that `hyperplane` violates exactly, worst first."""
        normalized = normalize_weights(hyperplane)
        margins, error_bound = self.compute_margins(normalized), self.compute_error_bound(normalized)
        candidates = np.flatnonzero(margins <= error_bound)
        violated_rows = []
        for row in map(int, candidates[np.argsort(margins[candidates])]):
            deadline.raise_if_expired()
            if margins[row] < -error_bound or self._is_violated(row, hyperplane):
                violated_rows.append(row)
                if len(violated_rows) == max_count:
                    break
        return violated_rows

    def _is_violated(self, row: int, hyperplane: Sequence[Fraction]) -> bool:
        margin = compute_exact_score(hyperplane, self.get_exact_row(row))
        return margin <= 0 if self.strict[row] else margin < 0

    def _apply_sign(self, row: int, augmented_inputs: Sequence[Any]) -> list[Any]:
        """Return the first `variable_count` of `augmented_inputs`, negated if `row` is in class 0."""
        coefficients = list(augmented_inputs[: self.variable_count])
        return coefficients if self.signs[row] > 0 else [-value for value in coefficients]


def normalize_weights(hyperplane: Sequence[Fraction]) -> list[Fraction]:
    """Return `hyperplane` divided by its largest magnitude, so that it can't overflow float64."""
    max_abs = max(map(abs, hyperplane)) or 1
    return [value / max_abs for value in hyperplane]


def hash_rows(inputs: Array) -> Array:
    """Return a float for each row of `inputs` that is equal for equal rows, and rarely for others."""
    return np.asarray(np.einsum("ij,j->i", inputs, np.cos(np.arange(inputs.shape[1]))))
