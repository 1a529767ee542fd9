"""From any verified separator to the one that is reported: a wide margin, few digits, and its bound."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor, hypot, lcm, log10

import numpy as np

from perceptron.analysis.separability.constraints import Constraints, normalize_weights
from perceptron.analysis.separability.deadline import Deadline, SearchAbortedError
from perceptron.analysis.separability.max_margin import maximize_augmented_margin, maximize_geometric_margin
from perceptron.analysis.separability.result import Hyperplane, MaxMarginSeparator, SeparabilityResult
from perceptron.models.model import compute_exact_score
from perceptron.number_format import count_decimal_places, to_fraction
from perceptron.training.problem import TrainingProblem

MAX_MARGIN_TIMEOUT = 3.0  # seconds for each margin; or a tenth of the remaining time, if that is more
QUICK_MARGIN_TIMEOUT = 0.03  # seconds, when the caller doesn't request maximum margins
_MAX_ROUNDING_DIGITS = 24


class SeparatorOptimizer:
    """Improves and measures separators of `constraints`, the constraints of `problem`, before `deadline`.

    `origin` is the result of `compute_origin(problem)`.
    """

    def __init__(
        self,
        problem: TrainingProblem,
        constraints: Constraints,
        origin: Sequence[Fraction],
        deadline: Deadline,
    ) -> None:
        self._problem = problem
        self._constraints = constraints
        self._deadline = deadline
        # The convergence theorem is about the inputs as the learner receives them.
        self._learner_constraints = Constraints(problem, origin, standardized=True) if origin else constraints

    def build_result(self, separator: list[Fraction], *, maximize_margins: bool) -> SeparabilityResult:
        """Return the "separable" result for `separator`, or for a wider one if one is found in time.

        The maximum geometric margin is included only if `maximize_margins`.
        """
        constraints, learner_constraints = self._constraints, self._learner_constraints
        table_separator = constraints.to_table_units(separator)
        result = self._measure_separator(learner_constraints.from_table_units(table_separator))
        timeout = QUICK_MARGIN_TIMEOUT
        if maximize_margins:
            timeout = max(MAX_MARGIN_TIMEOUT, self._deadline.remaining_seconds / 10)
        if not constraints.fixed_bias:
            with suppress(SearchAbortedError):
                result = self._maximize_theorem_margin(timeout) or result
        if maximize_margins and result.margin:
            with suppress(SearchAbortedError):
                result = replace(result, max_margin=self._find_max_margin_separator(timeout))
        return result

    def _maximize_theorem_margin(self, timeout: float) -> SeparabilityResult | None:
        """Return the result with the largest γ, or None if the float64 optimum fails the exact check."""
        constraints = self._learner_constraints
        weights = maximize_augmented_margin(constraints, self._deadline.limit_to(timeout))
        if weights is None:
            return None
        hyperplane = list(map(to_fraction, weights.tolist()))
        if constraints.find_violated_rows(hyperplane, self._deadline):
            return None
        return self._measure_separator(hyperplane)

    def _find_max_margin_separator(self, timeout: float) -> MaxMarginSeparator | None:
        """Return the separator with the maximum geometric margin, or None if float64 can't establish it."""
        deadline = self._deadline.limit_to(timeout)
        constraints = Constraints(self._problem) if self._constraints.fixed_bias else self._constraints
        weights = maximize_geometric_margin(constraints, deadline)
        if weights is None:
            return None
        hyperplane = list(map(to_fraction, weights.tolist()))
        distances = constraints.compute_margins(weights)
        margin = float(distances.min())
        if margin < 100 * constraints.compute_error_bound(hyperplane):
            return None  # rounding error could hide a misclassified row
        rounded = _round_separator(
            constraints,
            hyperplane,
            deadline,
            norm_size=constraints.float_inputs.shape[1],
            margin_fraction=0.9999,
        )
        return MaxMarginSeparator(
            hyperplane=_scale_to_decimals(constraints.to_table_units(rounded)),
            margin=float(f"{margin:.12g}"),
            support_rows=tuple(np.flatnonzero(distances <= margin * (1 + 1e-6)).tolist()),
        )

    def _measure_separator(self, separator: list[Fraction]) -> SeparabilityResult:
        """Return the result for `separator`, in the learner's units, with γ, R and the bound if γ > 0."""
        constraints, learner_constraints = self._constraints, self._learner_constraints
        rounded = _round_separator(
            constraints,
            constraints.from_table_units(learner_constraints.to_table_units(separator)),
            self._deadline,
            norm_size=constraints.variable_count,
            margin_fraction=0.999,
        )
        if learner_constraints is constraints:
            separator = rounded
        result = SeparabilityResult(
            separable=True,
            hyperplane=tuple(separator) if learner_constraints.has_bias else (*separator, Fraction(0)),
            table_hyperplane=_scale_to_decimals(constraints.to_table_units(rounded)),
        )
        normalized = normalize_weights(separator)
        min_margin = self._compute_min_margin(normalized)
        if min_margin <= 0:
            return result
        longest_row = learner_constraints.get_exact_row(learner_constraints.max_norm_row)
        squared_radius = compute_exact_score(longest_row, longest_row)
        squared_norm = compute_exact_score(normalized, normalized)
        return replace(
            result,
            margin=float(min_margin) / hypot(*normalized),
            radius=hypot(*longest_row),
            mistake_bound=floor(squared_radius * squared_norm / min_margin**2),
        )

    def _compute_min_margin(self, hyperplane: list[Fraction]) -> Fraction:
        """Return the exact minimum of sign × score under `hyperplane`, or 0 if it is not positive."""
        constraints = self._learner_constraints
        margins = constraints.compute_margins(hyperplane)[: constraints.row_count]
        error_bound = constraints.compute_error_bound(hyperplane)
        candidates = np.flatnonzero(margins <= margins.min() + error_bound)
        candidates = candidates[np.argsort(margins[candidates])]
        if margins.min() > 1e3 * error_bound:  # all are surely positive and nearly equal, so a few suffice
            candidates = candidates[: 2 * constraints.variable_count]
        exact_margins = []
        for row in map(int, candidates):
            self._deadline.raise_if_expired()
            exact_margins.append(compute_exact_score(hyperplane, constraints.get_exact_row(row)))
            if exact_margins[-1] <= 0:
                return Fraction(0)
        return min(exact_margins)


