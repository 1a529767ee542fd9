"""Deciding separability by constraint generation: solve for a subset of rows, add violated rows, repeat."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from time import monotonic

import numpy as np

from perceptron.analysis.separability.constraints import Constraints, compute_origin
from perceptron.analysis.separability.deadline import Deadline, SearchAbortedError
from perceptron.analysis.separability.exact_simplex import solve_feasibility
from perceptron.analysis.separability.iterative_refinement import refine_certificate
from perceptron.analysis.separability.result import SeparabilityResult, uses_centered_origin
from perceptron.analysis.separability.separator import SeparatorOptimizer
from perceptron.errors import InputError
from perceptron.messages import mention_option
from perceptron.models.model import compute_exact_score
from perceptron.number_format import to_fraction
from perceptron.training.problem import TrainingProblem

MAX_DIRECT_SIMPLEX_ROWS = 12  # for more rows, iterative refinement is faster than the exact simplex method
MAX_SOLVER_CELLS = 2_000_000  # HiGHS needs over a hundred bytes for each


def check_two_classes(problem: TrainingProblem) -> None:
    """Raise InputError if `problem` has more than two classes, or numeric targets."""
    if not problem.has_classes:
        raise InputError("a separability proof needs two classes, but the targets are numbers")
    if len(problem.class_names) > 2:
        raise InputError(
            f"a separability proof needs two classes, but the data has {len(problem.class_names)}; "
            + ("choose class 1 with " + mention_option("positive"))
            + (", or keep two with " + mention_option("classes"))
        )


def decide_separability(
    problem: TrainingProblem,
    timeout: float,
    maximize_margins: bool = True,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> SeparabilityResult:
    """Return whether a hyperplane separates the training rows of `problem`, with an exact proof.

    The result is undecided after `timeout` seconds, or once `is_cancelled` returns True. If
    `maximize_margins`, a separable result also has the maximum geometric margin, and more time is spent
    on the margin of the convergence theorem.
    """
    check_two_classes(problem)
    if not len(problem.dataset):
        return SeparabilityResult(separable=None)
    deadline = Deadline(monotonic() + timeout, is_cancelled)
    search = None
    try:
        origin = compute_origin(problem, deadline)
        # Standardized inputs are rounded, which could separate rows that are collinear in the table.
        constraints = Constraints(problem, origin if uses_centered_origin(problem) else ())
        constraints.add_fixed_bias_constraint()
        search = _ConstraintGeneration(constraints, deadline)
        outcome = search.find_separator()
        if isinstance(outcome, SeparabilityResult):
            return outcome
        optimizer = SeparatorOptimizer(problem, constraints, origin, deadline)
        return optimizer.build_result(outcome, maximize_margins=maximize_margins)
    except SearchAbortedError:
        return SeparabilityResult(separable=None, solver_error=search.solver_error if search else "")


class _ProblemTooLargeError(Exception):
    """The linear program would exceed MAX_SOLVER_CELLS."""


class _ConstraintGeneration:
    """The search for a hyperplane that satisfies `constraints`, or for a proof that there is none."""

    def __init__(self, constraints: Constraints, deadline: Deadline) -> None:
        self._constraints = constraints
        self._deadline = deadline
        self.solver_error = ""  # the status of HiGHS, if it failed

    def find_separator(self) -> list[Fraction] | SeparabilityResult:
        """Return a verified separator, or else the result: not separable, or undecided."""
        constraints = self._constraints
        if not np.isfinite(constraints.column_max_abs).all():
            return SeparabilityResult(separable=None, too_large=True)
        if duplicate_rows := constraints.find_conflicting_duplicates():
            return self._verify_certificate(duplicate_rows, [1, 1])
        try:
            separator, critical_rows = self._solve_with_highs()
        except _ProblemTooLargeError:
            return SeparabilityResult(separable=None, too_large=True)
        if separator is not None:
            return separator
        if len(critical_rows) > MAX_DIRECT_SIMPLEX_ROWS:
            result = self._solve_by_refinement(critical_rows)
            if result.conflict:
                return result
        return self._solve_with_simplex(critical_rows)

    def _solve_with_highs(self) -> tuple[list[Fraction] | None, list[int]]:
        """Return a verified separator from HiGHS, or None and the initial rows for an exact method."""
        from perceptron.analysis.separability import highs

        constraints = self._constraints
        batch_size = max(100, 2 * constraints.variable_count)
        initial_row_count = min(4 * batch_size, MAX_SOLVER_CELLS // 2 // constraints.variable_count)
        rows = list(range(0, len(constraints.signs), constraints.row_count // initial_row_count + 1))
        while True:
            self._deadline.raise_if_expired()
            if len(rows) * constraints.variable_count > MAX_SOLVER_CELLS:
                raise _ProblemTooLargeError
            try:
                weights, critical_indices = highs.solve_approximately(
                    constraints.get_float_rows(rows),
                    constraints.strict[rows].astype(float),
                    has_bias=constraints.has_bias,
                    timeout=self._deadline.remaining_seconds,
                )
            except highs.SolverError as error:
                self.solver_error = str(error)  # the exact simplex method can still decide, but slowly
                return None, rows[:2]
            critical_rows = [rows[index] for index in critical_indices] or rows[:2]
            if weights is None or not np.isfinite(weights).all():
                return None, critical_rows
            hyperplane = list(map(to_fraction, weights.tolist()))
            violated_rows = constraints.find_violated_rows(hyperplane, self._deadline, max_count=batch_size)
            if not violated_rows:
                return hyperplane, []
            new_rows = set(violated_rows).difference(rows)
            if not new_rows:  # the violations are below the solver's tolerance
                return None, critical_rows
            rows += sorted(new_rows)

    def _solve_by_refinement(self, rows: list[int]) -> SeparabilityResult:
        """Return "not separable" if iterative refinement finds a certificate on `rows`; else undecided."""
        columns = self._constraints.build_integer_columns(rows, self._deadline)
        multipliers = refine_certificate(list(zip(*columns, strict=True)), self._deadline)
        if not multipliers:
            return SeparabilityResult(separable=None)
        return self._verify_certificate(rows, multipliers)

    def _solve_with_simplex(self, rows: list[int]) -> list[Fraction] | SeparabilityResult:
        """Return a separator or a "not separable" result by exact simplex, starting on `rows`."""
        constraints = self._constraints
        batch_size = max(4, constraints.variable_count // 4)
        while True:
            exact_rows = list(map(constraints.get_exact_row, rows))
            strict = constraints.strict[rows].tolist()
            hyperplane, multipliers = solve_feasibility(exact_rows, strict, self._deadline)
            if hyperplane is None:
                return self._verify_certificate(rows, multipliers)
            violated_rows = constraints.find_violated_rows(hyperplane, self._deadline, max_count=batch_size)
            if not violated_rows:
                return hyperplane
            rows = rows + violated_rows

    def _verify_certificate(self, rows: list[int], multipliers: list[int]) -> SeparabilityResult:
        """Return "not separable" if `multipliers` prove the constraints `rows` infeasible; else undecided.

        They do if they are nonnegative, their combination of the rows is 0, and it includes a strict row.
        """
        constraints = self._constraints
        conflict = sorted(pair for pair in zip(rows, multipliers, strict=True) if pair[1])
        rows = [row for row, _ in conflict]
        multipliers = [multiplier for _, multiplier in conflict]
        columns = constraints.build_integer_columns(rows)
        sums_to_zero = not any(compute_exact_score(multipliers, column) for column in columns)
        if not (sums_to_zero and min(multipliers) > 0 and constraints.strict[rows].any()):
            return SeparabilityResult(separable=None)
        origin_multiplier = 0
        if rows[-1] == constraints.row_count:  # the constraint on a fixed bias
            _, origin_multiplier = conflict.pop()
        return SeparabilityResult(
            separable=False,
            conflict=tuple(conflict),
            conflict_inputs=tuple(constraints.get_exact_inputs(row) for row, _ in conflict),
            origin_multiplier=origin_multiplier,
        )
