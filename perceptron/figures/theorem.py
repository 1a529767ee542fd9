"""The convergence theorem as a figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from perceptron.analysis.convergence_bounds import compute_weight_growth, replay_first_updates
from perceptron.errors import InputError
from perceptron.figures.data import FigureData
from perceptron.figures.style import BACKGROUND_COLORS, COLORS, label_point, set_subtitle
from perceptron.formatting.theorem import (
    explain_inapplicable_theorem,
    format_inequalities,
    format_update_bound,
)
from perceptron.geometry.theorem import TheoremGeometry
from perceptron.geometry.viewport import Point
from perceptron.number_format import format_compact

MAX_MARKED_UPDATES = 60  # on a longer axis, the markers of consecutive updates would merge


def draw_theorem(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the growth of the weights in `data`. Raises InputError if no bound applies."""
    snapshot, changes, result = data.snapshot, data.snapshot.manual_changes, data.resolve_separability()
    has_manual_changes = any(step or change.values for step, change in changes.items())
    if reason := explain_inapplicable_theorem(result, snapshot.problem, has_manual_changes):
        raise InputError(reason)
    assert result.mistake_bound is not None
    first_updates = replay_first_updates(snapshot.problem, dict(changes), result.hyperplane)
    growth = compute_weight_growth(snapshot, result.hyperplane, first_updates)
    geometry, axes = TheoremGeometry(growth, result), figure.subplots()

    axes.fill(*np.transpose([*geometry.upper_bound, geometry.lower_bound[-1]]), BACKGROUND_COLORS["loss4"])
    axes.plot(*np.transpose(geometry.upper_bound), color=COLORS["proof"])
    axes.plot(*np.transpose(geometry.lower_bound), color=COLORS["proof"], linestyle="--")
    label_point(axes, geometry.upper_label_point, "upper bound R√k", (-1, 1), COLORS["proof"])
    is_flat = geometry.lower_label_point[1] < 0.1 * geometry.y_range.high
    label_point(
        axes, geometry.lower_label_point, "lower bound kγ", (0, 1) if is_flat else (1, -1), COLORS["proof"]
    )
    if geometry.shows_intersection:
        axes.plot(*geometry.upper_bound[-1], "X", color=COLORS["accent"], markersize=11, label="k = (R/γ)²")
    upper_inequality, lower_inequality = format_inequalities(growth[-1], result)
    _draw_series(
        axes, geometry, geometry.norms, f"|w|, with {upper_inequality}", COLORS["one"], COLORS["one"]
    )
    _draw_series(axes, geometry, geometry.projections, lower_inequality, COLORS["zero"], "white")

    unit_note = f", with w = weights / {format_compact(snapshot.rate, 8)}" if snapshot.rate != 1 else ""
    axes.set(xlim=geometry.x_range, ylim=geometry.y_range, xlabel="updates k", ylabel=f"length{unit_note}")
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True))
    constants = (
        f"margin γ = {format_compact(result.margin, 7)}, radius R = {format_compact(result.radius, 7)}"
    )
    set_subtitle(axes, [constants, format_update_bound(snapshot.updates, result.mistake_bound)])
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1, handletextpad=0.3)


def _draw_series(
    axes: Axes, geometry: TheoremGeometry, series: list[Point], label: str, color: str, fill_color: str
) -> None:
    """Draw `series` in `color` as a line through its consecutive updates, and as markers after them."""
    count = geometry.consecutive_count
    axes.plot(*np.transpose(series[:count]).reshape(2, -1), color=color)
    marked_points = series if geometry.max_updates <= MAX_MARKED_UPDATES else series[count:]
    axes.plot(*np.transpose(marked_points).reshape(2, -1), "D", color=color, mfc=fill_color, markersize=3.5)
    axes.plot(*series[-1], "D", color=color, markerfacecolor=fill_color, markersize=8, label=label)
