"""The plot of the convergence theorem: the weights between a lower and an upper bound that must meet."""

from collections.abc import Sequence
from math import sqrt

from perceptron.analysis.convergence_bounds import WeightGrowth
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.geometry.viewport import Interval, Point

UPPER_BOUND_SEGMENTS = 48


class TheoremGeometry:
    """The curves of `growth` against the update count k, between the bounds R√k and kγ of `result`.

    The axes reach the bounds' intersection if that is near enough to leave room for the run.
    """

    def __init__(self, growth: Sequence[WeightGrowth], result: SeparabilityResult) -> None:
        assert result.mistake_bound is not None
        max_updates: float = 1 << max(3, growth[-1].update_count.bit_length())
        self.shows_intersection = result.mistake_bound <= max(100, 6 * max_updates)
        if self.shows_intersection:
            max_updates = (result.radius / result.margin) ** 2
        max_norm = sqrt(max_updates) * result.radius
        self.max_updates = max_updates
        self.x_range = Interval(-0.02 * max_updates, 1.04 * max_updates)
        self.y_range = Interval(-0.03 * max_norm, 1.05 * max_norm)

        fractions = [index / UPPER_BOUND_SEGMENTS for index in range(UPPER_BOUND_SEGMENTS + 1)]
        self.upper_bound: list[Point] = [(max_updates * value**2, max_norm * value) for value in fractions]
        self.lower_bound: list[Point] = [(0.0, 0.0), (max_updates, max_updates * result.margin)]
        self.upper_label_point = (0.5 * max_updates, sqrt(0.5) * max_norm)
        self.lower_label_point = (0.7 * max_updates, 0.7 * max_updates * result.margin)
        self.norms: list[Point] = [(point.update_count, point.norm) for point in growth]
        self.projections: list[Point] = [(point.update_count, point.projection) for point in growth]
        # Only these first points, which have no update between them, may be joined by a line.
        self.consecutive_count = sum(point.update_count == index for index, point in enumerate(growth))
