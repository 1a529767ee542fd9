"""The hidden space as a figure: the rows where a network's last hidden layer puts them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from perceptron.figures.data import FigureData
from perceptron.figures.points import choose_marker_size, draw_rows
from perceptron.figures.style import (
    BACKGROUND_COLORS,
    add_legend,
    denormalize_points,
    label_point,
    set_subtitle,
)
from perceptron.formatting.palette import get_region_background
from perceptron.geometry.decision_surface import UNIFORM_SHADES
from perceptron.geometry.hidden_space import HiddenSpace
from perceptron.geometry.points import predict_rows, sample_training_rows
from perceptron.geometry.viewport import Point
from perceptron.models.network import NetworkModel

GRID_SIZE = (600, 450)  # samples of the regions
MAX_LABELED_ROWS = 8
LABEL_MERGE_DISTANCE = 0.06  # rows this close, as a fraction of the plot, share a label


def draw_hidden_space(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the rows in `data` as the output layer receives them, with its boundary."""
    problem, model, evaluation = data.snapshot.problem, data.snapshot.model, data.snapshot.current_evaluation
    assert isinstance(model, NetworkModel)
    rows, axes = sample_training_rows(problem), figure.subplots()
    space = HiddenSpace(problem, model, rows.inputs)
    is_misclassified = predict_rows(rows, model).is_misclassified
    draw_rows(
        axes, problem, space.points, rows.labels, is_misclassified, size=choose_marker_size(len(rows.labels))
    )
    if space.has_regions:
        _draw_regions(axes, space, len(problem.class_names))
    if len(rows.labels) <= MAX_LABELED_ROWS:
        _label_rows(axes, space)
    (x_range, y_range), (x_label, y_label) = space.axis_ranges, space.axis_labels
    axes.set(xlim=x_range, ylim=y_range, xlabel=x_label, ylabel=y_label)
    notes = [
        "the rows after the last hidden layer",
        f"{evaluation.error_count:,} of {len(evaluation):,} misclassified",
        f"1 row in {rows.stride} is drawn" if rows.stride > 1 else "",
    ]
    set_subtitle(axes, notes)
    add_legend(figure, 2 if len(problem.class_names) > 14 else 1)


def _draw_regions(axes: Axes, space: HiddenSpace, class_count: int) -> None:
    """Shade the region of each of `class_count` classes in `space`, and draw the boundary between them."""
    scores, (x_range, y_range) = space.sample_scores(*GRID_SIZE), space.axis_ranges
    labels = scores.argmax(axis=0) if len(scores) > 1 else scores[0] > 0
    shades = range(class_count) if class_count > 2 else UNIFORM_SHADES
    color_map = ListedColormap(
        [BACKGROUND_COLORS[get_region_background(shade, class_count)] for shade in shades]
    )
    axes.imshow(
        labels, color_map, vmin=-0.5, vmax=class_count - 0.5, extent=(*x_range, *y_range), aspect="auto"
    )
    for index, polyline in enumerate(space.trace_boundary(*GRID_SIZE)):
        label = "" if index else "the output's\nboundary"
        axes.plot(*denormalize_points(polyline, x_range, y_range), "k", linewidth=1.8, label=label)


def _label_rows(axes: Axes, space: HiddenSpace) -> None:
    """Write the row numbers beside the points of `space`, towards the plot's center."""
    sizes = [axis_range.size for axis_range in space.axis_ranges]
    numbers_by_point: dict[Point, list[str]] = {}
    for number, (x, y) in enumerate(space.points.tolist(), 1):
        nearby = (
            point
            for point in numbers_by_point
            if np.hypot(*(np.subtract(point, (x, y)) / sizes)) < LABEL_MERGE_DISTANCE
        )
        numbers_by_point.setdefault(next(nearby, (x, y)), []).append(str(number))
    for point, numbers in numbers_by_point.items():
        text = f"{'rows' if len(numbers) > 1 else 'row'} {', '.join(numbers)}"
        label_point(axes, point, text, (1 if point[0] < space.axis_ranges[0].center else -1, 1))
