"""The geometry of the decision boundary plot at one step. The terminal and the figures both draw from it.

With up to two features, the plot is their plane. With more, no plane shows the prediction for every
row, so the x axis is the score itself, unless the viewport asks for a slice.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.geometry.decision_surface import (
    AffineFunction,
    DecisionSurface,
    HorizontalSurface,
    compute_binary_score,
)
from perceptron.geometry.lookahead import list_early_models
from perceptron.geometry.points import (
    PlottedRows,
    RowPredictions,
    create_single_row,
    predict_rows,
    sample_test_rows,
    sample_training_rows,
)
from perceptron.geometry.viewport import UNIT_INTERVAL, Interval, Point, Viewport, round_limit_up
from perceptron.models.model import Model
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot

# The limit on expanding the plot to show the boundary lies between these factors.
MIN_EXPANSION_LIMIT, MAX_EXPANSION_LIMIT = 1.6, 4.0
MAX_Y_EXPANSION = 2.0  # a terminal has far fewer lines than columns
MIN_POINT_SEPARATION = 0.11  # after expansion, as a fraction of the plot: one line of the smallest plot
STRIP_FILL_FRACTION = 0.85
MIN_ZOOM_SIZE, MAX_ZOOM_SIZE = 1e-4, 1e3  # the visible range, as a fraction of the fitted range


class PlotPoints(NamedTuple):
    """Rows in plot coordinates, with their true `labels` and the model's `predictions`."""

    xs: Array
    ys: Array
    labels: Array
    predictions: RowPredictions


class SecondaryBoundary(NamedTuple):
    """A boundary that is drawn for comparison with the current one."""

    kind: str  # "previous", "result", "proof", or the letter of a pinned run
    surface: DecisionSurface


