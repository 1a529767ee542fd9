"""The loss surface: two weights as the axes, the loss in bands, and the path of a run across them.

The axes and the bands are chosen once for a run, from a replay of its beginning. The other weights are held
at their current values, so that the band under the current point is the run's own loss.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil, inf, log2
from typing import NamedTuple

import numpy as np

from perceptron.analysis.loss_slice import LossSlice
from perceptron.analysis.weight_path import PathPoint, join_weight_path, replay_weight_path
from perceptron.data.matrix import Array
from perceptron.geometry.viewport import Interval, Point, Viewport
from perceptron.models.model import Model
from perceptron.number_format import find_max_abs
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot

LEVEL_COUNT = 6  # the limits between the seven bands
LEVEL_GRID_SIZE = 21  # the samples along each axis from which the levels are chosen
MAX_SAMPLE_REDUCTION = 4
PATH_MARGIN = 0.4  # on each side of the path, as a fraction of its extent
DIVERGED_LOSS_FACTOR = 20  # the axes don't follow a run whose loss has grown to this multiple of its first
MAX_MAGNITUDE = 1e100  # of a drawn weight or input, so that their product is finite
MAX_CLIPPED_DISTANCE = 1e6  # in plot widths; float64 can't place a segment between more distant points


class SurfaceFrame(NamedTuple):
    """What the loss surface shows at one step."""

    x_range: Interval
    y_range: Interval
    path: list[Point]  # from the start to the current weights
    # The current model or, if that is outside the ranges, the last one inside them. It has the held weights.
    held: PathPoint

    def contains_point(self, point: Point) -> bool:
        """Return whether `point` is within the ranges."""
        return _contains_point((self.x_range, self.y_range), point)

    def locate_edge_position(self) -> Point:
        """Return where the ray from the center to the current weights, which are off the plot, leaves the
        unit square."""
        x, y = self.path[-1]
        du, dv = self.x_range.normalize_value(x) - 0.5, self.y_range.normalize_value(y) - 0.5
        distance = 2 * max(abs(du), abs(dv))
        return 0.5 + du / distance, 0.5 + dv / distance

    def clip_path(self) -> list[tuple[Point, Point]]:
        """Return the visible part of each segment of `path`, in the unit square."""
        points = [(self.x_range.normalize_value(x), self.y_range.normalize_value(y)) for x, y in self.path]
        segments = (_clip_segment(start, end) for start, end in pairwise(points) if start != end)
        return [segment for segment in segments if segment]


class LossSurface:
    """The loss surface of every run of one problem. It keeps its latest replays and grid for reuse."""

    def __init__(self, problem: TrainingProblem, viewport: Viewport, max_row_count: int) -> None:
        """The axes are the weights of the features in `viewport`. See `LossSlice` for `max_row_count`."""
        self.problem, self.offsets = problem, choose_weight_offsets(problem, viewport)
        self.counts_errors = problem.learner.loss.function is None
        if not self.counts_errors:  # each output unit adds to the cost of a row's loss
            max_row_count //= min(MAX_SAMPLE_REDUCTION, problem.learner.output_count)
        self.loss_slice = LossSlice(problem, self.offsets, max_row_count)
        first_index = sum(problem.learner.unit_sizes[: problem.initial_model.hidden_count])
        self.parameter_indices = (first_index + self.offsets[0], first_index + self.offsets[1])
        self.levels: list[float] = []  # the increasing losses at which each band but the first begins
        self._ranges = (Interval(-1, 1), Interval(-1, 1))
        self._preview_changes: Mapping[int, ManualChange] | None = None
        self._preview_path: list[PathPoint] = []
        self._replay_cache: tuple[object, list[PathPoint]] = (None, [])
        self._grid_cache: tuple[object, Array] = (None, np.empty(0))

    def compute_frame(self, snapshot: RunSnapshot) -> SurfaceFrame:
        """Return the frame for `snapshot`, which `can_draw_surface` accepts, and set `levels` for its run."""
        self._update_preview(snapshot.manual_changes)
        path = _drop_huge_points(join_weight_path(self._replay_path(snapshot), snapshot))
        points = [self.loss_slice.get_coordinates(point.model) for point in path]
        ranges = _expand_ranges(self._ranges, points[: self._count_followed_points(path)])
        visible_indices = (index for index, point in enumerate(points) if _contains_point(ranges, point))
        return SurfaceFrame(*ranges, points, held=path[max(visible_indices, default=0)])

    def sample_losses(self, frame: SurfaceFrame, us: Array, vs: Array) -> Array:
        """Return the losses, indexed [v, u], at the fractions `us` and `vs` of the ranges of `frame`."""
        values = frame.held.model.values
        held_values = [value for index, value in enumerate(values) if index not in self.parameter_indices]
        cache_key = (frame.x_range, frame.y_range, held_values, us.tolist(), vs.tolist())
        if self._grid_cache[0] != cache_key:
            xs, ys = frame.x_range.interpolate_value(us), frame.y_range.interpolate_value(vs)
            self._grid_cache = (cache_key, self.loss_slice.compute_grid(frame.held.model, xs, ys))
        return self._grid_cache[1]

    def _update_preview(self, changes: Mapping[int, ManualChange]) -> None:
        """Choose the ranges and the levels from the run at the initial rate in `changes`, if that is new.

        Other manual changes are ignored, so that the axes keep still while weights are tuned.
        """
        rate_changes = {0: ManualChange(rate=changes[0].rate)} if 0 in changes and changes[0].rate else {}
        if rate_changes == self._preview_changes:
            return
        self._preview_changes = rate_changes
        self._preview_path = replay_weight_path(self.problem, rate_changes)
        path = _drop_huge_points(self._preview_path)
        path = path[: self._count_followed_points(path)]
        self._ranges = _fit_ranges([self.loss_slice.get_coordinates(point.model) for point in path])
        fractions = np.linspace(0, 1, LEVEL_GRID_SIZE)
        xs, ys = (interval.interpolate_value(fractions) for interval in self._ranges)
        losses = [self.loss_slice.compute_grid(point.model, xs, ys) for point in (path[0], path[-1])]
        lowest_loss = min(float(np.min(losses)), self.loss_slice.compute_loss(path[-1].model))
        row_count = len(self.problem.dataset)
        if self.counts_errors and row_count <= LEVEL_COUNT:
            self.levels = [float(count) for count in range(1, row_count + 1)]
        else:
            self.levels = _choose_levels(lowest_loss, float(np.max(losses)), are_counts=self.counts_errors)

    def _replay_path(self, snapshot: RunSnapshot) -> list[PathPoint]:
        """Return a replayed path that reaches `snapshot`, or as far towards it as a replay may go."""
        if snapshot.manual_changes == self._preview_changes:
            return self._preview_path
        stop_step = 1 << snapshot.step.bit_length()
        earlier_changes = {
            step: change for step, change in snapshot.manual_changes.items() if step < snapshot.step
        }
        if self._replay_cache[0] != (earlier_changes, stop_step):
            path = replay_weight_path(self.problem, earlier_changes, stop_step)
            self._replay_cache = ((earlier_changes, stop_step), path)
        return self._replay_cache[1]

    def _count_followed_points(self, path: Sequence[PathPoint]) -> int:
        """Return how many points of `path` the axes must contain: all, or up to where the loss diverges."""
        if not self.problem.learner.may_diverge:
            return len(path)
        max_loss = DIVERGED_LOSS_FACTOR * self.loss_slice.compute_loss(path[0].model) or inf

        def has_diverged(point: PathPoint) -> bool:
            return not self.loss_slice.compute_loss(point.model) <= max_loss  # also true for NaN

        if not has_diverged(path[-1]):
            return len(path)
        # The first move along the axes is always followed, since it sets their scale.
        points = [self.loss_slice.get_coordinates(point.model) for point in path]
        first_move_index = next((index for index, point in enumerate(points) if point != points[0]), 0)
        return max(first_move_index + 1, bisect_left(path, True, key=has_diverged))


def can_draw_surface(snapshot: RunSnapshot) -> bool:
    """Return whether the inputs, the first weights and the rate of `snapshot` are safe to plot in float64."""
    problem = snapshot.problem
    max_input = problem.inputs.unscale_cell(max(problem.inputs.column_max_abs))
    manual_values = [value for change in snapshot.manual_changes.values() for value in change.values or ()]
    return find_max_abs(max_input, *problem.initial_values, *manual_values) < MAX_MAGNITUDE


def choose_weight_offsets(problem: TrainingProblem, viewport: Viewport) -> tuple[int, int]:
    """Return the positions, within the first output unit, of the parameters on the x and y axes.

    They are the weights of the features in `viewport`, or of the first two units of the last hidden layer.
    A unit with one input has its bias on the y axis.
    """
    if problem.initial_model.hidden_count or viewport.y_feature is None:
        return 0, 1
    return viewport.x_feature, viewport.y_feature


def _drop_huge_points(path: Sequence[PathPoint]) -> list[PathPoint]:
    """Return `path` without its last points if they have a weight beyond MAX_MAGNITUDE, or a NaN."""

    def is_huge(model: Model) -> bool:
        return not all(-MAX_MAGNITUDE < value < MAX_MAGNITUDE for value in model.values)

    point_count = len(path)
    while point_count > 1 and is_huge(path[point_count - 1].model):
        point_count -= 1
    return list(path[:point_count])


def _contains_point(ranges: tuple[Interval, Interval], point: Point) -> bool:
    """Return whether `point` is within the x and y `ranges`."""
    return all(low <= value <= high for (low, high), value in zip(ranges, point, strict=True))


def _fit_ranges(points: Sequence[Point]) -> tuple[Interval, Interval]:
    """Return x and y ranges of equal size, centered on `points` with PATH_MARGIN around them."""
    lows, highs = np.min(points, axis=0), np.max(points, axis=0)
    extent = float((highs - lows).max())
    if extent < 1e-9 * abs(highs).max() or extent < 1 / MAX_MAGNITUDE:  # the weights don't move
        extent = max(1.0, float(abs(highs).max()))
    half_size = extent * (0.5 + PATH_MARGIN)
    x, y = ((lows + highs) / 2).tolist()
    return Interval(x - half_size, x + half_size), Interval(y - half_size, y + half_size)


def _expand_ranges(ranges: tuple[Interval, Interval], points: Sequence[Point]) -> tuple[Interval, Interval]:
    """Return the equally long `ranges`, both doubled about their centers until they contain `points`."""
    centers, half_size = [interval.center for interval in ranges], ranges[0].size / 2
    max_distance = float(abs(np.array(points) - centers).max())
    if max_distance <= half_size:
        return ranges
    half_size *= 2.0 ** ceil(log2(1.05 * max_distance / half_size))
    x, y = centers
    return Interval(x - half_size, x + half_size), Interval(y - half_size, y + half_size)


def _choose_levels(low: float, high: float, *, are_counts: bool) -> list[float]:
    """Return up to LEVEL_COUNT round losses between `low` and `high`, closer together near `low`."""
    fractions = (np.arange(1, LEVEL_COUNT + 1) / (LEVEL_COUNT + 1)) ** 2.5
    levels: list[float] = []
    for level in (low + (high - low) * fractions).tolist():
        previous_level = levels[-1] if levels else low
        rounded_levels = (float(f"{level:.{digit_count}g}") for digit_count in range(1, 16))
        tolerance = (level - previous_level) / 4
        round_level = next((value for value in rounded_levels if abs(value - level) <= tolerance), level)
        levels.append(max(round(round_level), round(previous_level) + 1) if are_counts else round_level)
    if are_counts and not low:
        levels[0] = 1  # no misclassified row is always a band of its own
    return sorted(set(map(float, levels)))


def _clip_segment(start: Point, end: Point) -> tuple[Point, Point] | None:
    """Return the part of the segment from `start` to `end` that is in the unit square, if there is one."""
    if not max(map(abs, start)) < MAX_CLIPPED_DISTANCE:
        return None
    first, last = 0.0, 1.0  # as fractions of the segment
    for origin, target in zip(start, end, strict=True):
        if origin != target:
            crossings = (-origin / (target - origin), (1 - origin) / (target - origin))
            first, last = max(first, min(crossings)), min(last, max(crossings))
        elif not 0 <= origin <= 1:
            return None
    if first > last:
        return None
    (u0, v0), (u1, v1) = (
        [min(1.0, max(0.0, a + fraction * (b - a))) for a, b in zip(start, end, strict=True)]
        for fraction in (first, last)
    )
    return (u0, v0), (u1, v1)
