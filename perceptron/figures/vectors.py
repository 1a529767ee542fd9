"""The geometry view as a figure: the weights as the boundary's normal, the update, and the margin."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from perceptron.errors import InputError
from perceptron.figures.data import FigureData
from perceptron.figures.points import choose_marker_size, draw_rows, ring_rows
from perceptron.figures.style import (
    BACKGROUND_COLORS,
    COLORS,
    add_legend,
    denormalize_points,
    draw_arrow,
    equalize_scales,
    format_label,
    label_point,
    set_subtitle,
)
from perceptron.formatting.vectors import (
    ORIGIN,
    UNSUPPORTED_REASON,
    describe_update,
    format_axis_labels,
    format_margin,
    list_arrows,
)
from perceptron.geometry.vectors import MarginBand, VectorProjection, can_draw_vectors, normalize_line
from perceptron.geometry.viewport import Interval
from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot

MAX_OPAQUE_ROWS = 16  # more rows are faded, so that the arrows stand out


def draw_vectors(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the rows, the weights and the last update in `data`, at one scale on both axes."""
    snapshot, problem = data.snapshot, data.snapshot.problem
    if not can_draw_vectors(snapshot):
        raise InputError(UNSUPPORTED_REASON)
    projection, axes = VectorProjection(snapshot), figure.subplots()
    is_widest_margin_visible = problem.inputs.column_count <= 2 and not problem.transform.means
    band = projection.compute_margin_band(data.resolve_separability() if is_widest_margin_visible else None)
    x_range, y_range = equalize_scales(*projection.compute_ranges())
    x_label, y_label = map(format_label, format_axis_labels(problem))
    axes.set(xlim=x_range, ylim=y_range, xlabel=x_label, ylabel=y_label, aspect="equal")
    axes.axhline(0, color=COLORS["edge"], linewidth=0.8, zorder=1)
    axes.axvline(0, color=COLORS["edge"], linewidth=0.8, zorder=1)

    rows, size = slice(None, None, projection.stride), choose_marker_size(len(projection.points))
    evaluation = snapshot.current_evaluation
    draw_rows(
        axes,
        problem,
        projection.points,
        evaluation.targets[rows],
        evaluation.is_misclassified[rows],
        size=size,
    )
    if len(projection.points) > MAX_OPAQUE_ROWS:
        for markers in axes.collections:
            markers.set_alpha(0.4)
    boundary = normalize_line(x_range, y_range, projection.new_weights, projection.offset).clip_zero_line()
    if boundary:
        axes.plot(*denormalize_points(boundary, x_range, y_range), "k", linewidth=1.8, label="boundary")
    if boundary_point := projection.nearest_boundary_point:
        axes.plot(*np.transpose([ORIGIN, boundary_point]), color=COLORS["faint"], linestyle=":")
    if band:
        _draw_margin_band(axes, band, x_range, y_range)
        label = "support vectors" if band.is_widest else "nearest rows"
        ring_rows(axes, projection.project_rows(list(band.rows)), label, COLORS["proof"], size=size)
    _draw_arrows(axes, snapshot, projection)
    set_subtitle(axes, _list_notes(snapshot, projection, is_boundary_visible=bool(boundary)))
    add_legend(figure)


def _draw_margin_band(axes: Axes, band: MarginBand, x_range: Interval, y_range: Interval) -> None:
    """Tint `band` across `x_range` × `y_range`, with dashed edges."""
    normal, center = np.array(band.normal), np.array([x_range.center, y_range.center])
    middle = center - (normal @ center + band.offset) * normal
    along, across = np.array([-normal[1], normal[0]]) * x_range.size, normal * band.half_width
    corners = middle + np.array([along + across, along - across, -along - across, across - along])
    axes.fill(
        *corners.T,
        facecolor=(BACKGROUND_COLORS["region"], 0.6),
        edgecolor=COLORS["proof"],
        linestyle="--",
        linewidth=0.8,
        zorder=0,
        label=format_margin(band),
    )


def _draw_arrows(axes: Axes, snapshot: RunSnapshot, projection: VectorProjection) -> None:
    """Draw the old weights, the update and the new weights, each labeled on the outside of their triangle."""
    arrows = list_arrows(snapshot, projection)
    for arrow in arrows:
        start, end, color = np.array(arrow.start), np.array(arrow.end), COLORS[arrow.role]
        draw_arrow(axes, arrow.start, arrow.end, color, width=2.4 if arrow.role == "accent" else 1.7)
        side = np.array([start[1] - end[1], end[0] - start[0]])
        inward_offset = side @ (np.mean([other.end for other in arrows] + [ORIGIN], axis=0) - start)
        is_collinear = abs(inward_offset) <= 1e-9 * (side @ side)
        if arrow.role != "accent" if is_collinear else inward_offset > 0:
            side = -side
        if is_collinear and arrow.role == "key" and (end - start) @ np.array(projection.new_weights) < 0:
            side = -side
        x, y = (start + end) / 2
        label_point(axes, (x, y), arrow.label, (side[0], side[1]), color)


def _list_notes(
    snapshot: RunSnapshot, projection: VectorProjection, *, is_boundary_visible: bool
) -> list[str]:
    """Return notes on the update or the normal in `projection`, the arrows' scale, and what is not drawn."""
    has_weights = any(projection.new_weights)
    if projection.old_weights != projection.new_weights:
        notes = [f"old w {describe_update(snapshot, with_factor=True)} = w"]
    else:
        notes = ["w is perpendicular to the boundary" if has_weights else "w is 0, so there is no boundary"]
    if projection.arrow_scale != 1 and (has_weights or any(projection.old_weights)):
        notes.append(f"arrows are drawn ×{format_compact(projection.arrow_scale, 7)}")
    if has_weights and not is_boundary_visible:
        notes.append("the boundary is off the plot")
    if projection.stride > 1:
        notes.append(f"1 row in {projection.stride} is drawn")
    return notes
