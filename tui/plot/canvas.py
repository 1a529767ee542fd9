"""The only module that uses plotext. Each `render_` function returns one uncolored layer, as lines of text.

plotext aborts the whole process on a distant or non-finite coordinate, so every point is given in the
unit square, and anything outside it is dropped or clipped here.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil, floor, log10
from typing import Any

import numpy as np
import plotext

from perceptron.data.matrix import Array
from perceptron.geometry import contours
from perceptron.geometry.viewport import Point
from perceptron.number_format import format_compact

Ticks = tuple[tuple[float, str], ...]  # positions from 0 to 1, with their labels
Polyline = contours.Polyline
BLANK_CHARACTERS = " \u2800"
HISTOGRAM_BIN_COUNT = 16


def _create_figure(width: int, height: int, ticks: tuple[Ticks, Ticks] | None = None) -> Any:
    """Return plotext's figure, cleared, at `width` × `height`. It has axes only with x and y `ticks`."""
    figure = _configure_figure(width, height, ticks)
    figure.clear.data()
    return figure


@lru_cache(maxsize=1)  # plotext has one figure, which keeps its last configuration
def _configure_figure(width: int, height: int, ticks: tuple[Ticks, Ticks] | None) -> Any:
    """Reset plotext's figure for `_create_figure`, and return it."""
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis, side, axis_ticks in zip("xy", ("lower", "left"), ticks or ((), ()), strict=True):
        ruler = figure.ruler(axis).lim(0, 1).alignment(lim="edge")
        ruler.ticks([position for position, _ in axis_ticks], [label for _, label in axis_ticks])
        if ticks:
            figure.axes(True, axis=axis, side=side)
    return figure


def _render_figure(figure: Any) -> list[str]:
    """Return the lines of the plotext `figure`, without colors."""
    return str(figure.build().string(colorless=True)).splitlines()


def _inset_coordinate(fraction: float) -> float:
    """Return `fraction` moved slightly inwards, since plotext omits a point that is exactly at 1."""
    return 0.0001 + fraction * 0.9998


def _filter_points(points: Iterable[Point]) -> list[Point]:
    """Return those of `points` that are in the unit square, inset for plotext."""
    return [(_inset_coordinate(x), _inset_coordinate(y)) for x, y in points if 0 <= x <= 1 and 0 <= y <= 1]


def compute_cell_indices(fractions: Array | Sequence[float], cell_count: int) -> Array:
    """Return which of `cell_count` cells plotext draws each of `fractions` in, from the left or bottom."""
    start = _inset_coordinate(0) * cell_count
    length = (_inset_coordinate(1) - _inset_coordinate(0)) * cell_count
    return np.asarray(start + np.asarray(fractions, float).clip(0, 1) * length, np.intp)


@lru_cache(maxsize=64)
def choose_ticks(low: float, high: float, max_intervals: int, *, integers_only: bool = False) -> Ticks:
    """Return ticks that split `low` to `high` into up to `max_intervals` steps of 1, 2 or 5 × 10ⁿ."""
    min_step = max((high - low) / max(1, max_intervals), 1 if integers_only else 0)
    exponent = floor(log10(min_step))
    steps = (digit * 10.0**exponent for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= min_step * 0.999)
    ticks = []
    for multiple in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1):
        value = round(multiple * step, -exponent) + 0.0  # adding 0.0 turns -0.0 into 0.0
        position = min(1.0, max(0.0, (value - low) / (high - low)))
        ticks.append((position, _format_tick_label(value, step)))
    return tuple(ticks)


def _format_tick_label(value: float, step: float) -> str:
    """Return `value` with the decimal places that `step` needs, or in general format if that is long."""
    label = f"{value:.{-floor(log10(step))}f}".rstrip("0").rstrip(".") if step < 1 else f"{value:.0f}"
    return label if len(label) <= 8 else f"{value:.12g}".replace("e+", "e")


def measure_gutter(y_ticks: Ticks) -> int:
    """Return the number of columns that the y axis and the labels of `y_ticks` take."""
    return max((len(label) for _, label in y_ticks), default=0) + 1


def _center_ticks(ticks: Ticks, cell_count: int) -> Ticks:
    """Return `ticks`, each moved to the center of the one of `cell_count` cells that a point there is in."""
    indices = compute_cell_indices([position for position, _ in ticks], cell_count).tolist()
    return tuple(
        ((index + 0.5) / cell_count, label) for index, (_, label) in zip(indices, ticks, strict=True)
    )


@lru_cache(maxsize=32)
def render_axes(width: int, height: int, x_ticks: Ticks, y_ticks: Ticks) -> list[str]:
    """Return the axes of a `width` × `height` plot, which add `measure_gutter` columns and two lines."""
    x_ticks, y_ticks = _center_ticks(x_ticks or ((0, " "),), width), _center_ticks(y_ticks, height)
    return _render_figure(_create_figure(width + measure_gutter(y_ticks), height + 2, (x_ticks, y_ticks)))


@lru_cache(maxsize=64)
def render_polylines(width: int, height: int, polylines: tuple[Polyline, ...]) -> list[str]:
    """Return a `width` × `height` layer with the points of each of `polylines` joined in Braille dots."""
    figure = _create_figure(width, height)
    for polyline in polylines:
        if points := _filter_points(polyline):
            xs, ys = zip(*points, strict=True)
            figure.draw(figure.signal(list(xs), list(ys), marker="braille").lines(True))
    return _render_figure(figure)


def render_points(width: int, height: int, points: Iterable[Point]) -> list[str]:
    """Return a `width` × `height` layer with a Braille dot at each of `points`."""
    figure = _create_figure(width, height)
    if visible_points := _filter_points(points):
        xs, ys = zip(*visible_points, strict=True)
        figure.draw(figure.signal(list(xs), list(ys), marker="braille"))
    return _render_figure(figure)


def render_histogram(values: Sequence[float], width: int, height: int) -> list[str]:
    """Return a histogram of `values`, with axes, in at most `width` columns and in `height` lines."""
    low, high = min(values), max(values)
    are_integers = all(value == int(value) for value in values)
    if are_integers:
        # With a fractional bin width, some bins would span more integers than others.
        bin_width: float = ceil((high - low + 1) / HISTOGRAM_BIN_COUNT)
        start = low - 0.5
    else:
        bin_width = (high - low) / (HISTOGRAM_BIN_COUNT - 1) or 1
        start = low - bin_width / 2
    counts = np.bincount([int((value - start) / bin_width) for value in values]).tolist()
    bin_count, max_count = len(counts), max(counts)
    x_ticks = choose_ticks(start, start + bin_width * bin_count, 8, integers_only=are_integers)
    x_ticks = x_ticks or ((0.5, format_compact(float(low))),)
    y_ticks = choose_ticks(0, max_count, 4, integers_only=True)
    # Every bin gets the same number of cells, so that all bars are equally wide.
    gutter = measure_gutter(y_ticks)
    cells_per_bin = min(8, (width - gutter) // bin_count)
    figure = _create_figure(cells_per_bin * bin_count + gutter, height, (x_ticks, y_ticks))
    bar_tops = [((index + 0.5) / bin_count, count / max_count) for index, count in enumerate(counts) if count]
    half_width = 0.25 / bin_count
    for x, top in _filter_points(bar_tops):
        x_range, y_range = (x - half_width, x + half_width), (_inset_coordinate(0), top)
        figure.draw(figure.rectangle(x_range, y_range, marker="█", fill=True))
    return _render_figure(figure)
