"""A neuron's rows, weights and last update as vectors in one plane, with true lengths and angles."""

from math import floor, hypot, log10
from typing import NamedTuple

import numpy as np

from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.data.matrix import Array
from perceptron.geometry.decision_surface import AffineFunction
from perceptron.geometry.lookahead import list_early_models
from perceptron.geometry.viewport import ROUND_DIGITS, Interval, Point
from perceptron.models.model import Model
from perceptron.number_format import find_max_abs
from perceptron.training.snapshot import RunSnapshot

MAX_PROJECTED_ROWS = 2000
MAX_EXTENT = 3  # the axes make room for arrows and boundaries within this many radii of the origin


class MarginBand(NamedTuple):
    """The points where `normal` · point + `offset` is within `half_width` of 0."""

    normal: Point
    offset: float
    half_width: float
    rows: tuple[int, ...]  # the indices of the rows on its edges
    is_widest: bool  # the maximum margin of the data, as opposed to the margin of the current weights


class VectorProjection:
    """The rows and weights of `snapshot`, projected on a plane that contains the old and new weights."""

    def __init__(self, snapshot: RunSnapshot) -> None:
        problem = snapshot.problem
        step = None if snapshot.has_manual_weights else snapshot.last_step
        self._snapshot, self._inputs = snapshot, problem.inputs
        self.stride = len(problem.inputs) // MAX_PROJECTED_ROWS + 1
        new_weights, bias = _split_parameters(snapshot.model)
        old_weights = _split_parameters(step.before)[0] if step else new_weights
        self._basis = _compute_basis(new_weights, old_weights, problem.inputs.augmented_max_abs[:-1])
        self.points = self.project_rows(slice(None, None, self.stride))
        self.new_weights = _convert_to_point(self._basis @ new_weights)
        self.old_weights = _convert_to_point(self._basis @ old_weights)
        self.offset = bias - float(problem.decision_rule.score_threshold)
        self.radius = float(abs(self.points).max()) or 1.0
        self._ranges = self._choose_ranges()
        self.arrow_scale = self._choose_arrow_scale()

    def _choose_ranges(self) -> tuple[Interval, Interval]:
        """Return x and y ranges for the rows, the origin with room for arrows, and the run's early steps.

        With up to two inputs they are the same at every step. With more, the plane turns with the weights.
        """
        problem, radius = self._snapshot.problem, self.radius
        early_points: list[Array] = []
        for model in list_early_models(problem) if problem.inputs.column_count <= 2 else ():
            weights, bias = _split_parameters(model)
            if not 1e-120 < (length := hypot(*weights)) < 1e120:
                continue
            direction = self._basis @ weights / length
            arrow_length = length / float(problem.settings.rate)
            distance = (float(problem.decision_rule.score_threshold) - bias) / length
            early_points += [
                direction * size for size in (arrow_length, distance) if abs(size) <= MAX_EXTENT * radius
            ]
        clearance = radius / (4 if early_points else 2)
        points = np.vstack([self.points, (-clearance, -clearance), (clearance, clearance), *early_points])
        x_range, y_range = (Interval(float(axis.min()), float(axis.max())) for axis in points.T)
        return x_range, y_range

    def _choose_arrow_scale(self) -> float:
        """Return 1/rate, at which an update is the row itself, or else the largest round scale that fits."""
        scale = 1 / float(self._snapshot.rate)
        max_scale = min(
            (
                (axis_range.high if weight > 0 else axis_range.low) / weight
                for weights in (self.new_weights, self.old_weights)
                for weight, axis_range in zip(weights, self._ranges, strict=True)
                if abs(weight) > 1e-150
            ),
            default=None,
        )
        max_length = max(hypot(*self.new_weights), hypot(*self.old_weights))
        if not max_scale or (scale <= max_scale * (1 + 1e-9) and max_length * scale >= self.radius / 5):
            return scale
        power = 10.0 ** floor(log10(max_scale))
        return max((digit * power for digit in ROUND_DIGITS if digit * power <= max_scale), default=power)

    def project_rows(self, rows: slice | list[int]) -> Array:
        """Return the plane coordinates of the training rows that `rows` selects, indexed [row, axis]."""
        return np.asarray(self._inputs.select_rows(rows).float_matrix.array @ self._basis.T)

    def scale_arrow(self, weights: Point) -> Point:
        """Return the tip of the arrow for `weights`, which is drawn `arrow_scale` times as long."""
        return weights[0] * self.arrow_scale, weights[1] * self.arrow_scale

    @property
    def nearest_boundary_point(self) -> Point | None:
        """The point of the boundary that is nearest to the origin, or None if the weights are 0."""
        x, y = self.new_weights
        length = hypot(x, y)
        if not length:
            return None
        distance = -self.offset / length
        return distance * x / length, distance * y / length

    def compute_ranges(self, *extra_points: Point) -> tuple[Interval, Interval]:
        """Return x and y ranges that contain the origin, the rows, the arrows and `extra_points`."""
        corners = np.vstack([np.transpose(self._ranges), *extra_points])
        padding = self.radius / 8
        x_range, y_range = (
            Interval(float(axis.min()) - padding, float(axis.max()) + padding) for axis in corners.T
        )
        return x_range, y_range

    def compute_margin_band(self, separability: SeparabilityResult | None) -> MarginBand | None:
        """Return the maximum margin in `separability` if it lies in this plane, or else the current margin.

        Return None if that margin is unknown or does not exist.
        """
        if self._inputs.column_count > 2 or self._snapshot.problem.transform.means:
            return self._compute_current_margin_band()
        widest = separability.max_margin if separability else None
        if not widest:
            return None
        *weights, bias = widest.hyperplane
        length = hypot(*weights)
        normal = _convert_to_point(self._basis @ np.array(weights, float) / length)
        support_rows = widest.support_rows[:MAX_PROJECTED_ROWS]
        return MarginBand(normal, float(bias) / length, widest.margin, support_rows, is_widest=True)

    def _compute_current_margin_band(self) -> MarginBand | None:
        """Return the margin of the current weights, or None unless they classify every row correctly."""
        snapshot, length = self._snapshot, hypot(*self.new_weights)
        if not length or not snapshot.has_evaluations or snapshot.current_evaluation.error_count:
            return None
        direction, offset = _split_parameters(snapshot.model)[0] / length, self.offset / length
        projections = np.concatenate([block @ direction for block in self._inputs.iter_float_blocks()])
        distances = abs(projections + offset)
        margin = float(distances.min()) if distances.min() > 1e-12 * self.radius else 0.0
        nearest_rows = np.flatnonzero(distances <= margin + 1e-9 * self.radius)[:MAX_PROJECTED_ROWS].tolist()
        normal = _convert_to_point(np.array(self.new_weights) / length)
        return MarginBand(normal, offset, margin, tuple(nearest_rows), is_widest=False)


