"""The decision boundary plot as a figure."""

from math import hypot
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from perceptron.analysis.weight_path import replay_previous_model
from perceptron.data.matrix import Array
from perceptron.figures.data import FigureData
from perceptron.figures.points import choose_marker_size, draw_rows
from perceptron.figures.style import (
    BACKGROUND_COLORS,
    COLORS,
    EQUAL_SCALE_ASPECT,
    PIN_DASHES,
    add_legend,
    denormalize_points,
    draw_arrow,
    equalize_scales,
    format_label,
    label_point,
    set_subtitle,
)
from perceptron.formatting.boundary import (
    describe_boundary,
    describe_slice,
    format_axis_labels,
    format_boundary_label,
)
from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.equation import format_equation
from perceptron.formatting.palette import get_region_background
from perceptron.formatting.run_comparison import name_pinned_runs
from perceptron.geometry.boundary import BoundaryGeometry, PlotPoints
from perceptron.geometry.contours import Polyline, trace_contours
from perceptron.geometry.decision_surface import UNIFORM_SHADES, DecisionSurface
from perceptron.geometry.viewport import Point, Viewport
from perceptron.number_format import format_compact

GRID_SIZE = (400, 300)  # samples of the decision surface
NOTE_WIDTH = 60
VECTOR_LENGTH = 0.22  # as a fraction of the plot's height
LINE_STYLES: dict[str, dict[str, Any]] = {
    "previous": {"color": COLORS["dim"], "linestyle": (0, (4, 3))},
    "hidden": {"color": COLORS["faint"], "linestyle": (0, (1, 2))},
    "result": {"color": COLORS["pinned"], "linestyle": (0, (1.5, 1))},
    "proof": {"color": COLORS["proof"], "linestyle": (0, (10, 3))},
    **{
        letter: {"color": COLORS[f"pin{letter}"], "linestyle": dashes}
        for letter, dashes in PIN_DASHES.items()
    },
}


