"""The weight images as Hinton diagrams: a square's area is a weight's magnitude, and its fill the sign."""

from math import ceil, sqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from perceptron.data.matrix import Array
from perceptron.figures.data import FigureData
from perceptron.figures.style import BACKGROUND_COLORS, COLORS, format_label
from perceptron.geometry.weight_images import compute_weight_images

POSITIVE_STYLE: dict[str, Any] = {"facecolor": COLORS["one"], "edgecolor": COLORS["one"]}
NEGATIVE_STYLE: dict[str, Any] = {"facecolor": BACKGROUND_COLORS["t1"], "edgecolor": COLORS["zero"]}
SQUARE_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.45


def draw_weight_images(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` a diagram for each first-layer unit of the current model in `data`."""
    problem = data.snapshot.problem
    images = compute_weight_images(problem, data.snapshot.model)
    image_count, height, width = images.shape
    row_count = max(1, round(sqrt(image_count * width / height / 1.8)))
    max_abs = float(abs(images).max()) or 1
    unit_names = [name for name, _ in problem.learner.list_unit_inputs()]
    for number, (name, image) in enumerate(zip(unit_names, images, strict=False), 1):
        axes = figure.add_subplot(row_count, ceil(image_count / row_count), number)
        _draw_hinton_diagram(axes, image / max_abs)
        axes.set_title(format_label(name, 16))
    handles = [
        Patch(label="weight above 0", **POSITIVE_STYLE),
        Patch(label="weight below 0", **NEGATIVE_STYLE),
    ]
    title = "A square's area is its weight's size"
    figure.legend(handles=handles, loc="outside lower center", ncols=2, title=title)


def _draw_hinton_diagram(axes: Axes, weights: Array) -> None:
    """Draw on `axes` a square for each non-zero pixel of `weights`, which are between -1 and 1."""
    height, width = weights.shape
    for mask, style in ((weights > 0, POSITIVE_STYLE), (weights < 0, NEGATIVE_STYLE)):
        centers = np.argwhere(mask)[:, None, ::-1]
        squares = centers + np.sqrt(abs(weights[mask]))[:, None, None] * SQUARE_CORNERS
        axes.add_collection(PolyCollection(list(squares), linewidth=min(1, 8 / width), **style))
    axes.set(xlim=(-0.6, width - 0.4), ylim=(height - 0.4, -0.6), xticks=[], yticks=[], aspect="equal")
