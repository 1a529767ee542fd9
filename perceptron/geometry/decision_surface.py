"""A model's scores and predictions over a viewport: its regions, their boundary and its confidence."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.geometry import score_grid
from perceptron.geometry.contours import (
    Polyline,
    compute_cell_centers,
    trace_class_boundaries,
    trace_contours,
)
from perceptron.geometry.viewport import Coordinate, Point, Viewport
from perceptron.learners.kernel import KernelModel
from perceptron.models.model import Model
from perceptron.training.problem import TrainingProblem

# The distances from the score threshold at which the shade changes: probabilities of 0.1, 0.3, 0.5, 0.7
# and 0.9 when the threshold is 0.
SHADE_THRESHOLDS = (-2.2, -0.85, 0.0, 0.85, 2.2)
UNIFORM_SHADES = (1, 4)  # of class 0 and class 1, for a learner that has no probabilities
SAMPLES_PER_LINE = 2  # of a curved boundary, for each line of terminal cells; this makes the grid square


class AffineFunction(NamedTuple):
    """a·u + b·v + c, where (u, v) is in the unit square."""

    a: float
    b: float
    c: float

    def evaluate_at(self, u: Coordinate, v: Coordinate) -> Coordinate:
        """Return a·`u` + b·`v` + c."""
        return self.a * u + self.b * v + self.c

    def compute_zero_direction(self) -> tuple[int, int]:
        """Return the direction from the unit square's center to the zero line, as -1, 0 or 1 in u and v."""
        # The line is downhill from a positive value, and uphill from a negative one.
        sign = -1 if self.evaluate_at(0.5, 0.5) > 0 else 1

        def compute_component(slope: float, other_slope: float) -> int:
            if abs(slope) * 4 <= abs(other_slope):
                return 0
            return 1 if slope * sign > 0 else -1

        return compute_component(self.a, self.b), compute_component(self.b, self.a)

    def clip_zero_line(self) -> tuple[Point, ...]:
        """Return the two ends of the line where the function is 0 within the unit square, or ()."""
        a, b, c = self
        crossings = []
        if b:
            crossings += [(u, -(a * u + c) / b) for u in (0.0, 1.0)]
        if a:
            crossings += [(-(b * v + c) / a, v) for v in (0.0, 1.0)]
        ends = [
            (min(1.0, max(0.0, u)), min(1.0, max(0.0, v)))
            for u, v in crossings
            if -1e-9 <= u <= 1 + 1e-9 and -1e-9 <= v <= 1 + 1e-9
        ]
        ends.sort(key=lambda point: point if abs(b) > abs(a) else point[::-1])
        return (ends[0], ends[-1]) if ends else ()