def _round_separator(
    constraints: Constraints,
    separator: Sequence[Fraction],
    deadline: Deadline,
    *,
    norm_size: int,
    margin_fraction: float,
) -> list[Fraction]:
    """Return `separator` in the fewest digits that satisfy `constraints` and keep most of its margin.

    The margin is relative to the norm of the first `norm_size` values, and may fall to `margin_fraction`
    of the original. If that norm includes a fixed bias, the result has exactly that bias.
    """
    normalized = normalize_weights(separator)
    min_margin = float(constraints.compute_margins(normalized).min())
    required_margin = margin_fraction * min_margin / (hypot(*normalized[:norm_size]) or 1)
    fixed_values = []
    if constraints.fixed_bias and norm_size == len(separator):
        fixed_values = [constraints.fixed_bias]
        scale = abs(constraints.fixed_bias / normalized[-1])
    elif 1e-100 < min_margin < 1e100:
        scale = 1 / to_fraction(min_margin)  # the nearest row then scores 1
    else:
        scale = Fraction(1)
    free_values = [value * scale for value in normalized[: len(normalized) - len(fixed_values)]]
    min_digits = max(0, -floor(log10(scale.numerator) - log10(scale.denominator)))
    for digits in range(min_digits, min_digits + _MAX_ROUNDING_DIGITS):
        rounded = [round(value, digits) for value in free_values] + fixed_values
        candidate = normalize_weights(rounded)
        margin = constraints.compute_margins(candidate).min() / (hypot(*candidate[:norm_size]) or 1)
        if min_margin <= 0:  # a row on the hyperplane may get a slightly negative float64 margin
            margin += constraints.compute_error_bound(candidate)
        if margin >= required_margin and not constraints.find_violated_rows(rounded, deadline):
            return rounded
    return free_values + fixed_values if fixed_values else list(separator)


def _scale_to_decimals(hyperplane: Sequence[Fraction]) -> Hyperplane:
    """Return the smallest integer multiple of `hyperplane` whose values are all terminating decimals."""
    factor = lcm(*(value.denominator for value in hyperplane if count_decimal_places(value) is None))
    for prime in (2, 5):
        while factor % prime == 0:
            factor //= prime
    return tuple(value * factor for value in hyperplane)
