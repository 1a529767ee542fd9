"""Row orders and test splits. They use an integer hash, not a library's generator, so they never change."""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron.data.matrix import Array
from perceptron.settings.schema import Settings

UINT32_MASK = 0xFFFFFFFF
# Several epochs are shuffled as one block, so that one call of the loop can run through all of them.
MIN_BLOCK_ROWS = 1 << 12  # shuffling this many costs less than one more call
MAX_BLOCK_ROWS = 1 << 16


def hash_uint32(value: Any) -> Any:
    """Return a bijective hash of the 32-bit `value`, which is an int or a NumPy array."""
    value = ((value ^ (value >> 16)) * 0x45D9F3B) & UINT32_MASK
    value = ((value ^ (value >> 16)) * 0x45D9F3B) & UINT32_MASK
    return value ^ (value >> 16)


def derive_salt(seed: int) -> int:
    """Return a 32-bit hash of the 64-bit `seed`."""
    return int(hash_uint32((hash_uint32(seed & UINT32_MASK) + (seed >> 32) + 0x9E3779B9) & UINT32_MASK))


def compute_sort_key(salt: int, epoch: Any, row_index: Any) -> Any:
    """Return a pseudorandom 32-bit key from `salt`, `epoch` and `row_index`. The last two may be arrays."""
    epoch_salt = hash_uint32((salt + epoch) & UINT32_MASK)
    return hash_uint32(hash_uint32((epoch_salt + row_index * 0x9E3779B1) & UINT32_MASK) ^ epoch_salt)


def draw_random_row(salt: int, step: int, draw_index: int, row_count: int) -> int:
    """Return the row index for draw `draw_index` of `step`.

    The first 3 × `row_count` draws are pseudorandom. Later ones are consecutive, so no row is missed.
    """
    return int((compute_sort_key(salt, step, min(draw_index, 3 * row_count)) + draw_index) % row_count)


def shuffle_rows(salt: int, row_count: int, first_epoch: int = 0, epoch_count: int = 1) -> Array:
    """Return concatenated permutations of `row_count` rows, for `epoch_count` epochs from `first_epoch`."""
    row_indices = np.arange(row_count, dtype=np.uint32)
    epochs: int | Array = first_epoch
    if epoch_count > 1:
        epochs = np.arange(first_epoch, first_epoch + epoch_count).astype(np.uint32)[:, None]
    # With the key in the high 32 bits and the index in the low ones, a plain sort acts as a stable argsort.
    keyed_indices = (compute_sort_key(salt, epochs, row_indices).astype(np.uint64) << 32) | row_indices
    keyed_indices.sort()
    return np.asarray(keyed_indices.astype(np.uint32).ravel())


def select_test_rows(seed: int, row_count: int, test_count: int) -> Array:
    """Return a mask of length `row_count` that is True for `test_count` rows, chosen by `seed`."""
    mask = np.zeros(row_count, bool)
    mask[shuffle_rows(hash_uint32(derive_salt(seed)), row_count)[:test_count]] = True
    return mask


class RowSampler:
    """The order in which a run visits `row_count` rows, given `settings.order` and `seed`."""

    def __init__(self, settings: Settings, row_count: int, seed: int) -> None:
        self._order = settings.order
        self._epoch_limit = settings.epochs or 0
        # A run with an update limit may end after that many steps.
        self._min_block_rows = min(MIN_BLOCK_ROWS, settings.updates or MIN_BLOCK_ROWS)
        self._explicit_row_indices = settings.explicit_row_indices
        self.epoch_length = settings.get_epoch_length(row_count)
        self.samples_mistakes = self._order == "random-mistake"
        self.repeats_each_epoch = not self.samples_mistakes and self._order != "shuffle"
        self.salt = derive_salt(seed)
        self._blocks: list[tuple[int, Array]] = []  # (first step, row indices), the newest first

    def get_row_order(self, step: int) -> tuple[Array, int]:
        """Return the row indices of complete epochs, and the position in them after `step` steps."""
        epoch_length = self.epoch_length
        if self._order != "shuffle":
            return self._fixed_order, step % epoch_length
        for first_step, block in self._blocks:
            if 0 <= step - first_step < len(block):
                return block, step - first_step
        epoch, position = divmod(step, epoch_length)
        block = shuffle_rows(self.salt, epoch_length, epoch, self._count_block_epochs(epoch))
        # Two are cached, since a snapshot at an epoch boundary reads the rows on both sides of it.
        self._blocks = [(epoch * epoch_length, block), *self._blocks[:1]]
        return block, position

    def _count_block_epochs(self, first_epoch: int) -> int:
        """Return the number of epochs to shuffle as one block, after `first_epoch` finished epochs."""
        # Blocks grow with the run, so that a long one shuffles at most twice the rows that it uses.
        row_count = min(max(first_epoch * self.epoch_length, self._min_block_rows), MAX_BLOCK_ROWS)
        epoch_count = max(1, row_count // self.epoch_length)
        remaining_epochs = self._epoch_limit - first_epoch
        return min(epoch_count, remaining_epochs) if remaining_epochs > 0 else epoch_count

    @cached_property
    def _fixed_order(self) -> Array:
        """The row indices of an epoch, for the orders that are not reshuffled."""
        if self._order == "shuffle-once":
            return shuffle_rows(self.salt, self.epoch_length)
        if self._explicit_row_indices:
            return np.array(self._explicit_row_indices, np.uint32)
        return np.arange(self.epoch_length, dtype=np.uint32)