class BoundaryGeometry:
    """The points, ranges and surfaces of `snapshot` in `viewport`, and of any separating `proof_model`."""

    def __init__(self, snapshot: RunSnapshot, viewport: Viewport, proof_model: Model | None = None) -> None:
        self.snapshot, self.problem = snapshot, snapshot.problem
        self.viewport, self.proof_model = viewport, proof_model
        self.rows = sample_training_rows(self.problem)
        self.class_count = len(self.problem.class_names)
        self.uses_class_strips = viewport.plots_score and self.class_count > 2

    @property
    def has_weights(self) -> bool:
        """Whether any weight or bias of the current model is non-zero."""
        return bool(self.snapshot.model.normalized_weights.any())

    @property
    def has_regions(self) -> bool:
        """Whether any class is predicted. None is if every score is a tie and a tie has no label."""
        return self.has_weights or self.problem.decision_rule.tie_label is not None

    @property
    def has_distinct_result(self) -> bool:
        """Whether the run's result model, such as the pocket's, has another boundary than the current one."""
        result, current = self.snapshot.result_model, self.snapshot.model
        return result is not current and bool((result.normalized_weights != current.normalized_weights).any())

    @cached_property
    def points(self) -> PlotPoints:
        """The plotted training rows."""
        return self.project_rows(self.rows)

    @cached_property
    def test_points(self) -> PlotPoints | None:
        """The plotted test rows, or None if there are none."""
        rows = sample_test_rows(self.problem)
        return self.project_rows(rows) if rows else None

    def project_row(self, row: int) -> PlotPoints:
        """Return the training row with index `row` in plot coordinates, even if the sample omits it."""
        if self.rows.stride > 1:
            dataset = self.problem.dataset
            features = dataset.matrix.select_rows([row])
            return self.project_rows(create_single_row(self.problem, features, dataset.labels[row]))
        xs, ys, labels, predictions = self.points
        prediction = RowPredictions(*(array[..., [row]] for array in predictions))
        return PlotPoints(xs[[row]], ys[[row]], labels[[row]], prediction)

    def project_rows(self, rows: PlottedRows) -> PlotPoints:
        """Return `rows` in plot coordinates, with the current model's predictions."""
        viewport, predictions = self.viewport, predict_rows(rows, self.snapshot.model)
        if self.uses_class_strips:
            # x is within the strip of the predicted class, and y is that class's lead over the runner-up.
            deviations = rows.residuals - self.rows.class_mean_residuals[predictions.labels]
            offsets = np.tanh(deviations / self.rows.residual_spread) / 2
            xs = predictions.labels + 0.5 + STRIP_FILL_FRACTION * offsets
            second_scores, best_scores = np.sort(predictions.scores, axis=0)[-2:]
            ys = (best_scores - second_scores) * (self.score_scale or 1)
        elif viewport.plots_score:
            xs = compute_binary_score(predictions.scores) * (self.score_scale or 1)
            xs[predictions.is_tied] = self.problem.decision_rule.score_threshold
            ys = self.proof_model.compute_float_scores(rows.inputs)[0] if self.proof_model else rows.residuals
        elif viewport.y_feature is None:
            xs, ys = rows.feature_values[:, viewport.x_feature], rows.labels.astype(float)
        else:
            xs, ys = rows.feature_values[:, viewport.x_feature], rows.feature_values[:, viewport.y_feature]
        return PlotPoints(xs, ys, rows.labels, predictions)

    @cached_property
    def score_scale(self) -> float | None:
        """The factor from normalized scores to true scores, or None if it is too extreme for float64."""
        return _compute_score_scale(self.snapshot.model)

    @cached_property
    def fitted_viewport(self) -> Viewport:
        """The viewport before any zoom. A score axis has round limits, centered on the threshold."""
        viewport = self.viewport
        if not viewport.plots_score:
            return fit_viewport_to_run(self.problem, viewport._replace(zoom_ranges=None))._replace(
                zoom_ranges=viewport.zoom_ranges
            )
        xs, ys = self.points.xs, self.points.ys
        if self.uses_class_strips:
            top = round_limit_up(ys.max())
            y_range = Interval(-0.04 * top, 1.15 * top)
            return viewport._replace(x_range=Interval(0, self.class_count), y_range=y_range)
        threshold = self.problem.decision_rule.score_threshold
        max_distance = max(abs(xs - threshold).max(), _compute_max_early_score(self.problem))
        radius = 1.08 * round_limit_up(max(max_distance, abs(threshold) * 1e-9))
        low, high = float(ys.min()), float(ys.max())
        if self.proof_model:
            low, high = min(0, low), max(0, high)
        y_range = Interval.from_bounds(low, high, margin=0.12)
        return viewport._replace(x_range=Interval(threshold - radius, threshold + radius), y_range=y_range)

    @property
    def zoom_ranges(self) -> tuple[Interval, Interval]:
        """The visible fractions of `fitted_viewport`."""
        return self.viewport.zoom_ranges or (UNIT_INTERVAL, UNIT_INTERVAL)

    @cached_property
    def visible_viewport(self) -> Viewport:
        """`fitted_viewport` with `zoom_ranges` applied to its ranges."""
        fitted, (x_zoom, y_zoom) = self.fitted_viewport, self.zoom_ranges
        x_range, y_range = (
            fitted.x_range.select_subinterval(x_zoom),
            fitted.y_range.select_subinterval(y_zoom),
        )
        return fitted._replace(x_range=x_range, y_range=y_range)

    @cached_property
    def surface(self) -> DecisionSurface:
        """The current model's decision surface over `visible_viewport`."""
        return DecisionSurface(self.problem, self.snapshot.model, self.visible_viewport)

    def iterate_secondary_boundaries(
        self, pinned_runs: Sequence[tuple[str, RunSnapshot]] = ()
    ) -> Iterator[SecondaryBoundary]:
        """Yield the boundaries of the previous step, the lettered `pinned_runs`, the result and the proof.

        On a score axis, another model's boundary is not a line, so only the proof's is yielded.
        """
        problem, snapshot, viewport = self.problem, self.snapshot, self.visible_viewport
        if viewport.plots_score:
            if self.proof_model:
                yield SecondaryBoundary("proof", HorizontalSurface(problem, self.proof_model, viewport))
            return
        step = snapshot.last_step
        has_single_boundary = self.class_count == 2 and not snapshot.model.hidden_count
        if has_single_boundary and step and step.before is not snapshot.model and not snapshot.outcome:
            yield SecondaryBoundary("previous", DecisionSurface(problem, step.before, viewport))
        for letter, pinned in pinned_runs:
            yield SecondaryBoundary(letter, DecisionSurface(pinned.problem, pinned.result_model, viewport))
        if self.has_distinct_result:
            yield SecondaryBoundary("result", DecisionSurface(problem, snapshot.result_model, viewport))
        if self.proof_model:
            surface = DecisionSurface(problem, self.proof_model, viewport, score_threshold=0.0)
            yield SecondaryBoundary("proof", surface)

    def compute_boundary_direction(self) -> tuple[int, int]:
        """Return the direction from the plot's center to a straight boundary, as -1, 0 or 1 in x and in y."""
        plane = self.surface.plane
        return plane.compute_zero_direction() if plane else (0, 0)

    def compute_visibility(self, points: PlotPoints) -> Array:
        """Return a mask of the `points` that are within `visible_viewport`."""
        x_range, y_range = self.visible_viewport.x_range, self.visible_viewport.y_range
        is_x_visible = (x_range.low <= points.xs) & (points.xs <= x_range.high)
        return np.asarray(is_x_visible & (y_range.low <= points.ys) & (points.ys <= y_range.high))

    def zoom_viewport(self, factor: float, anchor: Point | None = None) -> Viewport:
        """Return the viewport magnified by `factor` about `anchor` or the center, within the zoom limits."""
        visible, fitted = self.visible_viewport, self.fitted_viewport
        x, y = anchor or (visible.x_range.center, visible.y_range.center)
        anchor_fractions = fitted.x_range.normalize_value(x), fitted.y_range.normalize_value(y)
        x_zoom, y_zoom = (
            Interval(origin + (zoom.low - origin) / factor, origin + (zoom.high - origin) / factor)
            for zoom, origin in zip(self.zoom_ranges, anchor_fractions, strict=True)
        )
        if MIN_ZOOM_SIZE < x_zoom.size < MAX_ZOOM_SIZE:
            return self.viewport._replace(zoom_ranges=(x_zoom, y_zoom))
        return self.viewport

    def pan_viewport(self, dx: float, dy: float) -> Viewport:
        """Return the viewport moved right by `dx` and up by `dy`, as fractions of the visible ranges."""
        x_zoom, y_zoom = (
            Interval(zoom.interpolate_value(shift), zoom.interpolate_value(1 + shift))
            for zoom, shift in zip(self.zoom_ranges, (dx, dy), strict=True)
        )
        return self.viewport._replace(zoom_ranges=(x_zoom, y_zoom))

    def find_nearest_row(self, x: float, y: float, max_distance: float = 0.12) -> int | None:
        """Return the index of the plotted row nearest to (`x`, `y`), or None if none is within
        `max_distance`, a Manhattan distance in fractions of the visible ranges."""
        visible, points = self.visible_viewport, self.points
        distances = abs(points.xs - x) / visible.x_range.size + abs(points.ys - y) / visible.y_range.size
        if len(distances) and distances.min() <= max_distance:
            return int(distances.argmin()) * self.rows.stride
        return None


