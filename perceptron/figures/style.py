"""What the figures share. Shape, fill and dashes encode everything, so they remain legible in grayscale."""

from collections.abc import Iterable, Sequence
from math import hypot
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from perceptron.data.matrix import Array
from perceptron.formatting.palette import get_hex_colors
from perceptron.geometry.viewport import Interval, Point
from perceptron.text_format import format_count, sanitize_text
from perceptron.text_width import truncate_text
from perceptron.training.snapshot import RunSnapshot

COLORS, BACKGROUND_COLORS = get_hex_colors(light=True)
SUBTITLE_WIDTH = 66  # characters
EQUAL_SCALE_ASPECT = 0.8  # the height over the width of a plot that shows true angles
PIN_DASHES = {"A": (0, (6, 2)), "B": (0, (6, 2, 1, 2)), "C": (0, (6, 2, 1, 2, 1, 2))}


def format_label(text: str, max_width: int = 40) -> str:
    """Return `text`, which may come from a user's table, sanitized and truncated to `max_width`."""
    return truncate_text(sanitize_text(text), max_width)


def format_figure_title(snapshot: RunSnapshot) -> str:
    """Return a title that names the dataset, the learner and the step of `snapshot`."""
    problem = snapshot.problem
    position = f"after {format_count(snapshot.step, 'step')}" if snapshot.step else "at the start"
    if snapshot.outcome in ("converged", "diverged"):
        position = f"{snapshot.outcome} {position}"
    return f"{format_label(problem.dataset.name)}: {problem.settings.learner}, {position}"


def wrap_label(text: str, line_width: int) -> str:
    """Return `text` sanitized, in lines of `line_width`. matplotlib's own wrapping would parse mathtext."""
    return fill(sanitize_text(text), line_width)


def set_subtitle(axes: Axes, notes: Iterable[str]) -> None:
    """Write those of `notes` that are not empty above `axes`."""
    axes.set_title(wrap_label("; ".join(filter(None, notes)), SUBTITLE_WIDTH), fontsize=11)


def add_legend(figure: Figure, column_count: int = 1) -> None:
    """Add to the right of `figure` a legend of its labeled artists, if it has any."""
    if any(axes.get_legend_handles_labels()[0] for axes in figure.axes):
        figure.legend(loc="outside right center", ncols=column_count)


def denormalize_points(points: Sequence[Point], x_range: Interval, y_range: Interval) -> Array:
    """Return the xs and the ys, as two rows, of `points` from the unit square over the two ranges."""
    us, vs = np.array(points, float).reshape(-1, 2).T
    return np.array([x_range.interpolate_value(us), y_range.interpolate_value(vs)])


def equalize_scales(x_range: Interval, y_range: Interval) -> tuple[Interval, Interval]:
    """Return ranges around `x_range` and `y_range` whose sizes have the ratio EQUAL_SCALE_ASPECT."""
    half_width = max(x_range.size, y_range.size / EQUAL_SCALE_ASPECT) / 2
    x, y, half_height = x_range.center, y_range.center, half_width * EQUAL_SCALE_ASPECT
    return Interval(x - half_width, x + half_width), Interval(y - half_height, y + half_height)


def draw_arrow(axes: Axes, start: Point, end: Point, color: str, *, width: float = 2.2, **style: Any) -> None:
    """Draw on `axes` an arrow in `color` whose tail is exactly at `start` and whose tip is at `end`."""
    style = {"arrowstyle": "-|>", "mutation_scale": 8 * width, "zorder": 5, **style}
    axes.add_patch(FancyArrowPatch(start, end, color=color, linewidth=width, shrinkA=0, shrinkB=0, **style))


def label_point(axes: Axes, point: Point, text: str, direction: Point, color: str = "black") -> None:
    """Write `text` on `axes` beside `point`, on the side that `direction` points to, with a white backing."""
    dx, dy = (component / (hypot(*direction) or 1) for component in direction)
    axes.annotate(
        text,
        point,
        (7 * dx, 7 * dy),
        textcoords="offset points",
        ha="left" if dx > 0.35 else "right" if dx < -0.35 else "center",
        va="bottom" if dy > 0.35 else "top" if dy < -0.35 else "center",
        color=color,
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "boxstyle": "round,pad=0.12"},
        zorder=6,
    )
