"""The weight space as a figure."""

from math import hypot

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from perceptron.errors import InputError
from perceptron.figures.data import FigureData
from perceptron.figures.style import (
    BACKGROUND_COLORS,
    COLORS,
    add_legend,
    denormalize_points,
    draw_arrow,
    format_label,
    label_point,
    set_subtitle,
)
from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.formatting.weight_space import list_held_notes
from perceptron.geometry.decision_surface import AffineFunction
from perceptron.geometry.weight_space import (
    MAX_LABELED_CONSTRAINTS,
    UNSUPPORTED_REASON,
    WeightSpaceGeometry,
    solve_slice,
)
from perceptron.training.snapshot import RunSnapshot

BOX_ASPECT = 0.85  # roughly the plot's height over its width
ARROW_LENGTH = 0.06  # of a constraint's arrow, as a fraction of the plot's width
LABEL_POSITIONS = np.linspace(0.1, 0.9, 17)  # along a constraint's line


def draw_weight_space(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the weights in `data`, the constraint of each row, and the solution region."""
    snapshot, problem = data.snapshot, data.snapshot.problem
    solved_slice = solve_slice(snapshot, data.resolve_viewport())
    if not solved_slice:
        raise InputError(UNSUPPORTED_REASON)
    geometry, axes = WeightSpaceGeometry(snapshot, solved_slice), figure.subplots()
    if vertices := geometry.clip_region():
        color = BACKGROUND_COLORS["region"]
        axes.fill(
            *np.transpose(vertices), facecolor=color, edgecolor=color, linewidth=4, label="solution region"
        )
        region_note = ""
    elif solved_slice.region.vertices:
        region_note = "the solution region is off the plot"
    else:
        region_note = "no weights in this plane classify every row correctly"
    _draw_constraints(axes, geometry, snapshot)
    if geometry.previous_point and geometry.previous_point != geometry.current_point:
        axes.plot(*geometry.previous_point, "D", color=COLORS["dim"], mfc="white", label="previous weights")
        draw_arrow(axes, geometry.previous_point, geometry.current_point, COLORS["dim"], width=1.4, zorder=4)
    axes.plot(*geometry.current_point, "D", color=COLORS["accent"], markersize=9, label="weights", zorder=5)

    indices = solved_slice.parameter_indices
    x_label, y_label = (format_label(format_parameter_label(problem, index, 36)) for index in indices)
    axes.set(xlim=geometry.x_range, ylim=geometry.y_range, xlabel=x_label, ylabel=y_label)
    arrow_note = "each arrow points to where its row is correct"
    set_subtitle(axes, [*list_held_notes(problem, snapshot.model, indices)[:1], region_note or arrow_note])
    add_legend(figure)


def _draw_constraints(axes: Axes, geometry: WeightSpaceGeometry, snapshot: RunSnapshot) -> None:
    """Draw the visible constraints in `geometry`, dashed for the rows that `snapshot` misclassifies."""
    functions = geometry.normalize_constraints(
        snapshot.last_step.row if geometry.previous_point and snapshot.last_step else None
    )
    visible_functions = {row: function for row, function in functions.items() if function.clip_zero_line()}
    legend_labels = {False: "a correct row", True: "a misclassified row"}
    x, y = geometry.current_point
    occupied_points = [(geometry.x_range.normalize_value(x), geometry.y_range.normalize_value(y))]
    for index, (row, function) in enumerate(visible_functions.items()):
        is_error = snapshot.is_misclassified(row)
        color = COLORS["bad" if is_error else "dim"]
        ends = denormalize_points(function.clip_zero_line(), geometry.x_range, geometry.y_range)
        label = legend_labels.pop(is_error, "")
        axes.plot(*ends, color=color, linewidth=1.2, linestyle="--" if is_error else "-", label=label)
        if index < MAX_LABELED_CONSTRAINTS:
            tail, tip = _place_arrow(function, list(visible_functions.values()), occupied_points)
            occupied_points.append(tip)
            xs, ys = denormalize_points([tail, tip], geometry.x_range, geometry.y_range)
            draw_arrow(axes, (xs[0], ys[0]), (xs[1], ys[1]), color, width=1.3)
            label_point(axes, (xs[1], ys[1]), f"row {row + 1:,}", (function.a, function.b), color)


def _place_arrow(
    function: AffineFunction, all_functions: list[AffineFunction], occupied_points: list[tuple[float, float]]
) -> tuple[tuple[float, float], tuple[float, float]]:
    """Return the tail and the tip, in the unit square, of a normal arrow on the zero line of `function`.

    Its label is as far as possible from `occupied_points`, the plot's edges and `all_functions`' lines.
    """
    start, end = np.array(function.clip_zero_line())
    gradient = np.array([function.a, function.b / BOX_ASPECT])  # as it appears on the page
    offset = ARROW_LENGTH * gradient / hypot(*gradient) / (1, BOX_ASPECT)
    tails = start + LABEL_POSITIONS[:, None] * (end - start)
    centers = tails + 2 * offset
    clearances = [
        1.5 * np.minimum(centers, 1 - centers).min(axis=1),
        *(np.hypot(*(centers - point).T) / 1.5 for point in occupied_points),
        *(
            0.04 + abs(other.evaluate_at(*centers.T)) / hypot(other.a, other.b)
            for other in all_functions
            if other is not function
        ),
    ]
    u, v = tails[np.min(clearances, axis=0).argmax()].tolist()
    return (u, v), (u + offset[0], v + offset[1])
