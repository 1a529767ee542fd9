"""A training run, whose position moves forwards by training and backwards by replay from a checkpoint."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from time import perf_counter
from typing import Any

from perceptron.errors import InputError
from perceptron.models.model import Model
from perceptron.number_format import Number
from perceptron.training.acceleration.jit_policy import JitPolicy
from perceptron.training.cycle_detection import Cycle, CycleDetector
from perceptron.training.history import (
    EpochEnd,
    History,
    ManualChange,
    TrainingState,
    apply_change,
    create_initial_state,
    find_next_curve_epoch,
)
from perceptron.training.loop import NO_ROW, LoopState
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import EpochCounts, Outcome, RunSnapshot, Step
from perceptron.training.trainer import UNLIMITED, ReplayedStep, SegmentLimits, SegmentResult, Trainer

__all__ = ["UNLIMITED", "JitPolicy", "Run"]

MIN_SEGMENT_SECONDS = 0.001
MAX_SEGMENT_SECONDS = 0.05
PROGRESS_INTERVAL_SECONDS = 0.1
# A long seek ends with a short segment, so that a following step back finds a stored state nearby.
LONG_SEEK_STEPS = 256
FINAL_SEGMENT_STEPS = 64
NO_CHANGE = ManualChange()
EXACT_ERRORS: dict[float, Number] = {error: Fraction(error) for error in (-1, 0, 1)}


class Run:
    """The training of one problem, at a position that can move to any step."""

    def __init__(
        self,
        problem: TrainingProblem,
        changes: dict[int, ManualChange] | None = None,
        jit_policy: JitPolicy | None = None,
        record_curve: bool = True,
        seed: int | None = None,
    ) -> None:
        """Start at step 0 of `problem`.

        `changes` are manual changes to apply, by step. `jit_policy` may be shared between runs.
        `record_curve` keeps the models for a learning curve. `seed` overrides the problem's seed for the
        row order, so that many runs can share one problem.
        """
        self.problem = problem
        order_seed = problem.settings.seed if seed is None else seed
        self.trainer = Trainer(problem, jit_policy or JitPolicy(), order_seed)
        self.epoch_length = self.trainer.sampler.epoch_length  # 0 for an empty dataset
        self._record_curve = record_curve
        self._state_before_change = create_initial_state(problem)
        self.history = History(self._state_before_change, dict(changes or {}))
        self._cycle_detectors: dict[int, CycleDetector] = {}  # by `TrainingState.last_change_step`
        self._furthest_step = 0  # reached under the current settings and changes
        self._first_converged_step = UNLIMITED
        self._next_row_cache: tuple[TrainingState | None, int] = (None, NO_ROW)
        self.state = self._apply_recorded_change(self._state_before_change)

    @property
    def step(self) -> int:
        """The number of steps taken."""
        return self.state.step

    @property
    def outcome(self) -> Outcome | None:
        """Why the run stops at this step, or None if it can continue."""
        state, settings = self.state, self.problem.settings
        if state.diverged:
            return "diverged"
        if self._has_converged(state):
            return "converged"
        if self._is_at_limit(state):
            return "cycle" if self._get_completed_cycle(state) else "limit"
        return "cycle" if not settings.has_explicit_limit and self._get_completed_cycle(state) else None

    @property
    def is_finished(self) -> bool:
        return not self.epoch_length or self.outcome is not None

    @property
    def next_row(self) -> int | None:
        """The index of the row for the next step, or None if the run is finished."""
        return None if self.is_finished else self._find_next_row(self.state)

    @property
    def result_model(self) -> Model:
        """The model to predict with: the latest weights, the pocket or the average."""
        return self._get_result_model(self.state)

    # Moving

    def find_epoch_boundary(self, step: int, direction: int) -> int:
        """Return the nearest epoch boundary after `step` if `direction` > 0, and otherwise before it."""
        epoch_length = max(1, self.epoch_length)
        if direction > 0:
            return (step // epoch_length + 1) * epoch_length
        return max(0, (step - 1) // epoch_length * epoch_length)

    def seek(self, target: int = UNLIMITED, deadline: float = inf, until_mistake: bool = False) -> bool:
        """Move to step `target`, the end of the run or, if `until_mistake`, the next mistake.

        Return False if `deadline`, a `perf_counter` time, passed first; another call continues the move.
        """
        target = max(0, target)
        seconds = min(MAX_SEGMENT_SECONDS, max(MIN_SEGMENT_SECONDS, (deadline - perf_counter()) / 2))
        if target < self.step:
            self._set_state(self.history.find_latest_state(target))
        while self.step < target and not self.is_finished:
            is_long_seek = target < UNLIMITED and target - self.step > LONG_SEEK_STEPS
            stop_step = target - FINAL_SEGMENT_STEPS if is_long_seek else target
            segment = SegmentLimits(stop_step, stop_at_mistake=until_mistake, seconds=seconds)
            loop_state = self._advance_segment(segment)
            if until_mistake and loop_state.misclassified:
                return True
            if perf_counter() > deadline:
                return self.step == target or self.is_finished
        return True

    def skip_to_checkpoint(self, target: int) -> None:
        """Jump forwards, without training, to the latest stored state at or before step `target`."""
        stored_state = self.history.find_latest_state(min(target, self._furthest_step))
        if stored_state.step > self.step:
            self._set_state(stored_state)

    def finish(self, on_progress: Callable[[Run], None] = lambda run: None, target: int = UNLIMITED) -> None:
        """Move to step `target` or the end of the run, calling `on_progress` ten times a second."""
        while not self.seek(target, deadline=perf_counter() + PROGRESS_INTERVAL_SECONDS):
            on_progress(self)

    def iter_steps(self, target: int = UNLIMITED, run_ahead: bool = False) -> Iterator[Step]:
        """Train up to step `target`, and yield each step.

        `run_ahead` is much faster, but lets the run's position be ahead of the step that is yielded.
        """
        while self.step < target and not self.is_finished:
            previous_state = self.state
            self._advance_segment(SegmentLimits(target if run_ahead else previous_state.step + 1))
            yield from self._replay_steps(previous_state, self.step)

    # Manual changes

    def set_rate(self, rate: Fraction) -> None:
        """Use the learning rate `rate` from the next step on, and discard any later history."""
        self.problem.check_float_range(rate, ())
        self._record_change(rate=None if rate == self._state_before_change.rate else rate)

    def set_values(self, values: Sequence[Number]) -> None:
        """Replace every weight and bias with `values`, and discard any later history."""
        values = tuple(values)
        self.problem.check_float_range(self.state.rate, values)
        self._record_change(values=None if values == self._state_before_change.model.values else values)

    def set_next_row(self, row_index: int) -> None:
        """Make the next step train on row `row_index`, and discard any later history."""
        if not 0 <= row_index < len(self.problem.dataset):
            raise InputError(f"there is no row {row_index + 1:,}")
        self._record_change(row=row_index)

    def extend_to(self, step: int) -> None:
        """Let the run reach `step` through epochs that make no update, by recording an empty change there.

        A stored run may have continued past such an epoch, which would otherwise end it as converged.
        """
        self.history.changes.setdefault(step, NO_CHANGE)

    def replace_problem(self, problem: TrainingProblem) -> None:
        """Switch to `problem`, which may differ only in its test rows and in settings that alter no step.

        If the run might have stopped earlier under `problem`, it rewinds; the caller then seeks again.
        """
        old_settings, new_settings = self.problem.settings, problem.settings
        self.problem = self.trainer.problem = problem
        state = self._state_before_change
        if old_settings.threshold != new_settings.threshold and self._first_converged_step < state.step:
            state = self.history.find_latest_state(self._first_converged_step)
        if (old_settings.epochs, old_settings.updates) != (new_settings.epochs, new_settings.updates):
            if not new_settings.has_explicit_limit:
                state = self.history.find_latest_state(0)  # without limits, any earlier cycle ends the run
            while state.step and self._is_at_limit(state):
                state = self.history.find_latest_state(state.step - 1)
        self._furthest_step = 0
        self._set_state(state)

    def _record_change(self, **fields: Any) -> None:
        """Merge `fields` into the ManualChange at the current step, apply it, and discard later history."""
        step = self.step
        finished_epochs = step // max(1, self.epoch_length)
        self.history.discard_after(step, finished_epochs)
        change = replace(self.history.changes.pop(step, NO_CHANGE), **fields)
        if change != NO_CHANGE:
            self.history.changes[step] = change
        self._cycle_detectors = {
            change_step: detector
            for change_step, detector in self._cycle_detectors.items()
            if change_step < step or change_step == 0
        }
        for detector in self._cycle_detectors.values():
            detector.discard_after(finished_epochs)
        self._furthest_step = 0
        self._set_state(self._state_before_change)

    def _apply_recorded_change(self, state: TrainingState) -> TrainingState:
        """Return `state` with the manual change at its step applied, if there is one."""
        change = self.history.changes.get(state.step)
        return state if change is None else apply_change(self.problem, state, change, self.epoch_length)

    # Snapshots

    def take_snapshot(self) -> RunSnapshot:
        """Return an immutable view of the run at its current step."""
        state, history = self.state, self.history
        finished_epochs, steps_into_epoch = divmod(state.step, max(1, self.epoch_length))
        epoch_ends = history.sample_epoch_ends(finished_epochs)
        last_sampled_epoch = epoch_ends[-1].epoch if epoch_ends else 0
        in_progress: tuple[int, ...] = ()
        if steps_into_epoch:
            in_progress = (0 if self.problem.learner.settings.batch else state.epoch_corrections,)
        elif last_sampled_epoch < finished_epochs <= len(history.updates_per_epoch):
            updates = history.updates_per_epoch[finished_epochs - 1]
            model = self._get_result_model(self._state_before_change)
            epoch_ends += (EpochEnd(finished_epochs, updates, model),)
        return RunSnapshot(
            problem=self.problem,
            step=state.step,
            epoch_length=self.epoch_length,
            rate=state.rate,
            updates=state.updates,
            model=state.model,
            result_model=self.result_model,
            last_step=self.replay_last_step(),
            has_manual_weights=history.changes.get(state.step, NO_CHANGE).values is not None,
            manual_changes=dict(history.changes),
            updates_per_epoch=EpochCounts(history.updates_per_epoch, finished_epochs, in_progress),
            updates_per_row=state.updates_per_row,
            epoch_ends=epoch_ends,
            outcome=self.outcome,
            cycle=self._get_completed_cycle(state),
        )

    def replay_last_step(self) -> Step | None:
        """Return the step that led to the current state, or None at step 0."""
        if not self.step:
            return None
        step = next(self._replay_steps(self._replay_state(self.step - 1), self.step))
        # Reusing the current model object shares its cached properties.
        model = self._state_before_change.model
        return replace(step, before=model if step.after is step.before else step.before, after=model)

    def _get_result_model(self, state: TrainingState) -> Model:
        """Return the model that the learner predicts with at `state`."""
        return self.problem.learner.get_result_model(state.learner_state, state.model, state.step)

    # Stopping conditions

    def _has_converged(self, state: TrainingState) -> bool:
        """Return whether the run ends as converged at `state`."""
        if self.trainer.sampler.samples_mistakes:
            return self.epoch_length > 0 and self._find_next_row(state) == NO_ROW
        if not state.epoch_converged:
            return False
        if self.problem.learner.is_mistake_driven:
            return True
        if state.epoch_unchanged and self.history.find_next_change_step(state.step) is None:
            return True
        # Every error was within the tolerance, but a row may still be on the wrong side of the threshold.
        return self.problem.is_fitted_by(state.model)

    def _compute_step_limit(self, state: TrainingState) -> int:
        """Return the last step allowed. The default limit counts from the last override before `state`."""
        settings = self.problem.settings
        if self.problem.learner.untrainable_reason:
            return 0
        if settings.epochs is not None:
            return settings.epochs * self.epoch_length
        if settings.updates:
            return UNLIMITED
        first_epoch = state.last_override_step // self.epoch_length
        return (first_epoch + self.problem.learner.default_epochs) * self.epoch_length

    def _is_at_limit(self, state: TrainingState) -> bool:
        """Return whether `state` has reached the limit on updates or on steps."""
        if not self.epoch_length:
            return False
        max_updates = self.problem.settings.updates or UNLIMITED
        return state.updates >= max_updates or state.step >= self._compute_step_limit(state)

    def _get_cycle_detector(self, state: TrainingState) -> CycleDetector | None:
        """Return the detector for the epochs since the last change before `state`, if the run can cycle."""
        can_cycle = self.problem.learner.is_mistake_driven and self.trainer.sampler.repeats_each_epoch
        if not (can_cycle and self.epoch_length):
            return None
        change_step = state.last_change_step
        if change_step not in self._cycle_detectors:
            self._cycle_detectors[change_step] = CycleDetector(change_step // self.epoch_length + 1)
        return self._cycle_detectors[change_step]

    def _get_completed_cycle(self, state: TrainingState) -> Cycle | None:
        """Return the detected cycle, if `state` is at or after its end."""
        detector = self._cycle_detectors.get(state.last_change_step)
        cycle = detector.cycle if detector else None
        return cycle if cycle and cycle.end_epoch * self.epoch_length <= state.step else None

    # Training

    def _advance_segment(self, requested: SegmentLimits) -> LoopState:
        """Train one segment within `requested`, record it, move to its end, and return the loop's state."""
        detector = self._get_cycle_detector(self.state)
        result = self._train_segment(self.state, self._plan_segment(requested, detector))
        if result.state.step // self.epoch_length > self.history.finished_epochs:
            has_overrun = detector and not detector.cycle and self._detect_cycle_overrun(detector, result)
            if has_overrun and not self.problem.settings.has_explicit_limit:
                return self._advance_segment(requested)  # the new plan stops at the end of the cycle
            self._record_epochs(result)
        self.history.record_state(result.state)
        self._set_state(result.state)
        return result.loop_state

    def _plan_segment(self, requested: SegmentLimits, detector: CycleDetector | None) -> SegmentLimits:
        """Narrow `requested` to the run's limits, the next curve point and a cycle that would end the run."""
        state, finished_epochs = self.state, self.history.finished_epochs
        step_limit = self._compute_step_limit(state)
        stop_step = min(requested.stop_step, step_limit)
        if self._record_curve and self.problem.learner.result_name:
            # The loop logs each epoch's weights, but a pocket or an average is known only after a segment.
            stop_step = min(stop_step, find_next_curve_epoch(finished_epochs) * self.epoch_length)
        if detector and not self.problem.settings.has_explicit_limit:
            # A cycle is detected only after a segment, so bound the work that could be wasted past its end.
            stop_epoch = detector.cycle.end_epoch if detector.cycle else 2 * finished_epochs + 8
            if stop_epoch * self.epoch_length > state.step:
                stop_step = min(stop_step, stop_epoch * self.epoch_length)
        update_limit = self.problem.settings.updates
        return SegmentLimits(
            stop_step=stop_step,
            max_updates=update_limit - state.updates if update_limit else UNLIMITED,
            stop_at_mistake=requested.stop_at_mistake,
            seconds=requested.seconds,
            remaining_steps=0 if update_limit else step_limit - state.step,
        )

    def _train_segment(self, state: TrainingState, segment: SegmentLimits) -> SegmentResult:
        """Train from `state` within `segment`, stopping at the next manual change and taking a forced row."""
        if changes := self.history.changes:
            segment = segment._replace(
                stop_step=min(segment.stop_step, self.history.find_next_change_step(state.step) or UNLIMITED),
                forced_row=changes.get(state.step, NO_CHANGE).row,
            )
        return self.trainer.train_segment(state, segment)

    def _detect_cycle_overrun(self, detector: CycleDetector, result: SegmentResult) -> bool:
        """Pass the new epochs of `result` to `detector`. Return whether a cycle ended before `result` did."""
        first_logged_epoch = self.step // self.epoch_length + 1
        last_epoch = result.state.step // self.epoch_length
        if result.state.epoch_converged:
            last_epoch -= 1  # a converged epoch repeats the previous weights, but is not a cycle
        detector.observe_epochs(
            first_epoch=self.history.finished_epochs + 1,
            last_epoch=last_epoch,
            get_logged_weights=lambda epoch: result.get_epoch_weights(epoch - first_logged_epoch),
            replay_weights=self._replay_epoch_weights,
        )
        cycle = detector.cycle
        return cycle is not None and cycle.end_epoch * self.epoch_length < result.state.step

    def _record_epochs(self, result: SegmentResult) -> None:
        """Add the update counts and the curve points of the new epochs of `result` to the history."""
        first_logged_epoch = self.step // self.epoch_length + 1
        last_epoch = result.state.step // self.epoch_length
        epoch = self.history.finished_epochs
        self.history.record_epochs(result.updates_per_epoch[epoch + 1 - first_logged_epoch :])
        if not self._record_curve:
            return
        while (epoch := find_next_curve_epoch(epoch)) <= last_epoch:
            index = epoch - first_logged_epoch
            if self.problem.learner.result_name:
                model = self._get_result_model(result.state)  # the segment was planned to end at this epoch
            else:
                model = self.state.model.replace_scaled_weights(result.get_epoch_weights(index))
            self.history.epoch_ends.append(EpochEnd(epoch, result.updates_per_epoch[index], model))

    def _set_state(self, state: TrainingState) -> None:
        """Move to `state`, apply any manual change there, and make a final check for a cycle at a limit."""
        self._state_before_change = state
        self.state = self._apply_recorded_change(state)
        self._furthest_step = max(self._furthest_step, state.step)
        if state.epoch_converged:
            self._first_converged_step = min(self._first_converged_step, state.step)
        elif self._is_at_limit(self.state) and (detector := self._get_cycle_detector(self.state)):
            epoch = state.step // self.epoch_length
            detector.check_final_epoch(epoch, self._iter_later_weights(epoch), self._replay_epoch_weights)

    # Replay, which leaves the position unchanged

    def _replay_state(self, step: int, with_change: bool = True) -> TrainingState:
        """Return the state at the already visited `step`, with any manual change there if `with_change`."""
        state = self.history.find_latest_state(step)
        segment = SegmentLimits(step, seconds=MAX_SEGMENT_SECONDS)
        while state.step < step:
            state = self._train_segment(self._apply_recorded_change(state), segment).state
            self.history.record_state(state)
        return self._apply_recorded_change(state) if with_change else state

    def _replay_rows(self, state: TrainingState, stop_step: int) -> Iterator[ReplayedStep]:
        """Yield the result of each step from `state` to `stop_step`."""
        forced_row = self.history.changes.get(state.step, NO_CHANGE).row
        return self.trainer.replay_rows(state, SegmentLimits(stop_step, forced_row=forced_row))

    def _replay_steps(self, state: TrainingState, stop_step: int) -> Iterator[Step]:
        """Yield each step from `state` to `stop_step`, which must lie within one segment."""
        problem, previous_model = self.problem, state.model
        rate = problem.learner.compute_rate(state.step, state.rate)
        exact_errors = EXACT_ERRORS if problem.is_exact else {}
        for loop_state, model, pending_deltas in self._replay_rows(state, stop_step):
            yield Step(
                problem=problem,
                number=loop_state.step,
                epoch=(loop_state.step - 1) // self.epoch_length + 1,
                row=loop_state.row,
                target=problem.dataset.labels[loop_state.row],
                error=exact_errors.get(loop_state.error, loop_state.error),
                rate=rate,
                updated=loop_state.corrected,
                before=previous_model,
                after=model,
                pending_deltas=pending_deltas,
            )
            previous_model = model

    def _find_next_row(self, state: TrainingState) -> int:
        """Return the row index for the step after `state`, or NO_ROW if no mistake is left to sample."""
        if self._next_row_cache[0] is not state:
            loop_state = next(self._replay_rows(state, state.step + 1)).loop_state
            self._next_row_cache = (state, loop_state.row)
        return self._next_row_cache[1]

    def _replay_epoch_weights(self, epoch: int) -> Hashable:
        """Return the scaled weights at the end of the already finished `epoch`."""
        return self._replay_state(epoch * self.epoch_length, with_change=False).model.scaled_weights

    def _iter_later_weights(self, epoch: int) -> Iterator[Hashable]:
        """Yield the scaled weights at the end of each epoch after `epoch`, ignoring the run's limits."""
        state = self._replay_state(epoch * self.epoch_length)
        while not state.epoch_converged:
            segment = SegmentLimits(self.find_epoch_boundary(state.step, direction=1))
            state = self.trainer.train_segment(state, segment).state
            if state.step % self.epoch_length == 0:
                yield state.model.scaled_weights
