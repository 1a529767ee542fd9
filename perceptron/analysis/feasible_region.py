"""The values of two weights that classify every row correctly while the other weights stay fixed."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron.analysis.separability.constraints import (
    RELATIVE_ERROR_BOUND,
    Constraints,
    compute_origin,
    hash_rows,
)
from perceptron.data.matrix import Array
from perceptron.models.model import Model, compute_exact_score
from perceptron.number_format import find_max_abs, to_fraction
from perceptron.training.problem import TrainingProblem

Vertex = tuple[Fraction, Fraction]

MAX_LISTED_CONSTRAINTS = 16
MAX_REGION_ROWS = 50_000
MAX_EXACT_MEAN_CELLS = 2_000  # exact means of float64 cells are slow
WEIGHT_BOUND = Fraction(10) ** 120  # a finite substitute for infinity


class HalfPlane(NamedTuple):
    """The constraint of one `row` on two weights: a·w1 + b·w2 + c > 0, or ≥ 0 if not `strict`."""

    row: int
    a: Fraction
    b: Fraction
    c: Fraction
    strict: bool

    def evaluate_at(self, vertex: Vertex) -> Fraction:
        """Return a·w1 + b·w2 + c for the weights `vertex`."""
        return self.a * vertex[0] + self.b * vertex[1] + self.c


class FeasibleRegion(NamedTuple):
    """A convex polygon of weights, and the half-planes that define it."""

    constraints: list[HalfPlane]  # of every row in a small table; otherwise, of the rows that clipped it
    vertices: list[Vertex]  # empty if the region is empty


class WeightSlice:
    """The plane through `model` in weight space along which two of its weights vary.

    `weight_indices` are indices into `model.values`, whose last element is the bias.
    """

    def __init__(self, problem: TrainingProblem, model: Model, weight_indices: tuple[int, int]) -> None:
        self._problem = problem
        self._weight_indices = weight_indices
        matrix, means = problem.dataset.matrix, problem.transform.means
        if matrix.scale or matrix.array.size <= MAX_EXACT_MEAN_CELLS:
            origin = compute_origin(problem)
        else:
            origin = list(map(to_fraction, means))
        self._constraints = Constraints(problem, origin, standardized=bool(means))
        self._strict = (self._constraints.signs > 0) != problem.decision_rule.tie_label
        self._fixed_weights = [
            Fraction(0) if index in weight_indices else to_fraction(value)
            for index, value in enumerate(model.values)
        ]
        self._fixed_weights[-1] -= to_fraction(problem.decision_rule.score_threshold)
        if weight_indices[1] in problem.fixed_bias_indices:  # the plane then degenerates to a line
            bottom = top = to_fraction(model.values[-1])
        else:
            bottom, top = -WEIGHT_BOUND, WEIGHT_BOUND
        left, right = -WEIGHT_BOUND, WEIGHT_BOUND
        self._bounding_box = [(left, bottom), (right, bottom), (right, top), (left, top)]

    def compute_half_plane(self, row: int) -> HalfPlane:
        """Return the exact half-plane of weights that classify `row` correctly."""
        inputs = (*self._constraints.get_exact_inputs(row), Fraction(1))
        sign = int(self._constraints.signs[row])
        a, b = (sign * inputs[index] for index in self._weight_indices)
        c = sign * compute_exact_score(self._fixed_weights, inputs)
        return HalfPlane(row, a, b, c, bool(self._strict[row]))

    def compute_region(self) -> FeasibleRegion:
        """Return the exact intersection of the half-planes of all rows."""
        coefficients, error_bounds = self._compute_float_half_planes()
        vertices, half_planes = self._intersect_half_planes(coefficients, error_bounds)
        if vertices and not self._satisfies_strict_rows(vertices, coefficients, error_bounds):
            vertices = []
        if self._constraints.row_count <= MAX_LISTED_CONSTRAINTS:
            half_planes = list(map(self.compute_half_plane, range(self._constraints.row_count)))
        return FeasibleRegion(half_planes, vertices)

    def _intersect_half_planes(
        self, coefficients: Array, error_bounds: Array
    ) -> tuple[list[Vertex], list[HalfPlane]]:
        """Return the vertices of the closed intersection, and the half-planes that clipped it.

        The float64 `coefficients` and their `error_bounds` select the most violated row, and discard the
        rows that can't be violated. The clipping itself is exact.
        """
        rows, vertices = np.arange(self._constraints.row_count), self._bounding_box
        clipping_planes: list[HalfPlane] = []
        while vertices and len(rows):
            points = _to_homogeneous(vertices)
            margins = points @ coefficients.take(rows, 1)
            tolerances = abs(points) @ error_bounds.take(rows, 1)
            violations = np.where(margins < -tolerances, margins, 0).min(axis=0)
            undecided_rows = rows[(margins < tolerances).any(axis=0)]
            if violations.any():
                selected_rows = [int(rows[violations.argmin()])]
                rows = undecided_rows[undecided_rows != selected_rows[0]]
            else:  # every remaining row is within rounding error of a vertex
                selected_rows, rows = self._drop_duplicate_rows(undecided_rows), rows[:0]
            for row in selected_rows:
                half_plane = self.compute_half_plane(row)
                values = [half_plane.evaluate_at(vertex) for vertex in vertices]
                if values and min(values) < 0:
                    vertices = clip_polygon(vertices, values)
                    clipping_planes.append(half_plane)
        return vertices, clipping_planes

    def _satisfies_strict_rows(
        self, vertices: list[Vertex], coefficients: Array, error_bounds: Array
    ) -> bool:
        """Return whether the polygon `vertices` has a point that satisfies every strict constraint.

        If any point does, the centroid does, so only the centroid is tested.
        """
        xs, ys = zip(*vertices, strict=True)
        centroid = (sum(xs, Fraction(0)) / len(xs), sum(ys, Fraction(0)) / len(ys))
        (point,) = _to_homogeneous([centroid])
        close_rows = np.flatnonzero(self._strict & (point @ coefficients <= abs(point) @ error_bounds))
        half_planes = map(self.compute_half_plane, self._drop_duplicate_rows(close_rows))
        return all(half_plane.evaluate_at(centroid) > 0 for half_plane in half_planes)

    def _compute_float_half_planes(self) -> tuple[Array, Array]:
        """Return the a, b and c of every row as a 3 × n float64 array, and bounds on their errors."""
        constraints, inputs = self._constraints, self._constraints.float_inputs
        scale = max(1, find_max_abs(*self._fixed_weights))
        weights = np.array([value / scale for value in self._fixed_weights], float)
        a, b = (
            inputs[:, index] if index < inputs.shape[1] else np.ones(len(inputs))
            for index in self._weight_indices
        )
        c = (inputs @ weights[:-1] + weights[-1]) * float(scale)
        coefficients = np.array([a, b, c]) * constraints.signs
        error_bounds = RELATIVE_ERROR_BOUND * abs(coefficients)
        if self._problem.transform.means:  # subtracting the mean cancels leading digits
            max_abs = constraints.column_max_abs[list(self._weight_indices), None]
            error_bounds[:2] = RELATIVE_ERROR_BOUND * max_abs
        error_bounds[2] = (
            constraints.compute_error_bound(weights) * float(scale) if any(self._fixed_weights) else 0
        )
        return coefficients, error_bounds

    def _drop_duplicate_rows(self, rows: Array) -> list[int]:
        """Return `rows` without duplicates, of which a table of small integers has thousands."""
        dataset = self._problem.dataset
        if dataset.source_digits:  # rows that are equal as float64 may differ in the file
            return list(rows.tolist())
        hashes = hash_rows(self._constraints.float_inputs[rows])
        _, first_indices, groups = np.unique(hashes, return_index=True, return_inverse=True)
        representatives = rows[first_indices][groups]
        cells, signs = dataset.matrix.array, self._constraints.signs
        differs = (cells[rows] != cells[representatives]).any(axis=1) | (
            signs[rows] != signs[representatives]
        )
        return list(rows[(rows == representatives) | differs].tolist())


def _to_homogeneous(vertices: list[Vertex]) -> Array:
    """Return each of `vertices` as float64 (x, y, 1), scaled so that no coordinate exceeds 1."""
    points = np.array([(*vertex, 1) for vertex in vertices], float)
    return np.asarray(points / abs(points).max(axis=1, keepdims=True))


def clip_polygon(vertices: list[Vertex], values: list[Fraction]) -> list[Vertex]:
    """Return the part of the convex polygon `vertices` where an affine function is at least 0.

    `values` are the function's values at `vertices`.
    """
    clipped = []
    for index, (vertex, value) in enumerate(zip(vertices, values, strict=True)):
        (previous_x, previous_y), previous_value = vertices[index - 1], values[index - 1]
        if min(value, previous_value) < 0 < max(value, previous_value):
            fraction = previous_value / (previous_value - value)
            x = previous_x + fraction * (vertex[0] - previous_x)
            y = previous_y + fraction * (vertex[1] - previous_y)
            clipped.append((x, y))
        if value >= 0:
            clipped.append(vertex)
    return clipped
