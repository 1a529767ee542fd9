"""The series that a learning curve plots, for the terminal and for figures."""

from collections.abc import Sequence
from math import log10
from typing import NamedTuple

from perceptron.models.metrics import Examples
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot

EpochSeries = list[tuple[int, float]]  # (epoch, value) pairs
LOG_SCALE_RATIO = 1e4  # a loss that grows by more than this factor is plotted as its logarithm


class LearningCurves(NamedTuple):
    """Series that share a y axis."""

    y_label: str
    training_series: list[EpochSeries]  # one for each run
    test_series: EpochSeries  # the last run's test error; empty if it has no test rows
    counts_updates: bool = False  # the values are update counts, and therefore integers


def compute_progress_series(snapshot: RunSnapshot, *, wait: bool = False) -> EpochSeries:
    """Return, for each ended epoch of `snapshot`, the loss if its learner has one, or else the updates.

    With `wait`, epochs that have not been evaluated yet are evaluated now instead of being omitted.
    """
    if snapshot.problem.learner.loss.function:
        points = snapshot.compute_learning_curve(wait=wait)
        return [(point.epoch, min(point.training.loss, 1e300)) for point in points]
    return _list_update_counts(snapshot)


def _list_update_counts(snapshot: RunSnapshot) -> EpochSeries:
    """Return the number of updates in each sampled epoch of `snapshot` that has ended."""
    return [(end.epoch, end.updates) for end in snapshot.epoch_ends]


def compute_learning_curves(snapshots: Sequence[RunSnapshot], *, wait: bool = False) -> LearningCurves:
    """Return comparable curves for `snapshots`, of which the last is the current run.

    They are error rates if that run has test rows, or else the loss if all share one, or else update
    counts. `wait` is as for `compute_progress_series`.
    """
    problem = snapshots[-1].problem
    if problem.test_examples and not problem.has_classes:
        return _compute_mean_loss_curves(snapshots, wait=wait)
    if problem.test_examples:
        curves = [snapshot.compute_learning_curve(wait=wait) for snapshot in snapshots]
        errors = [[(point.epoch, 100 * point.training.error_rate) for point in curve] for curve in curves]
        test_errors = [(point.epoch, 100 * point.test.error_rate) for point in curves[-1] if point.test]
        return LearningCurves("% misclassified", errors, test_errors)
    loss = problem.learner.loss
    if not loss.function or any(snapshot.problem.learner.loss != loss for snapshot in snapshots):
        updates = [_list_update_counts(snapshot) for snapshot in snapshots]
        return LearningCurves("updates in the epoch", updates, [], counts_updates=True)
    losses = [compute_progress_series(snapshot, wait=wait) for snapshot in snapshots]
    if any(series and 0 < series[0][1] < series[-1][1] / LOG_SCALE_RATIO for series in losses):
        logarithms = [[(epoch, log10(max(value, 1e-9))) for epoch, value in series] for series in losses]
        return LearningCurves(f"log10 of {loss.name}", logarithms, [])
    return LearningCurves(loss.name, losses, [])


def _compute_mean_loss_curves(snapshots: Sequence[RunSnapshot], *, wait: bool) -> LearningCurves:
    """Return the loss per row of `snapshots`, so that the last run's test rows compare with its own."""

    def get_row_count(problem: TrainingProblem, examples: Examples | None) -> int:
        is_summed = problem.learner.loss.name == "squared error"
        return len(examples.labels) if examples and is_summed else 1

    training_series = []
    for snapshot in snapshots:
        curve, problem = snapshot.compute_learning_curve(wait=wait), snapshot.problem
        row_count = get_row_count(problem, problem.examples)
        training_series.append([(point.epoch, point.training.loss / row_count) for point in curve])
    row_count = get_row_count(problem, problem.test_examples)
    test_series = [(point.epoch, point.test.loss / row_count) for point in curve if point.test]
    return LearningCurves(f"{problem.learner.loss.name} per row", training_series, test_series)
