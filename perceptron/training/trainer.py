"""Training in segments. A segment is one call of the loop, compiled when that is safe and worthwhile."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.learners.base import DIVERGENCE_THRESHOLD, StepParameters
from perceptron.models.model import Model, ScaledWeights
from perceptron.training import loop
from perceptron.training.acceleration.candidate_filter import CandidateFilter
from perceptron.training.acceleration.input_buffer import OverflowBudget, get_input_buffer
from perceptron.training.acceleration.jit_policy import JitPolicy, get_shared_policy
from perceptron.training.history import TrainingState
from perceptron.training.loop import LoopData, LoopLimits, LoopLog, LoopState, LoopWeights
from perceptron.training.problem import TrainingProblem
from perceptron.training.sampling import RowSampler

UNLIMITED = 2**62
# Approximate multiplications per second. They size a segment so that key presses are not delayed.
INTERPRETED_THROUGHPUT = 8e6
COMPILED_THROUGHPUT = 1e9
EVALUATION_THROUGHPUT = 2e9
RECORD_COST_IN_ROWS = 100  # recording an update, without evaluating it, costs as much as scoring these
MAX_LOGGED_WEIGHTS = 100_000  # in one segment
EMPTY_BUFFER: Any = ()
SINGLE_STEP_LIMITS = LoopLimits(
    steps=1, updates=UNLIMITED, corrections=1, random_draws=UNLIMITED, stop_at_mistake=False
)
ZERO_STEP_LIMITS = LoopLimits(steps=0, updates=0, corrections=0, random_draws=0, stop_at_mistake=False)


class SegmentLimits(NamedTuple):
    """The upper limits of a segment, which takes at least one step and may stop after any."""

    stop_step: int
    max_updates: int = UNLIMITED
    stop_at_mistake: bool = False
    seconds: float = 0.002
    forced_row: int | None = None  # take one step, on this row instead of the sampler's
    remaining_steps: int = 0  # until the run's limit, or 0 if unknown; used to decide whether to compile


class SegmentResult(NamedTuple):
    """The state after a segment, and the results of the epochs that it finished."""

    state: TrainingState
    loop_state: LoopState
    updates_per_epoch: list[int]
    get_epoch_weights: Callable[[int], ScaledWeights]  # takes an index into `updates_per_epoch`


class ReplayedStep(NamedTuple):
    """The loop state and the model after a step, and `TrainingState.pending_deltas` before it."""

    loop_state: LoopState
    model: Model
    pending_deltas: ScaledWeights


class LoopArguments(NamedTuple):
    """The arguments of `loop.run_loop` between the step function and the position."""

    data: LoopData
    weights: LoopWeights
    parameters: StepParameters
    log: LoopLog
    limits: LoopLimits


class Trainer:
    """Converts training states to the loop's buffers and back. It keeps no position of its own."""

    def __init__(self, problem: TrainingProblem, jit_policy: JitPolicy, seed: int) -> None:
        """`seed` determines the row order."""
        self.problem = problem
        self.jit_policy = jit_policy
        self.sampler = RowSampler(problem.settings, len(problem.dataset), seed)
        self._step_function = problem.learner.get_step_function()
        self._row_cost = problem.row_cost
        self._has_pending_deltas = bool(problem.learner.settings.batch or problem.learner.settings.momentum)
        self._has_padding = len(set(problem.learner.unit_sizes)) > 1
        self._input_buffer = get_input_buffer(problem.learner.training_matrix, problem.learner.has_bias)

    @cached_property
    def _candidate_filter(self) -> CandidateFilter:
        return CandidateFilter(self.problem.examples, self.problem.decision_rule)

    def share_jit_policy(self) -> None:
        """Start a job under the process's policy for this learner, so that short runs add up to compiling."""
        self.jit_policy = get_shared_policy(self._step_function)
        self.jit_policy.start_job()

    def train_segment(self, state: TrainingState, segment: SegmentLimits) -> SegmentResult:
        """Train from `state` within the limits of `segment`, and return the result."""
        order, order_index = self._get_row_order(state, segment)
        max_steps = self._count_available_steps(state, segment, len(order) - order_index)
        parameters = self._build_step_parameters(state)
        start_time = perf_counter()
        budget = self._compute_overflow_budget(state, parameters) if max_steps > 1 else None
        compiled_loop = self._get_compiled_loop(state, parameters, order, budget) if budget else None
        limits = self._compute_loop_limits(segment, max_steps, budget if compiled_loop else None)
        arguments = self._build_loop_arguments(
            state, parameters, order, limits, compiled=bool(compiled_loop), forced_row=segment.forced_row
        )
        loop_state = LoopState(state.step, state.epoch_corrections, state.epoch_has_error)
        if compiled_loop:
            loop_state = compiled_loop(*arguments, order_index, loop_state)
        else:
            loop_state = loop.run_loop(self._step_function, *arguments, order_index, loop_state)
            if budget:  # compiled code could have run this segment
                seconds = perf_counter() - start_time
                self.jit_policy.add_interpreted_time(seconds)
                if segment.remaining_steps:
                    seconds_per_step = seconds / max(1, loop_state.step - state.step)
                    self.jit_policy.set_remaining_time(seconds_per_step * segment.remaining_steps)
        return self._build_result(state, loop_state, arguments.weights, arguments.log)

    def replay_rows(self, state: TrainingState, segment: SegmentLimits) -> Iterator[ReplayedStep]:
        """Yield each step from `state` to `segment.stop_step`."""
        order, first_index = self._get_row_order(state, segment)
        parameters = self._build_step_parameters(state)
        arguments = self._build_loop_arguments(
            state, parameters, order, SINGLE_STEP_LIMITS, compiled=False, forced_row=segment.forced_row
        )
        model = state.model
        loop_state = LoopState(state.step, state.epoch_corrections, epoch_has_error=True)
        for step in range(state.step + 1, segment.stop_step + 1):
            order_index = (first_index + loop_state.step - state.step) % len(order)
            pending_deltas = (
                self._to_scaled_weights(arguments.weights.deltas) if self._has_pending_deltas else ()
            )
            loop_state = loop.run_loop(self._step_function, *arguments, order_index, loop_state)
            if loop_state.updates:
                model = model.replace_scaled_weights(self._to_scaled_weights(arguments.weights.units))
            yield ReplayedStep(loop_state, model, pending_deltas)
            if step % self.sampler.epoch_length == 0:
                loop_state = LoopState(step, epoch_corrections=0, epoch_has_error=True)

    def _get_row_order(self, state: TrainingState, segment: SegmentLimits) -> tuple[Array, int]:
        """Return the row indices for `segment`, and the position in them of the row after `state`."""
        if segment.forced_row is not None:
            return np.array([segment.forced_row], np.uint32), 0
        return self.sampler.get_row_order(state.step)

    def _build_step_parameters(self, state: TrainingState) -> StepParameters:
        """Return the step function's parameters for the model and the rate at `state`."""
        learner = self.problem.learner
        return learner.build_step_parameters(state.model, learner.compute_rate(state.step, state.rate))

    def _count_available_steps(self, state: TrainingState, segment: SegmentLimits, rows_left: int) -> int:
        """Return the steps from `state` until `segment` ends, the rate decays or a shuffle runs out.

        `rows_left` is the number of rows that remain in the current block of the row order.
        """
        if segment.forced_row is not None:
            return 1
        step_count = segment.stop_step - state.step
        if decay_interval := self.problem.learner.settings.ease:
            step_count = min(step_count, decay_interval - state.step % decay_interval)
        if not (self.sampler.repeats_each_epoch or self.sampler.samples_mistakes):
            step_count = min(step_count, rows_left)
        return step_count

    def _compute_loop_limits(
        self, segment: SegmentLimits, max_steps: int, compiled_budget: OverflowBudget | None
    ) -> LoopLimits:
        """Return limits that keep `segment` within `max_steps`, its time and the size of the log.

        `compiled_budget` is None if the loop will be interpreted.
        """
        learner = self.problem.learner
        throughput = COMPILED_THROUGHPUT if compiled_budget else INTERPRETED_THROUGHPUT
        max_rows = max(1, int(segment.seconds * throughput) // self._row_cost)
        max_logged_models = MAX_LOGGED_WEIGHTS // self._row_cost + 1
        steps = min(max_steps, max_rows, max_logged_models * self.sampler.epoch_length)
        corrections = steps
        if compiled_budget:
            corrections = min(corrections, compiled_budget.corrections)
        if not learner.settings.batch:
            corrections = min(corrections, segment.max_updates)
        if learner.result_name:
            rows_per_update = (
                len(self.problem.dataset) if learner.evaluates_each_update else RECORD_COST_IN_ROWS
            )
            affordable_updates = int(segment.seconds * EVALUATION_THROUGHPUT) // (
                self._row_cost * rows_per_update
            )
            corrections = min(corrections, max_logged_models, affordable_updates + 1)
        return LoopLimits(
            steps=steps,
            updates=segment.max_updates,
            corrections=corrections,
            random_draws=max_rows,
            stop_at_mistake=segment.stop_at_mistake,
        )

    def _compute_overflow_budget(
        self, state: TrainingState, parameters: StepParameters
    ) -> OverflowBudget | None:
        """Return how far compiled code can safely train from `state` with `parameters`, or None."""
        learner = self.problem.learner
        max_weight = _find_max_abs(state.model.scaled_weights)
        if state.pending_deltas:
            max_weight += _find_max_abs(state.pending_deltas)
        return self._input_buffer.compute_overflow_budget(
            max_weight,
            parameters.rate,
            parameters.margin,
            uses_sign_only=learner.is_mistake_driven and not learner.is_multiclass,
        )

    def _get_compiled_loop(
        self, state: TrainingState, parameters: StepParameters, order: Array, budget: OverflowBudget
    ) -> Callable[..., LoopState] | None:
        """Return the compiled loop for `budget` if it is loaded. The other arguments fix its types."""

        def build_warm_up_arguments() -> tuple[Any, ...]:
            arguments = self._build_loop_arguments(state, parameters, order, ZERO_STEP_LIMITS, compiled=True)
            return *arguments, 0, LoopState(step=0, epoch_corrections=0, epoch_has_error=False)

        return self.jit_policy.get_compiled_loop(
            loop.run_loop,
            self._step_function,
            sign_only=budget.sign_only,
            dtype=self._input_buffer.dtype,
            build_warm_up_arguments=build_warm_up_arguments,
        )

    def _build_loop_arguments(
        self,
        state: TrainingState,
        parameters: StepParameters,
        order: Array,
        limits: LoopLimits,
        *,
        compiled: bool,
        forced_row: int | None = None,
    ) -> LoopArguments:
        """Return new buffers for training from `state`: arrays if `compiled`, and otherwise faster lists."""
        learner, epoch_length = self.problem.learner, self.sampler.epoch_length
        settings, scaled_weights = learner.settings, state.model.scaled_weights
        dtype: type = float
        if state.model.weight_scale is not None:
            dtype = np.int64 if compiled else object
        width = max(learner.unit_sizes)
        units = deltas = _pad_units(scaled_weights, width)
        if self._has_pending_deltas:
            deltas = _pad_units(state.pending_deltas or ((),) * len(scaled_weights), width)
        # In a padded unit this is the padding; a network keeps its own biases fixed.
        fixed_biases: Any = [unit[-1] for unit in units] if settings.fixed_bias else EMPTY_BUFFER
        salt = self.sampler.salt if self.sampler.samples_mistakes and forced_row is None else loop.NO_SALT
        if compiled:
            units = np.array(units, dtype)
            deltas = np.array(deltas, dtype) if self._has_pending_deltas else units
            fixed_biases = np.array(fixed_biases, dtype)
            # Indexing a tuple would cost a branch for each row.
            tie_labels = np.array(parameters.tie_labels)
            parameters = parameters._replace(
                tie_labels=tie_labels, extra=_convert_lists_to_arrays(parameters.extra)
            )
            data = LoopData(self._input_buffer.array, learner.examples.targets, order, epoch_length, salt)
        else:
            data = LoopData(self._input_buffer.lists, learner.examples.labels, order.data, epoch_length, salt)
        history_length = limits.corrections + 1 if learner.result_name else 0
        needs_history_arrays = history_length or compiled
        max_epochs = min(limits.steps // epoch_length, limits.corrections) + 2
        log = LoopLog(
            updates_per_epoch=np.empty(max_epochs, np.uint32),
            epoch_end_weights=np.empty((max_epochs, len(scaled_weights), width), dtype),
            updates_per_row=state.updates_per_row.copy(),
            weight_history=np.empty((history_length, width), dtype) if needs_history_arrays else EMPTY_BUFFER,
            weight_history_steps=np.empty(history_length, np.int64) if needs_history_arrays else EMPTY_BUFFER,
        )
        momentum = float(settings.momentum) if dtype is float else 0
        weights = LoopWeights(
            units, deltas, fixed_biases, settings.batch, momentum, learner.convergence_tolerance
        )
        return LoopArguments(data, weights, parameters, log, limits)

    def _build_result(
        self, state: TrainingState, loop_state: LoopState, weights: LoopWeights, log: LoopLog
    ) -> SegmentResult:
        """Return the result of the segment that began at `state` and left `loop_state`, `weights`, `log`."""
        epoch_length, updates = self.sampler.epoch_length, loop_state.updates
        model, learner_state = state.model, state.learner_state
        if updates:
            model = model.replace_scaled_weights(self._to_scaled_weights(weights.units))
            if self.problem.learner.result_name:
                learner_state = self._update_learner_state(
                    learner_state, model, log.weight_history[:updates], log.weight_history_steps[:updates]
                )
        ends_epoch = loop_state.step % epoch_length == 0 and loop_state.step > state.step
        epoch_converged = ends_epoch and not loop_state.epoch_has_error
        new_state = TrainingState(
            step=loop_state.step,
            model=model,
            rate=state.rate,
            learner_state=learner_state,
            updates_per_row=log.updates_per_row if updates or weights.batch else state.updates_per_row,
            updates=state.updates + updates,
            pending_deltas=self._to_scaled_weights(weights.deltas) if self._has_pending_deltas else (),
            epoch_corrections=0 if ends_epoch else loop_state.epoch_corrections,
            epoch_has_error=loop_state.epoch_has_error and not ends_epoch,
            epoch_converged=epoch_converged,
            epoch_unchanged=epoch_converged and not loop_state.epoch_corrections,
            diverged=abs(loop_state.error) > DIVERGENCE_THRESHOLD,
            last_change_step=state.last_change_step,
            last_override_step=state.last_override_step,
        )
        epoch_count = loop_state.step // epoch_length - state.step // epoch_length
        return SegmentResult(
            state=new_state,
            loop_state=loop_state,
            updates_per_epoch=log.updates_per_epoch[:epoch_count].tolist(),
            get_epoch_weights=lambda index: self._to_scaled_weights(log.epoch_end_weights[index]),
        )

    def _update_learner_state(
        self, learner_state: Any, model: Model, weight_history: Array, steps: Array
    ) -> Any:
        """Return `Learner.record_updates` of the arguments, without the weights that can't be the best."""
        learner = self.problem.learner
        if learner.evaluates_each_update:
            best_error_count = learner.get_known_error_count(learner_state, converged=False)
            indices = self._candidate_filter.prune_candidates(weight_history, best_error_count)
            weight_history, steps = weight_history[indices], steps[indices]
        if not len(weight_history):
            return learner_state
        return learner.record_updates(learner_state, model, weight_history, steps)

    def _to_scaled_weights(self, padded_units: Any) -> ScaledWeights:
        """Return `padded_units`, a list or an array, as tuples without their padding."""
        units = padded_units if isinstance(padded_units, list) else padded_units.tolist()
        if not self._has_padding:
            return tuple(map(tuple, units))
        sizes = self.problem.learner.unit_sizes
        return tuple(tuple(unit[:size]) for unit, size in zip(units, sizes, strict=True))


def _pad_units(scaled_weights: ScaledWeights, width: int) -> Any:
    """Return each unit of `scaled_weights` as a list, zero-padded to `width` so that they fit one array."""
    return [[*unit, *[0] * (width - len(unit))] for unit in scaled_weights]


def _convert_lists_to_arrays(value: Any) -> Any:
    """Return `value` as an array if it is a list, or with each field converted if it is a NamedTuple."""
    if isinstance(value, tuple):
        return value._make(map(_convert_lists_to_arrays, value))  # type: ignore[attr-defined]
    return np.array(value) if isinstance(value, list) else value


def _find_max_abs(scaled_weights: ScaledWeights) -> Any:
    """Return the largest magnitude in `scaled_weights`."""
    return max(max(map(max, scaled_weights)), -min(map(min, scaled_weights)))
