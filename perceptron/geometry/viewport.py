"""The region of feature space that a plot shows, and its mapping to the unit square."""

from __future__ import annotations

from fractions import Fraction
from math import floor, log10
from typing import NamedTuple, TypeVar

from perceptron.data.dataset import Dataset
from perceptron.data.matrix import Array

SMALL_DATASET_ROWS = 16  # up to this many rows, a plot leaves wide margins around its points
ROUND_DIGITS = (1, 1.5, 2, 3, 5, 7)  # a round number is one of these times a power of ten

Coordinate = TypeVar("Coordinate", float, Array)
Point = tuple[float, float]


class Interval(NamedTuple):
    """The range of values along one axis."""

    low: float
    high: float

    @classmethod
    def from_bounds(cls, low: float, high: float, margin: float) -> Interval:
        """Return a non-empty interval around `low` and `high`, padded by the fraction `margin` each side."""
        min_padding = abs(high) * 1e-11  # with less, float64 could not tell adjacent cells of a plot apart
        padding = max((high - low) * margin, min_padding) if high > low else abs(high) / 2 or 1
        return cls(low - padding, high + padding)

    @property
    def size(self) -> float:
        return self.high - self.low

    @property
    def center(self) -> float:
        return self.interpolate_value(0.5)

    def normalize_value(self, value: Coordinate) -> Coordinate:
        """Return the position of `value` as a fraction: 0 at `low` and 1 at `high`."""
        return (value - self.low) / (self.high - self.low)

    def interpolate_value(self, fraction: Coordinate) -> Coordinate:
        """Return the value at `fraction` of the way from `low` to `high`."""
        return self.low + fraction * (self.high - self.low)

    def compute_union(self, other: Interval) -> Interval:
        """Return the smallest interval that contains this one and `other`."""
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def select_subinterval(self, fractions: Interval) -> Interval:
        """Return the interval between two `fractions` of this one, which may be outside 0 to 1."""
        low, high = self.interpolate_value(fractions.low), self.interpolate_value(fractions.high)
        return Interval.from_bounds(low, high, margin=0)

    def choose_step_size(self, cell_count: int) -> Fraction:
        """Return 1, 2 or 5 times a power of ten that is about the size of one of `cell_count` cells."""
        cell_size = self.size / max(1, cell_count)
        power = Fraction(10) ** floor(log10(cell_size))
        return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= cell_size * 0.75)


UNIT_INTERVAL = Interval(0, 1)


class Viewport(NamedTuple):
    """The plotted features and their ranges. With one feature, `y_feature` is None and y is the label."""

    x_feature: int
    y_feature: int | None
    x_range: Interval
    y_range: Interval
    plots_score: bool = False  # x is the model's score; the features are kept for switching to a slice
    # After a zoom or a pan: the visible x and y ranges, as fractions of the ranges that fit the rows.
    zoom_ranges: tuple[Interval, Interval] | None = None
    has_final_ranges: bool = False  # they already have room for the run's boundaries

    @classmethod
    def create_default(cls, dataset: Dataset) -> Viewport:
        """Return the initial viewport of `dataset`: its first varying features, or with many, the score."""
        candidates = [*list_varying_features(dataset), *range(dataset.matrix.column_count), None]
        x_feature = candidates[0] or 0
        y_feature = next(feature for feature in candidates if feature != x_feature)
        return cls.from_features(dataset, x_feature, y_feature)._replace(plots_score=can_plot_score(dataset))

    @classmethod
    def from_features(cls, dataset: Dataset, x_feature: int = 0, y_feature: int | None = 1) -> Viewport:
        """Return a viewport on `x_feature` and `y_feature` that contains every row of `dataset`."""
        if dataset.matrix.column_count == 1 or y_feature is None:
            return cls(0, None, compute_feature_range(dataset, 0), compute_label_range(dataset))
        x_range = compute_feature_range(dataset, x_feature)
        return cls(x_feature, y_feature, x_range, compute_feature_range(dataset, y_feature))

    @property
    def feature_ranges(self) -> list[tuple[int, Interval]]:
        """The index and the range of each plotted feature."""
        axes = ((self.x_feature, self.x_range), (self.y_feature, self.y_range))
        return [(feature, interval) for feature, interval in axes if feature is not None]

    def refit_to_dataset(self, dataset: Dataset) -> Viewport:
        """Return a viewport for the edited `dataset`. The ranges change only if a row is outside them."""
        viewport = self
        if len(dataset) and not self._contains_rows(dataset):
            viewport = Viewport.from_features(dataset, self.x_feature, self.y_feature)
        if self.y_feature is None:
            viewport = viewport._replace(y_range=compute_label_range(dataset))
        return viewport._replace(plots_score=self.plots_score and can_plot_score(dataset))

    def _contains_rows(self, dataset: Dataset) -> bool:
        """Return whether every row of `dataset` is within the ranges of the plotted features."""
        for feature, interval in self.feature_ranges:
            low, high = dataset.matrix.get_column_range(feature)
            if low < interval.low or high > interval.high:
                return False
        return True


def round_limit_up(value: float) -> float:
    """Return the first round axis limit that is at least `value`, or 1 if `value` is practically 0."""
    if value < 1e-290:
        return 1.0
    power = 10.0 ** floor(log10(value))
    return next(digit * power for digit in (*ROUND_DIGITS, 10, 15) if digit * power >= value)


def compute_feature_range(dataset: Dataset, feature: int) -> Interval:
    """Return the axis range for column `feature` of `dataset`: its values, with a margin."""
    if not len(dataset):
        return Interval(-0.5, 10.5)
    low, high = dataset.matrix.get_column_range(feature)
    if {low, high} <= {0, 1}:
        return Interval.from_bounds(0, 1, margin=0.35)
    return Interval.from_bounds(low, high, margin=0.25 if len(dataset) <= SMALL_DATASET_ROWS else 0.07)


def compute_label_range(dataset: Dataset) -> Interval:
    """Return the axis range for the class indices of `dataset`, with a margin."""
    return Interval(-0.65, len(dataset.schema.classes.names) - 0.35)


def can_plot_score(dataset: Dataset) -> bool:
    """Return whether `dataset` can be plotted by score, which takes rows and more than two features."""
    return dataset.matrix.column_count > 2 and len(dataset) > 0


def list_varying_features(dataset: Dataset) -> list[int]:
    """Return the indices of the non-constant features of `dataset`, then the others if those are under 2."""
    matrix = dataset.matrix
    features = [feature for feature, (low, high) in enumerate(matrix.column_min_max) if low != high]
    if len(features) < 2:
        features += [feature for feature in range(matrix.column_count) if feature not in features]
    return sorted(features) if matrix.column_count <= 2 else features
