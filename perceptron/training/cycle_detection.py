"""Detection, in bounded memory, of an epoch that ends with the same weights as an earlier one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from math import isqrt
from typing import NamedTuple

MAX_CHECKPOINTS = 1024
# Returns the weights at the end of an epoch. It is passed to each call: storing it would make a reference
# cycle with the run, and delay freeing the run's dataset.
WeightsByEpoch = Callable[[int], Hashable]


class Cycle(NamedTuple):
    """A repeating sequence of epochs. The field names are keys of the JSON report."""

    start: int  # the first epoch whose final weights recur
    length: int

    @property
    def end_epoch(self) -> int:
        """The first epoch that repeats earlier weights."""
        return self.start + self.length


class CycleDetector:
    """Detects a cycle among the epochs from `first_epoch` on, which must share one row order and rate.

    It stores the weights of every epoch as a checkpoint, and doubles its stride whenever there are too many.
    """

    def __init__(self, first_epoch: int) -> None:
        self.cycle: Cycle | None = None
        self._first_epoch = first_epoch
        self._stride = 1
        self._checkpoints: dict[Hashable, int] = {}  # the epoch, by its final weights

    def observe_epochs(
        self,
        first_epoch: int,
        last_epoch: int,
        get_logged_weights: WeightsByEpoch,
        replay_weights: WeightsByEpoch,
    ) -> None:
        """Look for a cycle at each checkpoint epoch from `first_epoch` to `last_epoch`, inclusive.

        `get_logged_weights` serves those epochs; the slower `replay_weights` serves any earlier one.
        """
        epoch = max(first_epoch, self._first_epoch)
        while not self.cycle:
            epoch += (self._first_epoch - epoch) % self._stride  # round up to a checkpoint epoch
            if epoch > last_epoch:
                return
            self._observe_epoch(epoch, get_logged_weights(epoch), replay_weights)
            epoch += 1

    def check_final_epoch(
        self, epoch: int, later_weights: Iterator[Hashable], replay_weights: WeightsByEpoch
    ) -> None:
        """Look for a cycle that fell between checkpoints, in a run that stops after `epoch`.

        `later_weights` yields the weights of the epochs that would follow. A run in a cycle reaches a
        checkpoint, or its own final weights, within one stride of them.
        """
        if self.cycle or self._stride == 1 or epoch <= self._first_epoch:
            return
        epoch_by_weights = {
            weights: earlier for weights, earlier in self._checkpoints.items() if earlier < epoch
        }
        epoch_by_weights[replay_weights(epoch)] = epoch
        for later_epoch, weights in enumerate(islice(later_weights, self._stride), epoch + 1):
            if weights in epoch_by_weights:
                distance = later_epoch - epoch_by_weights[weights]
                self.cycle = self._measure_cycle(epoch, distance, replay_weights)
                return

    def discard_after(self, last_epoch: int) -> None:
        """Drop the checkpoints after `last_epoch`, and any cycle that ends after it."""
        self._filter_checkpoints(lambda epoch: epoch <= last_epoch)
        if self.cycle and self.cycle.end_epoch > last_epoch:
            self.cycle = None

    def _observe_epoch(self, epoch: int, weights: Hashable, replay_weights: WeightsByEpoch) -> None:
        """Store `weights` as the checkpoint for `epoch`, or set `cycle` if they are stored already."""
        earlier_epoch = self._checkpoints.setdefault(weights, epoch)
        if earlier_epoch != epoch:
            distance = epoch - earlier_epoch
            if self._stride == 1:
                self.cycle = Cycle(earlier_epoch, distance)
            else:
                self.cycle = self._measure_cycle(epoch, distance, replay_weights)
        while len(self._checkpoints) > MAX_CHECKPOINTS:
            self._stride *= 2
            self._filter_checkpoints(lambda stored: (stored - self._first_epoch) % self._stride == 0)

    def _filter_checkpoints(self, predicate: Callable[[int], bool]) -> None:
        """Keep only the checkpoints whose epoch satisfies `predicate`."""
        self._checkpoints = {
            weights: epoch for weights, epoch in self._checkpoints.items() if predicate(epoch)
        }

    def _measure_cycle(self, epoch: int, distance: int, replay_weights: WeightsByEpoch) -> Cycle | None:
        """Return the shortest cycle that is complete by `epoch` and whose length divides `distance`."""
        small_divisors = [n for n in range(1, isqrt(distance) + 1) if distance % n == 0]
        divisors = {*small_divisors, *(distance // n for n in small_divisors)}
        candidate_lengths = sorted(n for n in divisors if n <= epoch - self._first_epoch)
        final_weights = replay_weights(epoch)
        length = next((n for n in candidate_lengths if replay_weights(epoch - n) == final_weights), None)
        if length is None:
            return None
        starts = range(self._first_epoch, epoch - length + 1)
        index = bisect_left(
            starts, True, key=lambda start: replay_weights(start) == replay_weights(start + length)
        )
        return Cycle(starts[index], length)
