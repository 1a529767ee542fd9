"""The weights that a run passes through. A run stores few of them, so they are found by replaying it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from perceptron.models.model import Model
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import UNLIMITED, JitPolicy, Run
from perceptron.training.snapshot import RunSnapshot

MAX_REPLAYED_MULTIPLICATIONS = 500_000  # about a tenth of a second, interpreted
DENSE_POINT_COUNT = 100  # the spacing of the points grows by one step, or one batch, after each this many


class PathPoint(NamedTuple):
    """The weights being trained, after `step` steps."""

    step: int
    model: Model


def replay_weight_path(
    problem: TrainingProblem, changes: Mapping[int, ManualChange], stop_step: int = UNLIMITED
) -> list[PathPoint]:
    """Return the start of `problem` under the manual `changes`, and the weights after its updates.

    The replay ends with the run, at `stop_step`, or after MAX_REPLAYED_MULTIPLICATIONS. Its limit is not a
    time, so the same run always has the same path.
    """
    run = Run(problem, dict(changes), jit_policy=JitPolicy(enabled=False), record_curve=False)
    stop_step = min(stop_step, MAX_REPLAYED_MULTIPLICATIONS // problem.row_cost)
    steps_per_update = run.epoch_length if problem.learner.settings.batch else 1
    path = [PathPoint(0, run.state.model)]
    while not run.is_finished and run.step + steps_per_update <= stop_step:
        update_index = run.step // steps_per_update
        next_step = (update_index + 1 + update_index // DENSE_POINT_COUNT) * steps_per_update
        run.seek(min(next_step, stop_step, run.history.find_next_change_step(run.step) or UNLIMITED))
        if run.state.model != path[-1].model:
            path.append(PathPoint(run.step, run.state.model))
    return path


def join_weight_path(replayed_path: Sequence[PathPoint], snapshot: RunSnapshot) -> list[PathPoint]:
    """Return the path up to `snapshot`: `replayed_path`, the later ends of epochs, and the last step."""
    path = [point for point in replayed_path if point.step < snapshot.step]
    later_points = []
    if not snapshot.problem.learner.result_name:  # otherwise the recorded models are not the ones trained
        later_points = [
            PathPoint(end.epoch * snapshot.epoch_length, end.result_model) for end in snapshot.epoch_ends
        ]
    if snapshot.last_step:
        later_points.append(PathPoint(snapshot.step - 1, snapshot.last_step.before))
    for point in later_points:
        if path and path[-1].step < point.step < snapshot.step:
            path.append(point)
    return [*path, PathPoint(snapshot.step, snapshot.model)]


def replay_previous_model(snapshot: RunSnapshot) -> Model | None:
    """Return the weights from before the latest update of `snapshot`, or None if it has made none."""
    if not snapshot.updates:
        return None
    if snapshot.last_step and snapshot.last_step.before is not snapshot.last_step.after:
        return snapshot.last_step.before
    run = Run(snapshot.problem, dict(snapshot.manual_changes), record_curve=False)

    def count_updates(step: int) -> int:
        run.skip_to_checkpoint(step)
        run.seek(step)
        return run.state.updates

    run.seek(bisect_left(range(snapshot.step), snapshot.updates, key=count_updates) - 1)
    return run.state.model
