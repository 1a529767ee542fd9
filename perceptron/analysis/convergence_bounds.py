"""The two quantities that the perceptron convergence theorem bounds, measured along a run.

After k updates, the projection of the weights on a separator w* is at least kγ, and their norm is at
most R√k.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot
from time import perf_counter
from typing import NamedTuple

import numpy as np

from perceptron.analysis.separability.constraints import normalize_weights
from perceptron.analysis.separability.result import Hyperplane
from perceptron.models.model import Model
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import JitPolicy, Run
from perceptron.training.snapshot import RunSnapshot

MAX_REPLAYED_UPDATES = 300
REPLAY_TIMEOUT = 0.15  # seconds


class WeightGrowth(NamedTuple):
    """The size of w, the weights and bias divided by the learning rate, after `update_count` updates."""

    update_count: int
    projection: float  # w·w*, for a separator w* of norm 1
    norm: float


def replay_first_updates(
    problem: TrainingProblem, changes: dict[int, ManualChange], separator: Hyperplane
) -> list[WeightGrowth]:
    """Replay `problem` with its manual `changes`, and measure each first update against `separator`.

    The replay is needed because a run keeps few of its early weights. It stops after
    MAX_REPLAYED_UPDATES updates or REPLAY_TIMEOUT seconds.
    """
    run = Run(problem, changes, jit_policy=JitPolicy(enabled=False), record_curve=False)
    deadline = perf_counter() + REPLAY_TIMEOUT
    models = {0: run.state.model}
    while not run.is_finished and len(models) <= MAX_REPLAYED_UPDATES and perf_counter() < deadline:
        run.seek(deadline=deadline, until_mistake=True)
        models[run.state.updates] = run.state.model
    return _measure_models(models, run.state.rate, separator)


def compute_weight_growth(
    snapshot: RunSnapshot, separator: Hyperplane, first_updates: Sequence[WeightGrowth] = ()
) -> list[WeightGrowth]:
    """Return the growth along `separator` up to `snapshot`.

    The points are the `first_updates` from `replay_first_updates`, then the later ends of epochs, then
    the snapshot itself.
    """
    replayed = [growth for growth in first_updates if growth.update_count < snapshot.updates]
    epoch_models = _collect_epoch_models(snapshot)
    models = {count: model for count, model in epoch_models.items() if count >= len(replayed)}
    models[snapshot.updates] = snapshot.model
    return replayed + _measure_models(models, snapshot.rate, separator)


def _collect_epoch_models(snapshot: RunSnapshot) -> dict[int, Model]:
    """Return the model at each recorded end of an epoch in `snapshot`, keyed by the updates made so far."""
    if snapshot.problem.learner.result_name:  # the recorded models are then not the training weights
        return {}
    updates_per_epoch = snapshot.updates_per_epoch.recorded_counts
    models, update_count, previous_epoch = {}, 0, 0
    for epoch_end in snapshot.epoch_ends:
        if epoch_end.epoch <= len(updates_per_epoch):
            update_count += int(np.asarray(updates_per_epoch[previous_epoch : epoch_end.epoch]).sum())
            previous_epoch = epoch_end.epoch
            models[update_count] = epoch_end.result_model
    return models


def _measure_models(models: dict[int, Model], rate: Fraction, separator: Hyperplane) -> list[WeightGrowth]:
    """Return the growth along `separator` of each of `models`, which are keyed by update count."""
    direction = np.array(normalize_weights(separator), float)
    direction /= hypot(*direction)
    measurements = []
    for update_count, model in models.items():
        # The `normalized_weights` of an exact model are divided by their largest magnitude.
        scale = model.to_value(max(map(abs, model.scaled_weights[0]))) if model.weight_scale else 1
        weights = model.normalized_weights[0] * float(scale / rate)
        measurements.append(WeightGrowth(update_count, float(weights @ direction), hypot(*weights)))
    return measurements