class DecisionSurface:
    """The output of `model` over `viewport`. Samples are indexed from the top left, at cell centers.

    `score_threshold` defaults to that of `problem`.
    """

    def __init__(
        self, problem: TrainingProblem, model: Model, viewport: Viewport, score_threshold: float | None = None
    ) -> None:
        self._problem, self._model, self._viewport = problem, model, viewport
        self._threshold = (
            problem.decision_rule.score_threshold if score_threshold is None else score_threshold
        )
        self.class_count = max(2, len(model.scaled_weights) - model.hidden_count)
        self._scores_by_size: dict[tuple[int, int], Array] = {}

    @cached_property
    def plane(self) -> AffineFunction | None:
        """The score minus the threshold, if there are two classes and it is affine over the viewport."""
        model, viewport = self._model, self._viewport
        if self.class_count > 2:
            return None
        if viewport.plots_score:
            return AffineFunction(viewport.x_range.size, 0.0, viewport.x_range.low - self._threshold)
        if not model.normalized_weights.any():
            return AffineFunction(0.0, 0.0, -self._threshold)
        if not is_linear_model(model) or score_grid.compute_plotted_degree(self._problem, viewport) > 1:
            return None
        # The slopes are computed without the bias, since a very large one would round them away.
        parameters = compute_binary_score(model.normalized_weights)
        origin, right, top = (
            np.array(score_grid.compute_inputs_at(self._problem, viewport, u, v))
            for u, v in ((0, 0), (1, 0), (0, 1))
        )
        a, b, c = (float(parameters[:-1] @ vector) for vector in (right - origin, top - origin, origin))
        return AffineFunction(a, b, c + float(parameters[-1]) - self._threshold)

    def sample_scores(self, width: int, height: int) -> Array:
        """Return scores on a `width` × `height` grid, indexed [layer, y, x].

        Two classes have one layer, which is positive where class 1 is predicted. More have a layer each.
        """
        if (width, height) not in self._scores_by_size:
            scores = self._compute_scores(*compute_cell_centers(width, height))
            self._scores_by_size[width, height] = np.nan_to_num(scores)
        return self._scores_by_size[width, height]

    def sample_predictions(self, width: int, height: int) -> Array:
        """Return the predicted class at each cell of a `width` × `height` grid."""
        return self._classify_scores(self.sample_scores(width, height))

    def sample_shades(self, width: int, height: int) -> tuple[Array, Array]:
        """Return the predicted class and the shade at each cell of a `width` × `height` grid.

        With two classes a shade runs from 0, surely class 0, to 5. With more it is the class.
        """
        if self.plane:
            scores = self.sample_scores(width, height)
        else:
            # Reuse the samples that tracing a curved boundary takes.
            fine_scores = self.sample_scores(width, SAMPLES_PER_LINE * height) / SAMPLES_PER_LINE
            scores = fine_scores.reshape(-1, height, SAMPLES_PER_LINE, width).sum(axis=2)
        predictions = self._classify_scores(scores)
        if self.class_count > 2:
            return predictions, predictions
        if self._problem.learner.predicts_probabilities:
            shades = np.searchsorted(SHADE_THRESHOLDS, scores[0])
            return predictions, shades.clip(3 * predictions, 3 * predictions + 2)
        return predictions, np.take(UNIFORM_SHADES, predictions)

    def trace_boundary(self, width: int, height: int) -> tuple[Polyline, ...]:
        """Return the visible boundary in the unit square, traced on a `width` × `height` grid if curved."""
        if self.plane:
            segment = self.plane.clip_zero_line()
            return (segment,) if segment else ()
        scores = self.sample_scores(width, height)
        if self.class_count > 2:
            return trace_class_boundaries(scores)
        is_tie_positive = self._problem.decision_rule.tie_label == 1
        return trace_contours(-scores[0] if is_tie_positive else scores[0])

    def sample_hidden_sums(self, width: int, height: int) -> Array:
        """Return the first hidden layer's sums on a `width` × `height` grid, indexed [unit, y, x]."""
        us, vs = compute_cell_centers(width, height)
        with np.errstate(all="ignore"):
            return score_grid.compute_hidden_sum_grid(self._problem, self._model, self._viewport, us, vs)

    def _compute_scores(self, us: Array, vs: Array) -> Array:
        """Return the layers that `sample_scores` describes, at the unit coordinates `us` × `vs`."""
        if self.plane:
            return self.plane.evaluate_at(us[None, None, :], vs[None, :, None])
        if self._viewport.plots_score:  # each class wins in its own vertical strip
            xs = self._viewport.x_range.interpolate_value(us)
            distances = abs(xs - 0.5 - np.arange(self.class_count)[:, None])
            return np.repeat(-distances[:, None, :], len(vs), axis=1)
        with np.errstate(all="ignore"):
            scores = score_grid.compute_score_grid(self._problem, self._model, self._viewport, us, vs)
            return scores if self.class_count > 2 else compute_binary_score(scores)[None] - self._threshold

    def _classify_scores(self, scores: Array) -> Array:
        """Return the class that the layers of `scores` predict at each cell."""
        if self.class_count > 2:
            return np.asarray(scores.argmax(axis=0))
        is_tie_positive = self._problem.decision_rule.tie_label == 1
        return np.asarray(scores[0] >= 0 if is_tie_positive else scores[0] > 0, np.intp)


class HorizontalSurface(DecisionSurface):
    """A surface whose boundary is y = 0, for a model whose own score is the y axis."""

    @cached_property
    def plane(self) -> AffineFunction:
        return AffineFunction(0.0, self._viewport.y_range.size, self._viewport.y_range.low)


def is_linear_model(model: Model) -> bool:
    """Return whether the scores of `model` are affine in its inputs: it has no hidden unit and no kernel."""
    return not (model.hidden_count or isinstance(model, KernelModel))


def compute_binary_score(outputs: Array) -> Array:
    """Return the score that decides between two classes: the only one of `outputs`, or their difference."""
    return np.asarray(outputs[1] - outputs[0] if len(outputs) == 2 else outputs[0])
