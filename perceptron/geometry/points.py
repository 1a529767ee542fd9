"""The sample of rows that a plot draws, and a model's prediction for each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.models.model import Model, compute_error_bounds, compute_sequential_scores
from perceptron.training.problem import TrainingProblem

# A table above any of these limits is plotted as an evenly spaced sample of its rows.
MAX_PLOTTED_ROWS = 10_000
MAX_PLOTTED_CELLS = 1_000_000
MAX_PLOTTED_MULTIPLICATIONS = 10_000_000
MAX_TEST_ROWS = 1000
MAX_TEST_MULTIPLICATIONS = 300_000

MAX_RESIDUAL_AXIS_ROWS = 500
POWER_ITERATION_COUNT = 20


@dataclass(frozen=True, eq=False)
class PlottedRows:
    """Every `stride`th row of a table: its raw `features`, its transformed `inputs` and its `labels`."""

    problem: TrainingProblem
    features: Matrix
    inputs: Matrix
    labels: Array
    stride: int = 1

    @cached_property
    def feature_values(self) -> Array:
        """The raw features as float64."""
        return self.features.float_matrix.array

    @cached_property
    def residuals(self) -> Array:
        """Each row's coordinate on the principal axis that is orthogonal to the difference of class means.

        It depends on the data alone, so points keep their y position while the model trains.
        """
        center, direction = _compute_residual_axis(sample_training_rows(self.problem))
        return np.asarray((self.feature_values - center) @ direction)

    @cached_property
    def class_mean_residuals(self) -> Array:
        """The mean of `residuals` in each class."""
        class_count = len(self.problem.class_names)
        counts = np.bincount(self.labels, minlength=class_count)
        totals = np.bincount(self.labels, weights=self.residuals, minlength=class_count)
        return np.asarray(totals / counts.clip(1))

    @cached_property
    def residual_spread(self) -> float:
        """Twice the within-class standard deviation of `residuals`, or 1 if that is 0."""
        return 2 * float((self.residuals - self.class_mean_residuals[self.labels]).std()) or 1.0


class RowPredictions(NamedTuple):
    """A model's output for each of the plotted rows."""

    labels: Array
    is_misclassified: Array
    is_tied: Array  # exactly on the boundary between two classes
    scores: Array  # indexed [output, row], in the scale of `Model.normalized_weights`


@lru_cache(maxsize=1)
def sample_training_rows(problem: TrainingProblem) -> PlottedRows:
    """Return the training rows of `problem` to plot: all of them, or an evenly spaced sample."""
    row_count = len(problem.dataset)
    stride = 1 + max(
        0,
        (row_count - 1) // MAX_PLOTTED_ROWS,
        problem.inputs.array.size // MAX_PLOTTED_CELLS,
        row_count * problem.row_cost // MAX_PLOTTED_MULTIPLICATIONS,
    )
    return _sample_rows(problem, problem.dataset.matrix, problem.inputs, problem.examples.targets, stride)


@lru_cache(maxsize=1)
def sample_test_rows(problem: TrainingProblem) -> PlottedRows | None:
    """Return the test rows of `problem` to plot, or None if it has none."""
    examples, dataset = problem.test_examples, problem.test_dataset
    if not (examples and dataset):
        return None
    row_count = len(dataset)
    stride = 1 + max(
        row_count // (MAX_TEST_ROWS + 1), row_count * problem.row_cost // MAX_TEST_MULTIPLICATIONS
    )
    return _sample_rows(problem, dataset.matrix, examples.inputs, examples.targets, stride)


def create_single_row(problem: TrainingProblem, features: Matrix, label: int = 0) -> PlottedRows:
    """Return the one-row matrix `features`, with `label`, as plotted rows of `problem`."""
    return PlottedRows(problem, features, problem.transform.apply(features), np.array([label]))


