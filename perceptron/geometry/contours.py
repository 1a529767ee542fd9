"""Contour lines of sampled values, as polylines in the unit square.

A grid is indexed [y, x] from the top left, and is sampled at the centers of its cells.
"""

import numpy as np

from perceptron.data.matrix import Array
from perceptron.geometry.viewport import Point

Polyline = tuple[Point, ...]
MAX_MAGNITUDE = 1e300  # samples are clipped to this, so that the difference of two is finite
MAX_TURN_RADIANS = 0.03


def compute_cell_centers(width: int, height: int) -> tuple[Array, Array]:
    """Return the unit coordinates of the centers of `width` columns, and of `height` rows from the top."""
    return (np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height


def trace_contours(values: Array, level: float = 0.0) -> tuple[Polyline, ...]:
    """Return the lines between the samples of the grid `values` that exceed `level` and those that don't.

    No line passes a sample that is NaN.
    """
    height, width = values.shape
    if min(width, height) < 2 or not ((values > level).any() and (values <= level).any()):
        return ()
    from contourpy import contour_generator  # a straight boundary does not need this import

    samples = values.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    generator = contour_generator(*compute_cell_centers(width, height), samples, line_type="Separate")
    return tuple(_thin_line(np.asarray(line)) for line in generator.lines(level))


def _thin_line(points: Array) -> Polyline:
    """Return the ends of the line `points`, and only as many of the rest as keep its shape."""
    segments = np.diff(points, axis=0)
    turns = abs(np.diff(np.unwrap(np.arctan2(segments[:, 1], segments[:, 0]))))
    # A point is kept each time that the line has turned through another MAX_TURN_RADIANS.
    turn_counts = np.r_[0, turns.cumsum() // MAX_TURN_RADIANS]
    is_kept = np.r_[True, np.diff(turn_counts) > 0, True]
    return tuple(map(tuple, points[is_kept].tolist()))


def trace_class_boundaries(scores: Array) -> tuple[Polyline, ...]:
    """Return the lines where the first top-scoring class changes. `scores` has a grid for each class."""
    winners, class_count = scores.argmax(axis=0), len(scores)
    is_adjacent = np.zeros((class_count, class_count), bool)
    is_adjacent[winners[1:], winners[:-1]] = is_adjacent[winners[:, 1:], winners[:, :-1]] = True
    scores = scores.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    polylines: list[Polyline] = []
    for first, second in np.argwhere(np.triu(is_adjacent | is_adjacent.T, 1)):
        is_either_winner = (winners == first) | (winners == second)
        polylines += trace_contours(np.where(is_either_winner, scores[second] - scores[first], np.nan))
    return tuple(polylines)