def draw_boundary(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the regions, points and decision boundaries of the run in `data`."""
    viewport = _choose_viewport(data)
    geometry = BoundaryGeometry(data.snapshot, viewport, data.proof_model)
    axes, visible, model = figure.subplots(), geometry.visible_viewport, data.snapshot.model
    configure_axes(axes, geometry)
    _draw_points(axes, geometry, geometry.points, is_test=False)
    if geometry.test_points:
        _draw_points(axes, geometry, geometry.test_points, is_test=True)

    boundary: tuple[Polyline, ...] = ()
    if geometry.has_weights or not visible.plots_score:
        boundary = geometry.surface.trace_boundary(*GRID_SIZE)
        label = "" if geometry.uses_class_strips else "boundary"
        draw_polylines(axes, boundary, visible, label, color="black", linewidth=1.8)
    notes = [
        *_list_notes(geometry, is_boundary_visible=bool(boundary)),
        _draw_other_lines(axes, data, geometry),
    ]
    if model.hidden_count and not visible.plots_score:
        lines = [
            line for sums in geometry.surface.sample_hidden_sums(*GRID_SIZE) for line in trace_contours(sums)
        ]
        draw_polylines(axes, tuple(lines), visible, "hidden units", linewidth=1, **LINE_STYLES["hidden"])
    occupied_points = np.column_stack([geometry.points.xs, geometry.points.ys])
    if data.options.weight_vector:
        axes.set_aspect("auto" if visible.plots_score or visible.y_feature is None else "equal")
        occupied_points = np.vstack([occupied_points, *_draw_weight_vector(axes, geometry, occupied_points)])
    if geometry.has_regions:
        _draw_regions(axes, geometry, occupied_points)
    set_subtitle(axes, notes)
    if equation := format_equation(geometry.problem, model, NOTE_WIDTH):
        equation = equation.replace("×", "·")  # in this font, × looks like the x of x1
        axes.set_title(f"{format_label(equation, 2 * NOTE_WIDTH)}\n{axes.get_title()}", fontsize=11)
    add_legend(figure, 2 if geometry.class_count > 14 else 1)


def _choose_viewport(data: FigureData) -> Viewport:
    """Return the viewport of `data`, changed if need be to show the weight vector or the previous line.

    Another model's boundary is not a line on a score axis, and a normal looks normal only at equal scales.
    """
    viewport, options = data.resolve_viewport(), data.options
    if options.previous_line and viewport.plots_score:
        viewport = viewport._replace(plots_score=False, zoom_ranges=None)
    if not options.weight_vector or viewport.plots_score or viewport.y_feature is None:
        return viewport
    visible = BoundaryGeometry(data.snapshot, viewport).visible_viewport
    x_range, y_range = equalize_scales(visible.x_range, visible.y_range)
    return visible._replace(x_range=x_range, y_range=y_range, zoom_ranges=None, has_final_ranges=True)


def _list_notes(geometry: BoundaryGeometry, *, is_boundary_visible: bool) -> list[str]:
    """Return the error count of `geometry`, and its notes on the boundary, the slice and sampling."""
    snapshot, stride = geometry.snapshot, geometry.rows.stride
    errors = (
        f"{snapshot.current_evaluation.error_count:,} of {len(snapshot.current_evaluation):,} misclassified"
    )
    if geometry.has_distinct_result:
        errors += f" (the {snapshot.problem.learner.result_name}: {snapshot.result_evaluation.error_count:,})"
    return [
        errors,
        describe_boundary(geometry, NOTE_WIDTH, is_visible=is_boundary_visible),
        describe_slice(geometry, NOTE_WIDTH),
        f"1 row in {stride} is drawn" if stride > 1 else "",
    ]


def _draw_other_lines(axes: Axes, data: FigureData, geometry: BoundaryGeometry) -> str:
    """Draw the secondary boundaries of `geometry`. Return a note if a requested previous line is missing."""
    viewport, is_previous_requested = geometry.visible_viewport, data.options.previous_line
    surfaces = dict(geometry.iterate_secondary_boundaries(name_pinned_runs(data.pinned_snapshots)))
    if is_previous_requested is not None:
        surfaces.pop("previous", None)
    if is_previous_requested and (previous_model := replay_previous_model(data.snapshot)):
        surfaces["previous"] = DecisionSurface(geometry.problem, previous_model, viewport)
    lines_by_kind = {kind: surface.trace_boundary(*GRID_SIZE) for kind, surface in surfaces.items()}
    for kind, lines in lines_by_kind.items():
        label = "previous line" if kind == "previous" else format_boundary_label(geometry, kind)
        draw_polylines(axes, lines, viewport, label, linewidth=1.5, **LINE_STYLES[kind])
    return (
        "no previous line within the plot"
        if is_previous_requested and not lines_by_kind.get("previous")
        else ""
    )


def _draw_weight_vector(axes: Axes, geometry: BoundaryGeometry, row_points: Array) -> list[Point]:
    """Draw an arrow along the weights from the boundary, clear of `row_points`. Return points that it covers.

    It starts at the plot's center if the boundary is outside the plot. Its length is fixed.
    """
    plane, viewport = geometry.surface.plane, geometry.visible_viewport
    if not (plane and geometry.has_weights and (plane.a or plane.b)):
        return []
    ranges = (viewport.x_range, viewport.y_range)
    direction = np.array([plane.a, plane.b / EQUAL_SCALE_ASPECT])  # as it appears on the page
    offset = VECTOR_LENGTH * direction / hypot(*direction) * (EQUAL_SCALE_ASPECT, 1)
    start, end = np.array(plane.clip_zero_line() or [(0.5, 0.5)] * 2)
    tails = start + np.linspace(0.15, 0.85, 15)[:, None] * (end - start)
    covered = tails[:, None] + np.array([0, 0.5, 1, 1.4, 1.8])[:, None] * offset  # the last two are its label
    row_positions = np.column_stack(
        [axis.normalize_value(values) for axis, values in zip(ranges, row_points.T, strict=True)]
    )
    distances = np.linalg.norm(covered[:, :, None] - row_positions, axis=-1).min(axis=(1, 2), initial=1)
    best = np.minimum(distances, np.minimum(covered, 1 - covered).min(axis=(1, 2))).argmax()
    points = [(x, y) for x, y in denormalize_points(covered[best].tolist(), *ranges).T.tolist()]
    draw_arrow(axes, points[0], points[2], COLORS["accent"])
    label_point(axes, points[2], "w", (direction[0], direction[1]), COLORS["accent"])
    axes.plot([], [], color=COLORS["accent"], marker=">", label=_format_vector_label(geometry))
    return points


def _format_vector_label(geometry: BoundaryGeometry) -> str:
    """Return the legend entry of the weight vector of `geometry`, with its components if it has few."""
    weights = geometry.snapshot.model.output_unit.weights
    if geometry.problem.transform.means:
        return "direction of w, in\nthe table's units"
    if len(weights) > 2:
        return "direction of w"
    return f"direction of\nw = ({', '.join(format_compact(weight, 7) for weight in weights)})"


def _compute_grid_coordinates(viewport: Viewport, samples: Array) -> tuple[Array, Array]:
    """Return the x and y coordinates of `samples` in `viewport`, with the outermost moved to its edges."""
    height, width = samples.shape
    us, vs = (np.r_[0, (np.arange(1, count - 1) + 0.5) / count, 1] for count in (width, height))
    return viewport.x_range.interpolate_value(us), viewport.y_range.interpolate_value(1 - vs)


def _sample_class_margins(surface: DecisionSurface) -> list[Array]:
    """Return, for each class, a grid over `surface` that is positive where that class is predicted."""
    scores = surface.sample_scores(*GRID_SIZE)
    if len(scores) == 1:
        return [-scores[0], scores[0]]
    second, best = np.sort(scores, axis=0)[-2:]
    return [np.where(score == best, best - second, score - best) for score in scores]


def _draw_regions(axes: Axes, geometry: BoundaryGeometry, occupied_points: Array) -> None:
    """Fill the region of each class that `geometry` predicts, and label it clear of `occupied_points`."""
    predictions = geometry.surface.sample_predictions(*GRID_SIZE)
    for label, margins in enumerate(_sample_class_margins(geometry.surface)):
        region_mask = predictions == label
        if not region_mask.any():
            continue
        shade = label if geometry.class_count > 2 else UNIFORM_SHADES[label]
        color = BACKGROUND_COLORS[get_region_background(shade, geometry.class_count)]
        heights = np.where(region_mask & (margins == 0), 1, margins / (abs(margins).max() or 1))
        xs, ys = _compute_grid_coordinates(geometry.visible_viewport, margins)
        axes.contourf(xs, ys, heights, [0, 2], colors=[color], zorder=0)
        if not geometry.uses_class_strips:
            class_name = format_label(format_class_label(geometry.problem, label), 16)
            _label_region(
                axes, geometry.visible_viewport, region_mask, f"predicts {class_name}", occupied_points
            )


def _label_region(
    axes: Axes, viewport: Viewport, region_mask: Array, text: str, occupied_points: Array
) -> None:
    """Write `text` wholly inside `region_mask`, as far from `occupied_points` as possible, if it fits."""
    half_width = 0.0105 * len(text)
    us, vs = (
        grid.ravel()
        for grid in np.meshgrid(
            np.linspace(half_width + 0.02, 0.98 - half_width, 13), np.linspace(0.05, 0.95, 13)
        )
    )
    height, width = region_mask.shape
    fits = np.ones(len(us), bool)
    for du in (-half_width, 0, half_width):
        for dv in (-0.03, 0.03):
            fits &= region_mask[((1 - vs - dv) * height).astype(int), ((us + du) * width).astype(int)]
    if not fits.any():
        return
    point_us = viewport.x_range.normalize_value(occupied_points[:, 0])
    point_vs = viewport.y_range.normalize_value(occupied_points[:, 1])
    clearances = np.hypot((us[:, None] - point_us) / 2, vs[:, None] - point_vs).min(axis=1, initial=1)
    best = np.where(fits, clearances, -1).argmax()
    axes.text(us[best], vs[best], text, transform=axes.transAxes, ha="center", va="center", style="italic")


def draw_polylines(
    axes: Axes, polylines: tuple[Polyline, ...], viewport: Viewport, label: str, **style: Any
) -> None:
    """Draw `polylines`, from the unit square of `viewport`, in `style` and under one legend `label`."""
    for index, polyline in enumerate(polylines):
        xs, ys = denormalize_points(polyline, viewport.x_range, viewport.y_range)
        axes.plot(xs, ys, label="" if index else label, **style)


def _draw_points(axes: Axes, geometry: BoundaryGeometry, points: PlotPoints, *, is_test: bool) -> None:
    """Draw the rows `points` of `geometry`, smaller if `is_test`."""
    size = choose_marker_size(len(geometry.points.labels)) / (3 if is_test else 1)
    positions, is_misclassified = np.column_stack([points.xs, points.ys]), points.predictions.is_misclassified
    draw_rows(axes, geometry.problem, positions, points.labels, is_misclassified, size=size, is_test=is_test)


def configure_axes(axes: Axes, geometry: BoundaryGeometry) -> None:
    """Set the ticks, limits and labels of `axes` for `geometry`."""
    problem, viewport = geometry.problem, geometry.visible_viewport
    names = [format_label(format_class_label(problem, label), 14) for label in range(geometry.class_count)]
    if geometry.uses_class_strips:
        rotation = 90 if sum(map(len, names)) > 40 else 0
        axes.set_xticks(np.arange(geometry.class_count) + 0.5, names, rotation=rotation)
    elif viewport.plots_score:
        axes.set_yticks([])
    elif problem.dataset.matrix.scale == 1 and not viewport.zoom_ranges:
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    if viewport.y_feature is None:
        axes.set_yticks(range(geometry.class_count), names)
    x_label, y_label = format_axis_labels(geometry)
    axes.set(xlim=viewport.x_range, ylim=viewport.y_range)
    axes.set(xlabel=format_label(x_label), ylabel=format_label(y_label, 50))
