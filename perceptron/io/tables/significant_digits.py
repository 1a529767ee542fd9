"""Vectorized operations on the shortest decimal representations of floats."""

from math import floor, log10

import numpy as np

from perceptron.data.matrix import MAX_EXACT_POWER_OF_TEN, POWERS_OF_TEN, Array
from perceptron.io.tables.cell_parser import MAX_EXACT_DIGITS

_BLOCK_SIZE = 1 << 14
_PROBE_SIZE = 3  # a table of measured or computed floats usually has a long one among its first few
# A decimal of up to six digits survives conversion to a normal float32, and nine digits identify any.
_FLOAT32_DIGIT_COUNTS = range(6, 10)


def round_to_digits(values: Array, digit_count: int) -> Array:
    """Return the one-dimensional float64 `values` rounded to `digit_count` significant digits."""
    magnitudes = np.where(np.isfinite(values) & (values != 0), abs(values), 1)
    decimal_places = digit_count - 1 - np.floor(np.log10(magnitudes))
    factors = 10.0 ** np.minimum(abs(decimal_places), MAX_EXACT_POWER_OF_TEN)
    rounded: Array = np.where(
        decimal_places >= 0, np.rint(values * factors) / factors, np.rint(values / factors) * factors
    )
    extreme_mask = abs(decimal_places) > MAX_EXACT_POWER_OF_TEN
    rounded[extreme_mask] = [float(f"{value:.{digit_count}g}") for value in values[extreme_mask].tolist()]
    return rounded


def has_long_floats(array: Array) -> bool:
    """Return whether any value in the float64 `array` prints with more than `MAX_EXACT_DIGITS` digits."""
    first_values = array.flat[:_PROBE_SIZE].tolist()
    if any(abs(float(f"{value:.{MAX_EXACT_DIGITS}g}") - value) > 0 for value in first_values):
        return True
    rows_per_block = max(1, _BLOCK_SIZE * len(array) // max(1, array.size))
    for start in range(0, len(array), rows_per_block):
        values = _exclude_fixed_point_values(array[start : start + rows_per_block].ravel())
        if len(values) and (abs(round_to_digits(values, MAX_EXACT_DIGITS) - values) > 0).any():
            return True
    return False


def _exclude_fixed_point_values(values: Array) -> Array:
    """Return `values` without those that need no more decimal places than the largest can have and be short.

    This uses one power of ten for all, which is much quicker than `round_to_digits`.
    """
    max_abs = float(np.fmax.reduce(abs(values), initial=1))
    if not max_abs < 10.0 ** (MAX_EXACT_DIGITS - 1):
        return values
    factor = POWERS_OF_TEN[MAX_EXACT_DIGITS - 2 - floor(log10(max_abs))]
    return np.asarray(values[np.rint(values * factor) / factor != values])


def widen_floats(array: Array) -> Array:
    """Return the float16 or float32 `array` as the float64 decimals that it prints as, so 0.1 stays 0.1."""
    widened = array.astype(float, order="C")
    values = widened.reshape(-1)
    for start in range(0, len(values), _BLOCK_SIZE):
        block = values[start : start + _BLOCK_SIZE]
        is_pending = np.isfinite(block) & (block != 0)
        if array.dtype.itemsize == 4:
            is_pending &= ~_widen_ordinary_float32(block)
        pending_indices = np.flatnonzero(is_pending)
        for digit_count in range(1, _FLOAT32_DIGIT_COUNTS.stop):
            if not len(pending_indices):
                break
            rounded = round_to_digits(block[pending_indices], digit_count)
            with np.errstate(over="ignore"):
                round_trips = rounded.astype(array.dtype) == block[pending_indices]
            block[pending_indices[round_trips]] = rounded[round_trips]
            pending_indices = pending_indices[~round_trips]
    return widened


def _widen_ordinary_float32(values: Array) -> Array:
    """Round the float32 numbers in the float64 `values` in place, and return a mask of those that are done.

    It handles the magnitudes for which every candidate is an integer divided by an exact power of ten.
    """
    magnitudes = abs(values)
    is_ordinary = (magnitudes > 1e-13) & (magnitudes < 999_999)
    originals = np.where(is_ordinary, values, 1)
    float32_values = originals.astype(np.float32)
    exponents = np.floor(np.log10(abs(originals))).astype(np.intp)
    factors = POWERS_OF_TEN.take(_FLOAT32_DIGIT_COUNTS.start - 1 - exponents)
    # Counting the digits first, and rounding once, avoids selecting values by a mask for each digit count.
    extra_digit_counts = np.zeros(len(values), np.uint8)
    needs_more_digits = np.ones(len(values), bool)
    for power_of_ten in POWERS_OF_TEN[: len(_FLOAT32_DIGIT_COUNTS) - 1]:
        rounded = _round_to_factors(originals, factors * power_of_ten)
        needs_more_digits &= rounded.astype(np.float32) != float32_values
        extra_digit_counts += needs_more_digits
    factors *= POWERS_OF_TEN.take(extra_digit_counts)
    np.copyto(values, _round_to_factors(originals, factors), where=is_ordinary)
    return np.asarray(is_ordinary)


def _round_to_factors(values: Array, factors: Array) -> Array:
    """Return each of `values` rounded to a multiple of 1 / its element of `factors`."""
    rounded: Array = values * factors
    np.rint(rounded, out=rounded)
    rounded /= factors
    return rounded
