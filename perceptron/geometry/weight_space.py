"""The weight space plot: the weights as a point, each row as a half-plane, and their feasible region."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from perceptron.analysis.feasible_region import (
    MAX_REGION_ROWS,
    WEIGHT_BOUND,
    FeasibleRegion,
    HalfPlane,
    Vertex,
    WeightSlice,
    clip_polygon,
)
from perceptron.geometry.decision_surface import AffineFunction
from perceptron.geometry.lookahead import list_early_models
from perceptron.geometry.viewport import Interval, Point, Viewport
from perceptron.models.model import Model
from perceptron.number_format import find_max_abs, to_fraction
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot

UNSUPPORTED_REASON = (
    f"This view takes one neuron, with numbers of usual size, and 1 to {MAX_REGION_ROWS:,} rows."
)
MAX_LABELED_CONSTRAINTS = 8
MAX_MAGNITUDE = WEIGHT_BOUND / 10**10  # of a weight or an input
MAX_RANGE_GROWTH = 8

Ranges = tuple[Interval, Interval]


class SolvedSlice(NamedTuple):
    """A two-parameter slice of weight space, and its feasible region."""

    cache_key: object  # everything that the region depends on
    parameter_indices: tuple[int, int]  # on the x and y axes
    weight_slice: WeightSlice
    region: FeasibleRegion


class WeightSpaceGeometry:
    """The ranges, points, constraints and region of `snapshot` in `solved_slice`."""

    def __init__(self, snapshot: RunSnapshot, solved_slice: SolvedSlice) -> None:
        _, indices, self._weight_slice, self._region = solved_slice
        problem, model, step = snapshot.problem, snapshot.model, snapshot.last_step
        self.current_point = _project_model(model, indices)
        ranges = _compute_run_ranges(problem, indices)
        if not (ranges and _contains_point(ranges, self.current_point)):
            ranges = _compute_ranges(problem, model, snapshot.rate, indices, self._region.vertices)
        self.x_range, self.y_range = ranges
        self.previous_point = None  # set if the last step changed the weights from a point within the ranges
        if (
            step
            and step.before is not model
            and _contains_point(ranges, _project_model(step.before, indices))
        ):
            self.previous_point = _project_model(step.before, indices)

    def clip_region(self) -> list[Point]:
        """Return the vertices of the part of the feasible region that is within the ranges."""
        vertices = self._region.vertices
        for axis, (low, high) in enumerate((self.x_range, self.y_range)):
            vertices = clip_polygon(vertices, [vertex[axis] - Fraction(low) for vertex in vertices])
            vertices = clip_polygon(vertices, [Fraction(high) - vertex[axis] for vertex in vertices])
        return [(float(x), float(y)) for x, y in vertices]

    def normalize_constraints(self, current_row: int | None) -> dict[int, AffineFunction]:
        """Return, by row index, the constraints of the region and that of `current_row`.

        Each is a function over the unit square, which is positive where its row is classified correctly.
        """
        half_planes = {half_plane.row: half_plane for half_plane in self._region.constraints}
        if current_row is not None:
            half_planes[current_row] = self._weight_slice.compute_half_plane(current_row)
        return {row: self._normalize_half_plane(half_plane) for row, half_plane in half_planes.items()}

    def _normalize_half_plane(self, half_plane: HalfPlane) -> AffineFunction:
        """Return `half_plane` as a function over the unit square, scaled to be safe in float64."""
        x_low, x_high = map(Fraction, self.x_range)
        y_low, y_high = map(Fraction, self.y_range)
        coefficients = (
            half_plane.a * (x_high - x_low),
            half_plane.b * (y_high - y_low),
            half_plane.evaluate_at((x_low, y_low)),
        )
        max_abs = max(map(abs, coefficients)) or 1
        return AffineFunction(*(float(coefficient / max_abs) for coefficient in coefficients))


def solve_slice(
    snapshot: RunSnapshot, viewport: Viewport, previous_slice: SolvedSlice | None = None
) -> SolvedSlice | None:
    """Return the slice through the weights of `snapshot` along those of the features in `viewport`.

    `previous_slice` is returned if it is the same slice, and None if UNSUPPORTED_REASON applies.
    """
    if not _is_supported(snapshot):
        return None
    problem, model = snapshot.problem, snapshot.model
    indices = (viewport.x_feature, 1 if viewport.y_feature is None else viewport.y_feature)
    fixed_weights = [weight for index, weight in enumerate(model.scaled_weights[0]) if index not in indices]
    cache_key = (problem, indices, model.weight_scale, fixed_weights)
    if previous_slice and previous_slice.cache_key == cache_key:
        return previous_slice
    weight_slice = WeightSlice(problem, model, indices)
    return SolvedSlice(cache_key, indices, weight_slice, weight_slice.compute_region())


def _is_supported(snapshot: RunSnapshot) -> bool:
    """Return whether `snapshot` has one neuron, few enough rows, and numbers well within WEIGHT_BOUND."""
    problem = snapshot.problem
    if not (problem.is_single_neuron and 0 < len(problem.dataset) <= MAX_REGION_ROWS):
        return False
    max_input = problem.inputs.unscale_cell(max(problem.inputs.column_max_abs))
    return find_max_abs(*snapshot.model.values, max_input) <= MAX_MAGNITUDE


def _project_model(model: Model, indices: tuple[int, int]) -> Point:
    """Return the two parameters of `model` at `indices`, as a point."""
    return float(model.values[indices[0]]), float(model.values[indices[1]])


def _contains_point(ranges: Ranges, point: Point) -> bool:
    """Return whether `point` is within the x and y `ranges`."""
    return all(low < value < high for (low, high), value in zip(ranges, point, strict=True))


@lru_cache(maxsize=2)
def _compute_run_ranges(problem: TrainingProblem, indices: tuple[int, int]) -> Ranges | None:
    """Return ranges for the parameters at `indices` that suit every early step of `problem`, if known.

    Steps that would enlarge the first ranges over MAX_RANGE_GROWTH times, as in divergence, are left out.
    """
    extents: list[Ranges] = []
    for model in list_early_models(problem):
        if find_max_abs(*model.values) > MAX_MAGNITUDE:
            break
        ranges = _compute_ranges(problem, model, problem.settings.rate, indices)
        if extents:
            ranges = ranges[0].compute_union(extents[-1][0]), ranges[1].compute_union(extents[-1][1])
            if any(
                new.size > MAX_RANGE_GROWTH * first.size
                for new, first in zip(ranges, extents[0], strict=True)
            ):
                break
        extents.append(ranges)
    return extents[-1] if extents else None


def _compute_ranges(
    problem: TrainingProblem,
    model: Model,
    rate: Fraction,
    indices: tuple[int, int],
    vertices: Sequence[Vertex] = (),
) -> Ranges:
    """Return the ranges for the parameters of `model` at `indices`, and for any nearby region `vertices`."""
    x_range, y_range = (
        _compute_axis_range(problem, model, rate, index, [vertex[axis] for vertex in vertices])
        for axis, index in enumerate(indices)
    )
    return x_range, y_range


def _compute_axis_range(
    problem: TrainingProblem, model: Model, rate: Fraction, index: int, vertex_values: list[Fraction]
) -> Interval:
    """Return a range for parameter `index` that contains 0, its value and the nearby `vertex_values`.

    The limits are round, so that most steps leave them unchanged.
    """
    inputs, values = problem.inputs, model.values
    weight, max_input = to_fraction(values[index]), Fraction(1)
    if index < inputs.column_count:
        max_input = to_fraction(inputs.unscale_cell(inputs.column_max_abs[index])) or max_input
    # The scale covers the weight, a weight that would cancel the bias, and two updates.
    bias_weight = min(WEIGHT_BOUND, abs(to_fraction(values[-1])) / max_input)
    scale = max(abs(weight), bias_weight, rate * max_input * 2)
    included = [weight, *(value for value in vertex_values if abs(value) < 5 * scale)]
    low, high = float(min(*included, -scale / 3)), float(max(*included, scale / 3))
    if high - low < 1.2 * scale:
        low, high = (low, float(scale)) if weight >= 0 else (-float(scale), high)
    step_size = float(Interval(low, high).choose_step_size(4))
    return Interval((floor(low / step_size) - 0.6) * step_size, (ceil(high / step_size) + 0.6) * step_size)
