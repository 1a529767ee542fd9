"""The loss surface as a figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from perceptron.data.matrix import Array
from perceptron.errors import InputError
from perceptron.figures.data import FigureData
from perceptron.figures.style import (
    BACKGROUND_COLORS,
    COLORS,
    denormalize_points,
    draw_arrow,
    format_label,
    set_subtitle,
)
from perceptron.formatting.loss_surface import (
    describe_sample,
    format_level,
    list_band_labels,
    list_band_shades,
)
from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.formatting.weight_space import list_held_notes
from perceptron.geometry.loss_surface import LossSurface, SurfaceFrame, can_draw_surface
from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot

MAX_SAMPLED_ROWS = 2000
SMOOTH_GRID_SIZE, TERRACE_GRID_SIZE = 61, 360  # the samples along each axis
MAX_MARKED_POINTS = 150  # a longer path has no dot at each point
MIN_TERRACE_DEPTH = 0.035  # the clearance around a terrace's label, as a fraction of the plot
CONTOUR_COLOR = "#5b8f96"


def draw_loss_surface(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the loss over two weights of the run in `data`, and its path."""
    snapshot, problem = data.snapshot, data.snapshot.problem
    if not can_draw_surface(snapshot):
        raise InputError("the weights or the inputs are too large for the surface view")
    surface = LossSurface(problem, data.resolve_viewport(), MAX_SAMPLED_ROWS)
    frame, axes = surface.compute_frame(snapshot), figure.subplots()
    _draw_bands(figure, axes, surface, frame)
    _draw_path(axes, frame, snapshot)
    x_label, y_label = (format_parameter_label(problem, index, 36) for index in surface.parameter_indices)
    axes.set(
        xlim=frame.x_range, ylim=frame.y_range, xlabel=format_label(x_label), ylabel=format_label(y_label)
    )
    axes.set_aspect("equal")  # so that a step of gradient descent is seen to be normal to the contours
    held_notes = list_held_notes(problem, frame.held.model, surface.parameter_indices)[:1]
    if len(problem.parameter_names) > 3:
        is_current = frame.held.step == snapshot.step
        held_notes = [
            f"{note} at their {'current' if is_current else 'last plotted'} values" for note in held_notes
        ]
    set_subtitle(axes, [_format_loss(surface, snapshot), *held_notes, describe_sample(surface)])
    figure.legend(loc="outside lower center", ncols=3)


def _format_loss(surface: LossSurface, snapshot: RunSnapshot) -> str:
    """Return the current loss of `snapshot` and, unless that is a count, the learning rate."""
    evaluation = snapshot.current_evaluation
    if surface.counts_errors:
        return f"{evaluation.error_count:,} of {len(evaluation):,} misclassified"
    loss = f"{snapshot.problem.learner.loss.name} {format_compact(evaluation.loss, 8)}"
    return f"rate {format_compact(snapshot.rate, 8)}; {loss}"


def _draw_bands(figure: Figure, axes: Axes, surface: LossSurface, frame: SurfaceFrame) -> None:
    """Shade the bands of `surface` over `frame`, outline them, and add their color bar."""
    colors = [BACKGROUND_COLORS[shade] for shade in list_band_shades(surface.levels)]
    fractions = np.linspace(0, 1, TERRACE_GRID_SIZE if surface.counts_errors else SMOOTH_GRID_SIZE)
    xs, ys = frame.x_range.interpolate_value(fractions), frame.y_range.interpolate_value(fractions)
    losses = np.nan_to_num(surface.sample_losses(frame, fractions, fractions), nan=np.inf)
    band_limits: Array = np.arange(len(colors) + 1) - 0.5
    color_map, norm = ListedColormap(colors), BoundaryNorm(band_limits, len(colors))
    if surface.counts_errors:
        heights, limits = np.digitize(losses, surface.levels), band_limits
    else:
        heights, limits = losses.clip(0, 2 * surface.levels[-1] + 1), np.r_[-1, surface.levels, np.inf]
    axes.contourf(xs, ys, heights, limits.clip(max=1e300), colors=colors)
    axes.contour(xs, ys, heights, limits[1:-1], colors=CONTOUR_COLOR, linewidths=0.6)

    color_bar = figure.colorbar(ScalarMappable(norm, color_map), ax=axes)
    if surface.counts_errors:
        color_bar.set_ticks(range(len(colors)), labels=list_band_labels(surface))
        color_bar.set_label("misclassified rows")
        _label_terraces(axes, heights, list_band_labels(surface))
    else:
        color_bar.set_ticks(band_limits[1:-1].tolist(), labels=list(map(format_level, surface.levels)))
        color_bar.set_label(surface.problem.learner.loss.name)
    color_bar.minorticks_off()


def _label_terraces(axes: Axes, bands: Array, labels: list[str]) -> None:
    """Write each of `labels` at the deepest point of its band in the grid `bands`, if it has room there."""
    size = len(bands)
    for band, label in enumerate(labels):
        interior, depth = np.pad(bands == band, 1), 0
        while (eroded := _erode_mask(interior)).any():
            interior, depth = eroded, depth + 1
        if depth >= MIN_TERRACE_DEPTH * size:
            line, column = np.argwhere(interior)[0] / size
            axes.text(
                column, line, label, transform=axes.transAxes, ha="center", va="center", color=COLORS["key"]
            )


def _erode_mask(mask: Array) -> Array:
    """Return the cells of `mask`, whose border is False, that have all eight neighbors in it."""
    for axis in (0, 1):
        mask = mask & np.roll(mask, 1, axis) & np.roll(mask, -1, axis)
    return mask


def _draw_path(axes: Axes, frame: SurfaceFrame, snapshot: RunSnapshot) -> None:
    """Draw the path in `frame`, its start, and the weights of `snapshot` or an arrow towards them."""
    segments = [denormalize_points(ends, frame.x_range, frame.y_range).T for ends in frame.clip_path()]
    is_short = len(segments) <= MAX_MARKED_POINTS
    if segments:
        path = LineCollection(segments, colors="black", linewidths=1.3 if is_short else 0.8, label="path")
        axes.add_collection(path)
    if is_short:
        axes.plot(*np.transpose(list(filter(frame.contains_point, frame.path))), "k.", markersize=4)
    axes.plot(*frame.path[0], "o", color="black", markerfacecolor="white", markersize=9, label="start")
    label = f"after step {snapshot.step:,}"
    if frame.contains_point(frame.path[-1]):
        axes.plot(
            *frame.path[-1], "D", color=COLORS["accent"], markeredgecolor="white", markersize=10, label=label
        )
        return
    u, v = frame.locate_edge_position()
    xs, ys = denormalize_points([(0.1 + 0.8 * u, 0.1 + 0.8 * v), (u, v)], frame.x_range, frame.y_range)
    draw_arrow(axes, (xs[0], ys[0]), (xs[1], ys[1]), COLORS["accent"], width=3)
    axes.plot([], [], ">", color=COLORS["accent"], markersize=9, label=f"{label}: off the plot")