@lru_cache(maxsize=4)
def fit_viewport_to_run(problem: TrainingProblem, viewport: Viewport) -> Viewport:
    """Return `viewport`, widened once to show the straight boundaries that a run of `problem` will have.

    A boundary is left out if showing it too would bring the rows too close together.
    """
    if viewport.has_final_ranges or viewport.plots_score:
        return viewport
    x_extent = y_extent = UNIT_INTERVAL
    if models := list_early_models(problem):
        limit = _compute_expansion_limit(sample_training_rows(problem), viewport)
        for model in models:
            if plane := DecisionSurface(problem, model, viewport).plane:
                x_required, y_required = _expand_towards_line(plane, limit)
                x_union, y_union = x_extent.compute_union(x_required), y_extent.compute_union(y_required)
                if x_union.size <= limit and y_union.size <= min(limit, MAX_Y_EXPANSION):
                    x_extent, y_extent = x_union, y_union
    return viewport._replace(
        x_range=viewport.x_range.select_subinterval(x_extent),
        y_range=viewport.y_range.select_subinterval(y_extent),
        has_final_ranges=True,
    )


@lru_cache(maxsize=1)
def _compute_max_early_score(problem: TrainingProblem) -> float:
    """Return the largest magnitude of a row's score early in a mistake-driven run of `problem`, or 0."""
    models = list_early_models(problem) if problem.learner.is_mistake_driven else ()
    return max(
        (
            float(abs(model.compute_float_scores(problem.inputs)).max()) * scale
            for model in models
            if (scale := _compute_score_scale(model))
        ),
        default=0.0,
    )


def _compute_score_scale(model: Model) -> float | None:
    """Return the factor from the normalized scores of `model` to true ones; None if it is too extreme."""
    if not model.weight_scale:
        return 1.0
    scale = model.weight_scale * (abs(model.scaled_output_weights).max() or 1)
    return float(scale) if 1e-100 < scale < 1e100 else None


def _compute_expansion_limit(rows: PlottedRows, viewport: Viewport) -> float:
    """Return the largest factor by which `viewport` may expand while the few `rows` remain distinct."""
    positions = np.column_stack(
        [rows.feature_values[:, feature] / interval.size for feature, interval in viewport.feature_ranges]
    )
    distances = abs(positions[:, None] - positions).max(axis=2)
    limit = distances[distances > 0].min(initial=1) / MIN_POINT_SEPARATION
    return float(np.clip(limit, MIN_EXPANSION_LIMIT, MAX_EXPANSION_LIMIT))


def _expand_towards_line(plane: AffineFunction, expansion_limit: float) -> tuple[Interval, Interval]:
    """Return the unit square, extended just enough to show a segment of the zero line of `plane`.

    It is unchanged if the line is already visible, or if it would grow by over `expansion_limit` times.
    """
    sign = 1 if plane.evaluate_at(0.5, 0.5) > 0 else -1
    a, b, c = (sign * coefficient for coefficient in plane)
    max_slope = max(abs(a), abs(b))
    if not 0 < max_slope < inf:
        return UNIT_INTERVAL, UNIT_INTERVAL
    x_weight, y_weight = abs(a) / max_slope, abs(b) / max_slope
    corner_distance = (min(a, 0) + min(b, 0) + c) / (abs(a) * x_weight + abs(b) * y_weight)
    inset = 0.05 + 0.08 * min(x_weight, y_weight)
    growth = (corner_distance + inset) / (1 - inset)
    if not 0 < growth <= expansion_limit - 1:
        return UNIT_INTERVAL, UNIT_INTERVAL
    x_range, y_range = (
        Interval(-growth * weight, 1) if slope > 0 else Interval(0, 1 + growth * weight)
        for slope, weight in ((a, x_weight), (b, y_weight))
    )
    return x_range, y_range
