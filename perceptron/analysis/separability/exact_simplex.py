"""Motzkin's theorem of the alternative for a few rows, decided by a fraction-free simplex method."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from perceptron.analysis.separability.deadline import Deadline


def scale_columns_to_integers(rows: Sequence[Sequence[Fraction | int]]) -> tuple[list[int], list[list[int]]]:
    """Return the smallest factor that makes each column of `rows` integer, and the scaled columns."""
    scales = [lcm(*(value.denominator for value in column)) for column in zip(*rows, strict=True)]
    return scales, [[int(row[column] * scale) for row in rows] for column, scale in enumerate(scales)]


def solve_feasibility(
    rows: Sequence[Sequence[Fraction]], strict: Sequence[bool], deadline: Deadline
) -> tuple[list[Fraction] | None, list[int]]:
    """Decide whether some w has row·w > 0 for the `strict` ones of `rows`, and row·w ≥ 0 for the others.

    Returns (w, []) if so. Otherwise returns (None, multipliers): nonnegative integers, not all 0 on the
    strict rows, under which `rows` sum to zero.
    """
    # The unknowns are the multipliers. Each column must sum to 0, and the strict rows' multipliers to 1.
    scales, equations = scale_columns_to_integers(rows)
    equations.append([int(is_strict) for is_strict in strict])
    unknown_count, equation_count = len(rows), len(equations)

    # Phase 1: each equation gets an artificial variable. The multipliers exist if all of those can reach 0.
    tableau = []
    for index, equation in enumerate(equations):
        artificial_columns = [int(column == index) for column in range(equation_count)]
        right_hand_side = 1 if index == equation_count - 1 else 0
        tableau.append([*equation, *artificial_columns, right_hand_side])
    costs = [-sum(column) for column in zip(*equations, strict=True)] + [0] * equation_count + [-1]
    basis = list(range(unknown_count, unknown_count + equation_count))
    previous_pivot = 1
    while costs[-1] and min(costs[:unknown_count]) < 0:
        entering_column = min(range(unknown_count), key=costs.__getitem__)
        leaving_row = _select_leaving_row(tableau, entering_column, unknown_count)
        pivot_row = tableau[leaving_row]
        pivot = pivot_row[entering_column]
        for row in (*tableau[:leaving_row], *tableau[leaving_row + 1 :], costs):
            deadline.raise_if_expired()
            factor = row[entering_column]
            # Bareiss's elimination: the division is exact.
            row[:] = [(a * pivot - factor * b) // previous_pivot for a, b in zip(row, pivot_row, strict=True)]
        basis[leaving_row], previous_pivot = entering_column, pivot

    if costs[-1]:  # there are no multipliers, so the dual values are a solution w
        duals = (cost - previous_pivot for cost in costs[unknown_count:])
        return [Fraction(dual * scale) for dual, scale in zip(duals, scales, strict=False)], []
    basic_values = {variable: row[-1] for variable, row in zip(basis, tableau, strict=True)}
    multipliers = [basic_values.get(variable, 0) for variable in range(unknown_count)]
    divisor = gcd(*multipliers)
    return None, [multiplier // divisor for multiplier in multipliers]


def _select_leaving_row(tableau: list[list[int]], entering_column: int, unknown_count: int) -> int:
    """Return the pivot row for `entering_column` by the lexicographic ratio test, which prevents cycling."""
    candidates = [index for index, row in enumerate(tableau) if row[entering_column] > 0]
    for column in (-1, *range(unknown_count, unknown_count + len(tableau))):
        zero_rows = [index for index in candidates if tableau[index][column] == 0]
        if zero_rows and all(tableau[index][column] >= 0 for index in candidates):
            candidates = zero_rows  # their ratio, 0, is the minimum
        else:
            ratios = {
                index: Fraction(tableau[index][column], tableau[index][entering_column])
                for index in candidates
            }
            min_ratio = min(ratios.values())
            candidates = [index for index in candidates if ratios[index] == min_ratio]
        if len(candidates) == 1:
            break
    return candidates[0]
