"""The separability problem as a linear program for HiGHS. Callers must verify its float64 solution."""

from threading import Thread
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]

_SLACK_TOLERANCE = 1e-7
_DUAL_TOLERANCE = 1e-13
_MIN_TIMEOUT = 0.01  # seconds
_CELLS_PER_BLOCK = 100_000


class SolverError(Exception):
    """HiGHS ended with neither an optimum nor a timeout. The message is its model status."""


def solve_approximately(
    rows: FloatArray, lower_bounds: FloatArray, *, has_bias: bool, timeout: float
) -> tuple[FloatArray | None, list[int]]:
    """Search for weights with `rows` @ weights ≥ `lower_bounds`, for at most `timeout` seconds.

    If `has_bias`, the last column of `rows` is ±1. Returns the weights and the indices of the tightest
    rows; or None and the indices of rows that are infeasible together; or (None, []) after a timeout.
    Raises SolverError if HiGHS fails.
    """
    variable_count = rows.shape[1]
    # Center and scale the columns, since the solver's tolerances are absolute.
    center = np.append((rows * rows[:, -1:]).mean(axis=0)[:-1], 0) if has_bias else np.zeros(variable_count)
    centered_rows = rows - rows[:, -1:] * center
    column_scales = abs(centered_rows).max(axis=0)
    column_scales[column_scales == 0] = 1
    # Minimize one slack variable that all rows share: at a vertex, few rows then have a nonzero dual value.
    matrix = np.column_stack([centered_rows / column_scales, np.ones(len(rows))])
    solver = _build_solver(matrix, lower_bounds, timeout)
    solver.changeColBounds(variable_count, 0, highspy.kHighsInf)
    solver.changeColCost(variable_count, 1)
    solution = _run_solver(solver)
    if solution is None:
        return None, []
    *scaled_weights, slack = solution.col_value
    if slack > _SLACK_TOLERANCE:
        return None, np.flatnonzero(np.array(solution.row_dual) > _DUAL_TOLERANCE).tolist()
    weights = np.array(scaled_weights) / column_scales
    weights[-1] -= weights @ center
    return weights, np.argsort(solution.row_value)[: variable_count + 1].tolist()


def _build_solver(matrix: FloatArray, lower_bounds: FloatArray, timeout: float) -> Any:
    """Return a HiGHS instance with free variables x and the constraints `matrix` @ x ≥ `lower_bounds`."""
    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "time_limit": max(timeout, _MIN_TIMEOUT)}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    row_count, column_count = matrix.shape
    infinities = np.full(max(row_count, column_count), highspy.kHighsInf)
    solver.addVars(column_count, -infinities[:column_count], infinities[:column_count])
    # `addRows` holds the GIL, so adding blocks keeps the user interface responsive.
    rows_per_block = _CELLS_PER_BLOCK // column_count + 1
    for start in range(0, row_count, rows_per_block):
        block = matrix[start : start + rows_per_block]
        offsets = np.arange(len(block), dtype=np.int32) * column_count
        columns = np.tile(np.arange(column_count, dtype=np.int32), len(block))
        solver.addRows(
            len(block), lower_bounds[start:], infinities, block.size, offsets, columns, block.ravel()
        )
    return solver


def _run_solver(solver: Any) -> Any:
    """Return the optimal solution of `solver`, or None after its time limit. Raises SolverError otherwise."""
    # HiGHS fixes a calling thread's worker count at its first solve, and fails any solve that requests
    # another. A new thread neither inherits the count of the caller's own solves nor imposes ours on them.
    thread = Thread(target=solver.run, daemon=True)
    thread.start()
    thread.join()
    status = solver.getModelStatus()
    if status == highspy.HighsModelStatus.kOptimal:
        return solver.getSolution()
    if status == highspy.HighsModelStatus.kTimeLimit:
        return None
    raise SolverError(solver.modelStatusToString(status))