def _sample_rows(
    problem: TrainingProblem, features: Matrix, inputs: Matrix, labels: Array, stride: int
) -> PlottedRows:
    """Return every `stride`th row of `features`, `inputs` and `labels`."""
    if stride > 1:
        indices = np.arange(0, len(labels), stride)
        features, inputs, labels = features.select_rows(indices), inputs.select_rows(indices), labels[indices]
    return PlottedRows(problem, features, inputs, labels, stride)


@lru_cache(maxsize=8)
def predict_rows(rows: PlottedRows, model: Model) -> RowPredictions:
    """Return the exact predictions of `model` for `rows`. A sample does not evaluate the whole table."""
    problem = rows.problem
    with np.errstate(all="ignore"):
        if rows.inputs is problem.inputs:
            evaluation = problem.evaluator.evaluate_model(model)
            labels, is_misclassified = evaluation.predictions, evaluation.is_misclassified
            scores = model.compute_float_scores(rows.inputs)
        else:
            labels, is_undecided, scores = problem.decision_rule.classify_rows(model, rows.inputs)
            is_misclassified = (labels != rows.labels) | is_undecided
        is_tied = _find_ties(rows, model, scores)
    return RowPredictions(labels, is_misclassified, is_tied, np.nan_to_num(scores).clip(-1e300, 1e300))


def _find_ties(rows: PlottedRows, model: Model, scores: Array) -> Array:
    """Return a mask of the `rows` that are exactly on the two-class boundary of `model`.

    Only rows whose float64 `scores` are within rounding error of a tie are scored again exactly.
    """
    is_tied = np.zeros(len(rows.labels), bool)
    if len(rows.problem.class_names) != 2 or not model.normalized_weights.any():
        return is_tied  # a model whose weights are all 0 has no boundary
    threshold = rows.problem.decision_rule.score_threshold
    weights, mapped_inputs = model.scaled_output_weights, model.map_features(rows.inputs)
    has_two_outputs = len(weights) == 2
    margins = scores[1] - scores[0] if has_two_outputs else scores[0] - threshold
    error_bound = compute_error_bounds(model.normalized_weights, mapped_inputs).sum()
    candidates = np.flatnonzero(abs(margins) <= error_bound)
    if len(candidates):
        # Most weights of a kernel model are 0, so only the other columns are scored.
        columns = np.flatnonzero((weights[:, :-1] != 0).any(axis=0)).tolist() or [0]
        inputs = Matrix(mapped_inputs.array[candidates[:, None], columns], mapped_inputs.scale)
        indices = np.arange(len(candidates))
        exact_scores = [compute_sequential_scores(unit[[*columns, -1]], inputs, indices) for unit in weights]
        is_tied[candidates] = exact_scores[-1] == (exact_scores[0] if has_two_outputs else threshold)
    return is_tied


@lru_cache(maxsize=1)
def _compute_residual_axis(rows: PlottedRows) -> tuple[Array, Array]:
    """Return the center and the direction, in feature units, that define `rows.residuals`.

    Each feature is first divided by its range, so that its unit does not matter.
    """
    stride = len(rows.labels) // MAX_RESIDUAL_AXIS_ROWS + 1
    center, ranges = rows.feature_values.mean(axis=0), np.ptp(rows.feature_values, axis=0)
    ranges[ranges == 0] = 1
    values, labels = (rows.feature_values[::stride] - center) / ranges, rows.labels[::stride]
    if len(rows.problem.class_names) == 2 and labels.any() and not labels.all():
        class_axis = values[labels == 1].mean(axis=0) - values[labels == 0].mean(axis=0)
        class_axis /= np.linalg.norm(class_axis) or 1
        values = values - np.outer(values @ class_axis, class_axis)
    # Power iteration for the first principal component, from a start that no symmetry of the data cancels.
    direction = np.sqrt(np.arange(2.0, 2 + values.shape[1]))
    for _ in range(POWER_ITERATION_COUNT):
        direction = (values @ direction) @ values
        direction /= np.linalg.norm(direction) or 1
    return center, direction / ranges
