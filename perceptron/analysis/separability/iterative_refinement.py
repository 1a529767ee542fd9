"""Exact integer multipliers under which rows sum to zero, found by iterative refinement.

Each iteration solves for the residual in float64, which gives STEP_BITS more bits, and then computes the
next residual exactly. That is much faster than the exact simplex method, but may fail to converge.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

import numpy as np

from perceptron.analysis.separability.deadline import NO_DEADLINE, Deadline

STEP_BITS = 20
_MAX_INT64_OPERAND = 2**40


def refine_certificate(rows: Sequence[Sequence[int]], deadline: Deadline = NO_DEADLINE) -> list[int] | None:
    """Return candidate multipliers under which `rows` sum to zero, or None if the refinement diverges.

    The first row must be a unique linear combination of the others. The caller must verify the result.
    """
    equations = np.array(rows, object).T
    max_abs = np.maximum(abs(equations).max(axis=1), 1)
    pseudoinverse = np.linalg.pinv((equations[:, 1:] / max_abs[:, None]).astype(float))
    # In int64, intermediate sums may overflow, but the residual is small, so it is still correct.
    if max_abs.max() < _MAX_INT64_OPERAND:
        equations, max_abs = equations.astype(np.int64), max_abs.astype(np.int64)
    unknown_count = len(rows) - 1
    # Hadamard's bound on the common denominator. Twice as many bits identify a fraction uniquely.
    denominator_bits = sum(
        (int(value) ** 2 * len(rows)).bit_length() // 2 + 1 for value in sorted(max_abs)[-unknown_count:]
    )
    residual, numerators, precision_bits = -equations[:, 0], np.zeros(unknown_count, object), 0
    while precision_bits < 2 * denominator_bits + 3 * STEP_BITS:
        deadline.raise_if_expired()
        scaled_residual = (residual / max_abs).astype(float)
        correction = np.rint(pseudoinverse @ scaled_residual * 2**STEP_BITS)
        if abs(scaled_residual).max() > len(rows) or abs(correction).max() > _MAX_INT64_OPERAND:
            return None
        integer_correction = correction.astype(np.int64).astype(equations.dtype)
        residual = (residual << STEP_BITS) - equations[:, 1:] @ integer_correction
        numerators = (numerators << STEP_BITS) + integer_correction.astype(object)
        precision_bits += STEP_BITS
    return _reconstruct_multipliers(numerators.tolist(), precision_bits, denominator_bits, deadline)


def _reconstruct_multipliers(
    numerators: list[int], precision_bits: int, denominator_bits: int, deadline: Deadline
) -> list[int]:
    """Return the smallest integers in the ratio of 1 and each of `numerators` / 2**`precision_bits`.

    Those values approximate fractions whose common denominator has at most `denominator_bits` bits.
    """
    denominator, scale = 1, 1 << precision_bits
    tolerance = scale >> (denominator_bits + 1)
    for numerator in numerators:
        deadline.raise_if_expired()
        remainder = numerator * denominator % scale
        if min(remainder, scale - remainder) > tolerance:  # after the first, most are already integers
            max_factor = (1 << denominator_bits) // denominator + 1
            denominator *= Fraction(remainder, scale).limit_denominator(max_factor).denominator
    rounded = ((numerator * denominator + scale // 2) >> precision_bits for numerator in numerators)
    multipliers = [denominator, *rounded]
    divisor = gcd(*multipliers)
    return [multiplier // divisor for multiplier in multipliers]
