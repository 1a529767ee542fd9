"""The training loop: it applies a learner's step function to the rows, and logs the updates.

Numba compiles it for long runs, so it uses only plain loops and indexing. A *correction* is a row that
changes the deltas; an *update* changes the weights. They differ only in batch mode.
"""

from typing import Any, NamedTuple

from perceptron import rule
from perceptron.learners.base import DIVERGENCE_THRESHOLD, StepFunction, StepParameters
from perceptron.training.sampling import draw_random_row

NO_SALT = -1
NO_ROW = -1

# The number of rows visited, the index of the last one, and the step function's result for it.
ScanResult = tuple[int, int, float, bool, bool]


class LoopData(NamedTuple):
    """The training rows and their order."""

    inputs: Any  # each row ends with the bias input
    labels: Any
    order: Any  # row indices for one or more complete epochs
    epoch_length: int
    salt: int  # seeds the sampling of random mistakes; NO_SALT to follow `order`


class LoopWeights(NamedTuple):
    """The mutable weights, and the settings that govern their updates."""

    units: Any
    deltas: Any  # `units` itself; in batch mode or with momentum, the changes that the next update makes
    fixed_biases: Any  # empty if the biases are trained
    batch: bool
    momentum: float  # the fraction of an update that is carried into the next
    convergence_tolerance: float


class LoopLog(NamedTuple):
    """Preallocated output buffers for one call of `run_loop`."""

    updates_per_epoch: Any
    epoch_end_weights: Any  # the units after each finished epoch
    updates_per_row: Any  # empty if they are not counted
    weight_history: Any  # the first unit after each update; empty if the learner doesn't need it
    weight_history_steps: Any  # the step of each of those updates


class LoopLimits(NamedTuple):
    """The conditions that end one call of `run_loop`."""

    steps: int
    updates: int
    corrections: int
    random_draws: int  # rows drawn in search of random mistakes
    stop_at_mistake: bool


class LoopState(NamedTuple):
    """The loop's position and epoch counters, and what its last call did."""

    step: int
    epoch_corrections: int
    epoch_has_error: bool
    updates: int = 0  # in the last call
    row: int = NO_ROW  # this field and the next three describe the last step
    error: float = 0.0
    corrected: bool = False
    misclassified: bool = False


def run_loop(
    step_function: StepFunction,
    data: LoopData,
    weights: LoopWeights,
    parameters: StepParameters,
    log: LoopLog,
    limits: LoopLimits,
    order_index: int,
    state: LoopState,
) -> LoopState:
    """Train from `state`, starting at row `data.order[order_index]`, and return the new state.

    Modifies `weights` and `log` in place. Stops at one of `limits`, on divergence, after an epoch with
    no error above the tolerance, or, when sampling mistakes, if no row is misclassified.
    """
    epoch_length, batch, tolerance = data.epoch_length, weights.batch, weights.convergence_tolerance
    step, epoch_corrections, epoch_has_error = state.step, state.epoch_corrections, state.epoch_has_error
    last_step, stop_at_mistake = step + limits.steps, limits.stop_at_mistake
    updates = corrections = epoch_index = random_draws = row = 0
    error = parameters.rate * 0  # a zero of the rate's type, since Numba needs one type per variable
    corrected = misclassified = should_stop = False

    while step < last_step and not should_stop:
        epoch_stop = min(last_step, step - step % epoch_length + epoch_length)
        while step < epoch_stop:
            if data.salt == NO_SALT:
                step_count, row, error, corrected, misclassified = train_until_update(
                    step_function, data, weights, parameters, order_index, order_index + epoch_stop - step
                )
            else:
                draw_count, row, error, corrected, misclassified = train_on_random_mistake(
                    step_function, data, weights, parameters, step
                )
                step_count = 1
                random_draws += draw_count
                if not corrected:
                    return LoopState(step, epoch_corrections, False, updates, NO_ROW, 0.0, False, False)
            step += step_count
            order_index += step_count
            if corrected:
                corrections += 1
                epoch_corrections += 1
                epoch_has_error = epoch_has_error or abs(error) > tolerance
                if len(log.updates_per_row):
                    log.updates_per_row[row] += 1
                if not batch:
                    if weights.momentum:
                        apply_deltas(weights)
                    finish_update(weights, log, updates, step)
                    updates += 1
                should_stop = (
                    corrections == limits.corrections
                    or updates == limits.updates
                    or abs(error) > DIVERGENCE_THRESHOLD
                    or random_draws > limits.random_draws
                )
            if should_stop or (misclassified and stop_at_mistake):
                should_stop = True
                break

        if step % epoch_length == 0:
            if batch and epoch_corrections:
                apply_deltas(weights)
                finish_update(weights, log, updates, step)
                updates += 1
            log.updates_per_epoch[epoch_index] = min(epoch_corrections, 1) if batch else epoch_corrections
            for k in range(len(weights.units)):
                copy_weights(weights.units[k], log.epoch_end_weights[epoch_index, k])
            should_stop = should_stop or not epoch_has_error or updates == limits.updates
            if should_stop or step == last_step:
                break
            epoch_index += 1
            order_index %= len(data.order)
            epoch_corrections, epoch_has_error = 0, False
    return LoopState(
        step, epoch_corrections, epoch_has_error, updates, int(row), float(error), corrected, misclassified
    )


def train_until_update(
    step_function: StepFunction,
    data: LoopData,
    weights: LoopWeights,
    parameters: StepParameters,
    start_index: int,
    stop_index: int,
) -> ScanResult:
    """Train on `data.order[start_index:stop_index]`, stopping after the first correction or mistake."""
    inputs, labels, order = data.inputs, data.labels, data.order
    units, deltas = weights.units, weights.deltas
    index = start_index
    while True:
        row = order[index]
        error, corrected, misclassified = step_function(
            units, deltas, inputs[row], row, labels[row], parameters
        )
        index += 1
        if corrected or misclassified or index == stop_index:
            return index - start_index, int(row), error, corrected, misclassified


def train_on_random_mistake(
    step_function: StepFunction, data: LoopData, weights: LoopWeights, parameters: StepParameters, step: int
) -> ScanResult:
    """Draw rows of `data` for `step` until one causes a correction, or until every row has been tried."""
    draw_count = 0
    while True:
        row = draw_random_row(data.salt, step, draw_count, len(data.labels))
        error, corrected, misclassified = step_function(
            weights.units, weights.deltas, data.inputs[row], row, data.labels[row], parameters
        )
        draw_count += 1
        if corrected or draw_count > 4 * len(data.labels):  # see `draw_random_row`
            return draw_count, row, error, corrected, misclassified


def apply_deltas(weights: LoopWeights) -> None:
    """Add `weights.deltas` to `weights.units`, and keep the fraction `weights.momentum` of each delta."""
    for k in range(len(weights.units)):
        rule.update_weights(weights.units[k], weights.deltas[k], 1, 1)
        for j in range(len(weights.deltas[k])):
            weights.deltas[k][j] *= weights.momentum


def finish_update(weights: LoopWeights, log: LoopLog, update_index: int, step: int) -> None:
    """Restore any fixed biases in `weights`, and store them and `step` in `log` at `update_index`."""
    for k in range(len(weights.fixed_biases)):
        weights.units[k][-1] = weights.fixed_biases[k]
    if len(log.weight_history):
        log.weight_history_steps[update_index] = step
        copy_weights(weights.units[0], log.weight_history[update_index])


def copy_weights(source: Any, destination: Any) -> None:
    """Copy `source` into `destination`, element by element."""
    for j in range(len(source)):
        destination[j] = source[j]