def can_draw_vectors(snapshot: RunSnapshot) -> bool:
    """Return whether the weights and the inputs of `snapshot` can be multiplied safely in float64."""
    inputs = snapshot.problem.inputs
    magnitudes = (find_max_abs(*snapshot.model.values), inputs.unscale_cell(max(inputs.column_max_abs)))
    return all(magnitude == 0 or 1e-120 < magnitude < 1e120 for magnitude in magnitudes)


def normalize_line(x_range: Interval, y_range: Interval, normal: Point, offset: float) -> AffineFunction:
    """Return `normal` · point + `offset` as a function over the unit square of `x_range` × `y_range`."""
    origin_value = normal[0] * x_range.low + normal[1] * y_range.low + offset
    return AffineFunction(normal[0] * x_range.size, normal[1] * y_range.size, origin_value)


def _split_parameters(model: Model) -> tuple[Array, float]:
    """Return the weights and the bias of the single-neuron `model`, as float64."""
    values = np.array(model.values, float)
    return values[:-1], float(values[-1])


def _convert_to_point(vector: Array) -> Point:
    """Return the two-element `vector` as a pair of floats."""
    return float(vector[0]), float(vector[1])


def _compute_basis(new_weights: Array, old_weights: Array, input_max_abs: Array) -> Array:
    """Return two orthonormal rows that span `new_weights`, along x, and `old_weights`.

    If those are parallel or 0, the inputs with the largest `input_max_abs` complete the basis. With up to
    two inputs, the basis is the inputs' own axes.
    """
    input_count = len(new_weights)
    if input_count <= 2:
        return np.eye(2, input_count)
    input_axes = [np.arange(input_count) == index for index in np.argsort(-input_max_abs)[:2]]
    basis: list[Array] = []
    for vector in (new_weights, old_weights, *input_axes):  # Gram-Schmidt
        residual = vector / (hypot(*vector) or 1)
        residual = residual - sum(axis * (axis @ residual) for axis in basis)
        if hypot(*residual) > 1e-7:
            basis.append(residual / hypot(*residual))
    return np.array(basis[:2])
