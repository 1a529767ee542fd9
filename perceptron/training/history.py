"""Training states, and the record that lets a run rewind: checkpoints, manual changes and epoch results."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.models.model import Model, ScaledWeights
from perceptron.number_format import Number
from perceptron.training.problem import TrainingProblem

MAX_CHECKPOINT_WEIGHTS = 400_000  # summed over all checkpoints
MIN_CHECKPOINT_CAPACITY = 64
MAX_CHECKPOINT_CAPACITY = 4096
MIN_CHECKPOINT_SPACING = 16  # steps
RECENT_STATE_COUNT = 48
MAX_RECORDED_EPOCHS = 10_000_000
MAX_ROWS_WITH_UPDATE_COUNTS = 10_000


class TrainingState(NamedTuple):
    """Everything that the rest of a run depends on, after `step` steps."""

    step: int
    model: Model
    rate: Fraction
    learner_state: Any  # what the learner needs for its result model, such as the pocket
    updates_per_row: Array  # empty above MAX_ROWS_WITH_UPDATE_COUNTS rows
    updates: int = 0
    pending_deltas: ScaledWeights = ()  # in batch mode, the sum of the current epoch's corrections
    epoch_corrections: int = 0  # rows of the current epoch that changed the weights or `pending_deltas`
    epoch_has_error: bool = False  # the current epoch can no longer converge
    epoch_converged: bool = False  # an epoch ends here, and all its errors were within the tolerance
    epoch_unchanged: bool = False  # an epoch ends here, and it made no update
    diverged: bool = False
    last_change_step: int = 0  # of any manual change
    last_override_step: int = 0  # of a manual change to the weights or the next row


@dataclass(frozen=True)
class ManualChange:
    """What the user set after a step. A field that is None is unchanged."""

    rate: Fraction | None = None
    values: tuple[Number, ...] | None = None
    row: int | None = None  # the index of the row for the next step, overriding the row order


class EpochEnd(NamedTuple):
    """A point of the learning curve, before evaluation."""

    epoch: int
    updates: int  # in that epoch
    result_model: Model


def create_initial_state(problem: TrainingProblem) -> TrainingState:
    """Return the state of `problem` before its first step."""
    model, row_count = problem.initial_model, len(problem.dataset)
    return TrainingState(
        step=0,
        model=model,
        rate=problem.settings.rate,
        learner_state=problem.learner.record_initial_model(None, model, 0),
        updates_per_row=np.zeros(row_count if row_count <= MAX_ROWS_WITH_UPDATE_COUNTS else 0, np.int64),
    )


def apply_change(
    problem: TrainingProblem, state: TrainingState, change: ManualChange, epoch_length: int
) -> TrainingState:
    """Return `state` with `change` applied, in a run of `problem` with `epoch_length` steps per epoch."""
    learner = problem.learner
    rate = change.rate or state.rate
    model = learner.build_model(change.values or state.model.values, rate)
    pending_deltas = state.pending_deltas
    if model.weight_scale and pending_deltas:
        # The weights and the pending deltas need a common scale.
        delta_units = [[state.model.to_value(delta) for delta in unit] for unit in pending_deltas]
        units = learner.split_by_unit(model.values)
        combined = Model.from_units([*units, *delta_units], learner.compute_update_quantum(rate))
        model = replace(
            model, scaled_weights=combined.scaled_weights[: len(units)], weight_scale=combined.weight_scale
        )
        pending_deltas = combined.scaled_weights[len(units) :]
    previous_learner_state = state.learner_state if state.step else None
    forces_row = change.row is not None
    state = state._replace(
        model=model,
        rate=rate,
        learner_state=learner.record_initial_model(previous_learner_state, model, state.step),
        pending_deltas=pending_deltas,
        last_change_step=state.step + 1 if forces_row else state.step,
    )
    if change.values is None and not forces_row:
        return state
    # An epoch proves convergence only if the same weights were tested on all of its rows.
    is_mid_epoch = state.step % max(1, epoch_length) > 0
    return state._replace(
        last_override_step=state.step,
        epoch_has_error=forces_row or is_mid_epoch,
        epoch_converged=False,
        epoch_unchanged=False,
        diverged=False,
    )


def compute_curve_spacing(epoch: int) -> int:
    """Return the epochs between curve points at `epoch`: 1 at first, then 32 points for each doubling."""
    return 1 << max(0, epoch.bit_length() - 6)


def find_next_curve_epoch(epoch: int) -> int:
    """Return the first epoch after `epoch` that is a point of the learning curve."""
    spacing = compute_curve_spacing(epoch + 1)
    return epoch - epoch % spacing + spacing


class History:
    """The bounded record of a run, from which the state at any visited step can be replayed."""

    def __init__(self, initial_state: TrainingState, changes: dict[int, ManualChange]) -> None:
        """`changes` are the manual changes, by the step after which each applies."""
        self.changes = changes
        self.finished_epochs = 0
        # Snapshots share this array, so it is only ever appended to; truncation makes a copy.
        self.updates_per_epoch = array("I")
        self.epoch_ends: list[EpochEnd] = []
        self._checkpoints = [initial_state]
        self._spacing = MIN_CHECKPOINT_SPACING
        weight_count = sum(map(len, initial_state.model.scaled_weights))
        # A count in an array takes about a quarter of the memory of a Python number.
        capacity = MAX_CHECKPOINT_WEIGHTS // (weight_count + len(initial_state.updates_per_row) // 4)
        self._capacity = max(MIN_CHECKPOINT_CAPACITY, min(MAX_CHECKPOINT_CAPACITY, capacity))
        self._recent_states: deque[TrainingState] = deque(maxlen=RECENT_STATE_COUNT)

    def __len__(self) -> int:
        """Return the number of stored states."""
        return len(self._checkpoints) + len(self._recent_states)

    def record_state(self, state: TrainingState) -> None:
        """Store `state` as recent, and as a checkpoint if one is due. At capacity, drop every second one."""
        self._recent_states.append(state)
        if state.step >= self._checkpoints[-1].step + self._spacing:
            self._checkpoints.append(state)
            if len(self._checkpoints) > self._capacity:
                self._checkpoints = self._checkpoints[::2]
                self._spacing = state.step // len(self._checkpoints)

    def record_epochs(self, update_counts: Sequence[int]) -> None:
        """Append `update_counts`, which has the number of updates in each newly finished epoch."""
        self.updates_per_epoch.extend(update_counts[: max(0, MAX_RECORDED_EPOCHS - self.finished_epochs)])
        self.finished_epochs += len(update_counts)

    def sample_epoch_ends(self, last_epoch: int) -> tuple[EpochEnd, ...]:
        """Return the first epoch's end, and evenly spaced ones up to `last_epoch`."""
        spacing = compute_curve_spacing(last_epoch)
        return tuple(
            end
            for end in self.epoch_ends
            if end.epoch <= last_epoch and (end.epoch % spacing == 0 or end.epoch == 1)
        )

    def find_latest_state(self, step: int) -> TrainingState:
        """Return the latest stored state at or before `step`, without any manual change made there."""
        latest = self._checkpoints[bisect_right(self._checkpoints, step, key=lambda state: state.step) - 1]
        for state in self._recent_states:
            if latest.step < state.step <= step:
                latest = state
        return latest

    def find_next_change_step(self, step: int) -> int | None:
        """Return the first step after `step` that has a manual change, or None."""
        return min((change_step for change_step in self.changes if change_step > step), default=None)

    def discard_after(self, step: int, finished_epochs: int) -> None:
        """Drop everything recorded after `step`, at which `finished_epochs` epochs are complete."""
        self.changes = {
            change_step: change for change_step, change in self.changes.items() if change_step <= step
        }
        self._checkpoints = [state for state in self._checkpoints if state.step <= step]
        self._spacing = max(MIN_CHECKPOINT_SPACING, min(self._spacing, step // self._capacity))
        recent_states = (state for state in self._recent_states if state.step <= step)
        self._recent_states = deque(recent_states, maxlen=RECENT_STATE_COUNT)
        if self.finished_epochs > finished_epochs:
            self.finished_epochs = finished_epochs
            self.updates_per_epoch = self.updates_per_epoch[:finished_epochs]
            self.epoch_ends = [end for end in self.epoch_ends if end.epoch <= finished_epochs]
