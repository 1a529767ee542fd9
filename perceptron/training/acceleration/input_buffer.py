"""The training rows in the layouts that the loop reads, and the bounds within which int64 is exact."""

from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from perceptron.data.matrix import INT64_MAX, Array, Matrix, select_integer_dtype

MIN_COMPILED_CORRECTIONS = 200  # a compiled call that may make fewer is not worth its overhead
MAX_LIST_CELLS = 300_000  # a larger matrix is not also kept as Python lists
WIDE_ROW_THRESHOLD = 12  # above this width, a float score's sign is found faster by a reordered sum
MAX_SIGN_ONLY_SCORE = 2**112  # below this, a sum whose float estimate is near 0 fits in int64


class OverflowBudget(NamedTuple):
    """How far the compiled loop is certain to give the same result as the interpreter."""

    corrections: int
    sign_only: bool  # scores must be computed by `jit._compute_score_sign`


class InputBuffer:
    """The rows of `matrix`, each followed by the bias input: a scaled 1 if `has_bias`, and otherwise 0."""

    def __init__(self, matrix: Matrix, has_bias: bool) -> None:
        self._matrix = matrix
        self._bias_input = matrix.scaled_one if has_bias else 0

    def __getitem__(self, row_index: int) -> list[Any]:
        return [*self._matrix.array[row_index].tolist(), self._bias_input]

    @property
    def lists(self) -> Any:
        """The rows as Python lists, for the interpreter. A large matrix converts each row on access."""
        return self if self._matrix.array.size > MAX_LIST_CELLS else self._row_lists

    @cached_property
    def _row_lists(self) -> list[list[Any]]:
        return [[*row, self._bias_input] for row in self._matrix.array.tolist()]

    @cached_property
    def dtype(self) -> type:
        """The element type of `array`."""
        return select_integer_dtype(self._max_abs) if self._matrix.scale else float

    @cached_property
    def array(self) -> Array:
        """The rows as one array, for the compiled loop."""
        if self._bias_input and self._matrix.augmented_array is not None:
            return self._matrix.augmented_array
        array: Array = np.empty((len(self._matrix), self._matrix.column_count + 1), self.dtype)
        array[:, :-1] = self._matrix.array
        array[:, -1] = self._bias_input
        return array

    @cached_property
    def _max_abs(self) -> int:
        """The largest magnitude of a scaled input."""
        return int(max(1, self._bias_input, *self._matrix.column_max_abs))

    @cached_property
    def _max_row_sum(self) -> int:
        """An upper bound on the sum of the magnitudes of one row's scaled inputs."""
        return int(1 + self._bias_input + sum(self._matrix.column_max_abs))

    def compute_overflow_budget(
        self, max_weight: Any, rate: Any, margin: Any, *, uses_sign_only: bool
    ) -> OverflowBudget | None:
        """Return how many corrections compiled code can make without overflow, or None if too few.

        `max_weight` is the largest magnitude of a weight; it, `rate` and `margin` are scaled.
        `uses_sign_only` means that the learner reads only the sign of each score.
        """
        width = self._matrix.column_count + 3  # with the bias, and the error bound's two extra terms
        allows_sign_only = uses_sign_only and not margin
        if self._matrix.scale is None:
            return OverflowBudget(INT64_MAX, sign_only=allows_sign_only and width > WIDE_ROW_THRESHOLD)
        max_delta = rate * self._max_abs
        weight_limit = (INT64_MAX - margin) // self._max_row_sum
        if (corrections := (weight_limit - max_weight) // max_delta) >= MIN_COMPILED_CORRECTIONS:
            return OverflowBudget(corrections, sign_only=False)
        if allows_sign_only:
            weight_limit = min(INT64_MAX, MAX_SIGN_ONLY_SCORE // (self._max_row_sum * width))
            if (corrections := (weight_limit - max_weight) // max_delta) >= MIN_COMPILED_CORRECTIONS:
                return OverflowBudget(corrections, sign_only=True)
        return None


_shared_buffers: WeakValueDictionary[tuple[Matrix, bool], InputBuffer] = WeakValueDictionary()


def get_input_buffer(matrix: Matrix, has_bias: bool) -> InputBuffer:
    """Return the buffer for `matrix` and `has_bias`. Runs that are alive at the same time share it."""
    return _shared_buffers.setdefault((matrix, has_bias), InputBuffer(matrix, has_bias))
