"""A neuron or a network as a figure: layers of units, joined by edges that show the weights."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle

from perceptron.data.matrix import Array
from perceptron.figures.data import FigureData
from perceptron.figures.style import BACKGROUND_COLORS, COLORS, draw_arrow, format_label, set_subtitle
from perceptron.geometry.activation import ActivationCurve, get_activation_name
from perceptron.geometry.unit_maps import compute_unit_maps, has_unit_maps
from perceptron.geometry.viewport import Point
from perceptron.learners.mlp_descriptions import ACTIVATION_FORMULAS
from perceptron.models.model import Unit
from perceptron.models.network import NetworkModel
from perceptron.number_format import Number, find_max_abs, format_compact

# The axes' coordinates are inches, near enough.
WIDTH, HEIGHT = 7.8, 4.0
MAX_DRAWN_UNITS = 10  # of a layer; the rest are counted
LABELED_EDGES_PER_INCH = 3.5  # of the gap between two layers; more edges have no numbers
TEXT_BACKING = {"facecolor": "white", "edgecolor": "none", "boxstyle": "round,pad=0.12"}
MAX_ANNOTATED_UNITS = 6  # a taller layer has no room for biases
MAX_UNIT_RADIUS = 0.3
MAP_SIZE = (64, 64)
MAP_COLORS = LinearSegmentedColormap.from_list(
    "unit", [BACKGROUND_COLORS["weight-3"], "white", BACKGROUND_COLORS["weight3"]]
)
POSITIVE_COLOR, NEGATIVE_COLOR = COLORS["one"], COLORS["zero"]


class Layer(NamedTuple):
    """A column of the diagram."""

    heading: str
    names: tuple[str, ...]
    units: tuple[Unit, ...] = ()  # empty for the inputs
    maps: Array | None = None  # each unit's activation over the plane of the features, from -1 to 1

    @property
    def slot_count(self) -> int:
        """The number of positions in the column: its drawn units, and one that counts any others."""
        return min(len(self.names), MAX_DRAWN_UNITS + 1)

    @property
    def unit_ys(self) -> Array:
        """The height of each drawn unit."""
        spacing = min(1.3, HEIGHT / self.slot_count)
        ys = HEIGHT / 2 + spacing * ((self.slot_count - 1) / 2 - np.arange(self.slot_count))
        return ys if len(self.names) == self.slot_count else ys[:-1]

    @property
    def radius(self) -> float:
        return min(
            MAX_UNIT_RADIUS,
            (0.3 if self.slot_count <= MAX_ANNOTATED_UNITS else 0.4) * HEIGHT / self.slot_count,
        )


def draw_network(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the units and the weights of the current model in `data`."""
    problem, model, axes = data.snapshot.problem, data.snapshot.model, figure.subplots()
    axes.set(xlim=(0, WIDTH), ylim=(-0.15, HEIGHT + 0.5), aspect="equal")
    axes.set_axis_off()
    layers = _list_layers(data)
    is_lone_neuron = len(model.units) == 1 and not isinstance(model, NetworkModel)
    xs = np.linspace(1.45, 3.9 if is_lone_neuron else WIDTH - 1.35, len(layers)).tolist()
    max_weight = find_max_abs(*(weight for unit in model.units for weight in unit.weights)) or 1
    for (source, target), (source_x, target_x) in zip(pairwise(layers), pairwise(xs), strict=True):
        _draw_edges(axes, source, target, (source_x + source.radius, target_x - target.radius), max_weight)
    heading_y = max(HEIGHT / 2 + 0.6, *(layer.unit_ys[0] + layer.radius for layer in layers)) + 0.12
    for layer, x in zip(layers, xs, strict=True):
        _draw_heading(axes, layer.heading, x, heading_y)
        _draw_layer(axes, layer, x, is_output=layer is layers[-1], has_bias=problem.learner.has_bias)
    if is_lone_neuron:
        _draw_activation(axes, ActivationCurve(problem), xs[-1] + layers[-1].radius, heading_y)

    functions = model.architecture.layer_activations if isinstance(model, NetworkModel) else ()
    if is_lone_neuron:
        functions = (get_activation_name(problem),)
    notes = [
        f"{name}(z) = {ACTIVATION_FORMULAS[name].format(z='z')}"
        for name in ("sigmoid", "softmax")
        if name in functions
    ]
    if layers[-1].maps is not None:
        notes.append("each square is a unit's activation over the inputs, from blue (low) to orange (high)")
    set_subtitle(axes, notes)
    handles = [
        Line2D([], [], color=POSITIVE_COLOR, linewidth=2.5, label="weight above 0"),
        Line2D([], [], color=NEGATIVE_COLOR, linewidth=2.5, linestyle=(0, (3, 1)), label="weight below 0"),
        Line2D([], [], color="gray", linewidth=4.5, label=f"thickest: {format_compact(max_weight, 6)}"),
    ]
    figure.legend(
        handles=handles[: 3 if any(any(unit.weights) for unit in model.units) else 2],
        loc="outside lower center",
        ncols=3,
    )


def _list_layers(data: FigureData) -> list[Layer]:
    """Return the inputs and the layers of units of the current model in `data`."""
    problem, model = data.snapshot.problem, data.snapshot.model
    names = tuple(name for name, _ in problem.learner.list_unit_inputs())
    layers = [Layer("standardized\ninputs" if problem.transform.means else "inputs", problem.input_names)]
    if not isinstance(model, NetworkModel):
        heading = "weighted sum" if len(names) == 1 else "weighted sums:\nthe highest wins"
        return [*layers, Layer(heading, names, model.units)]
    architecture = model.architecture
    for index, (units, function) in enumerate(
        zip(architecture.layer_slices, architecture.layer_activations, strict=True)
    ):
        maps = None
        if has_unit_maps(problem):
            maps = compute_unit_maps(problem, model, data.resolve_viewport(), index, MAP_SIZE)
        kind = "hidden" if index < len(architecture.hidden_sizes) else "output"
        layers.append(Layer(f"{kind}\n{function}", names[units], model.units[units], maps))
    return layers


def _draw_edges(
    axes: Axes, source: Layer, target: Layer, xs: tuple[float, float], max_weight: Number
) -> None:
    """Join the drawn units of `source` and `target`, which end at `xs`, with widths up to `max_weight`'s."""
    edges = [
        (np.array([(xs[0], source_y), (xs[1], target_y)]), weight)
        for target_y, unit in zip(target.unit_ys, target.units, strict=False)
        for source_y, weight in zip(source.unit_ys, unit.weights, strict=False)
    ]
    is_sparse = len(edges) <= LABELED_EDGES_PER_INCH * (xs[1] - xs[0])
    collection = LineCollection(
        [ends for ends, _ in edges],
        colors=[
            POSITIVE_COLOR if weight > 0 else NEGATIVE_COLOR if weight else "gray" for _, weight in edges
        ],
        linewidths=[0.3 + 4.2 * float(find_max_abs(weight) / max_weight) for _, weight in edges],
        linestyles=[(0, (3, 1)) if weight < 0 else "-" for _, weight in edges],
        alpha=1 if is_sparse else 0.6,
        zorder=1,
    )
    axes.add_collection(collection)
    if not is_sparse:
        return
    # The edges are farthest apart beside the taller layer.
    offset = 0.5 if min(source.slot_count, target.slot_count) == 1 else 0.27 if len(edges) <= 4 else 0.14
    fraction = 1 - offset if target.slot_count > source.slot_count else offset
    for (start, end), weight in edges:
        x, y = start + fraction * (end - start)
        size = 12 if len(edges) <= 5 else 9
        axes.text(x, y, format_compact(weight, 5), ha="center", va="center", size=size, bbox=TEXT_BACKING)


def _draw_heading(axes: Axes, text: str, x: float, y: float) -> None:
    """Write the column heading `text` above (`x`, `y`)."""
    axes.text(x, y, text, ha="center", va="bottom", color=COLORS["dim"], size=11)


def _draw_layer(axes: Axes, layer: Layer, x: float, *, is_output: bool, has_bias: bool) -> None:
    """Draw the units of `layer` at `x`, with their names and, if there is room, their biases."""
    radius, is_roomy = layer.radius, layer.slot_count <= MAX_ANNOTATED_UNITS
    labels = [format_label(name, 13) for name in layer.names[: len(layer.unit_ys)]]
    size = 9 if not is_roomy else 10 if layer.slot_count > 3 or max(map(len, labels)) > 9 else 12
    for index, (y, label) in enumerate(zip(layer.unit_ys.tolist(), labels, strict=True)):
        _draw_unit(axes, layer, index, (x, y))
        captions = []
        if not layer.units:
            axes.text(x - radius - 0.06, y, label, ha="right", va="center", size=size)
        elif is_output:
            axes.text(x + radius + 0.06, y, label, va="center", size=size)
        elif layer.maps is not None:
            captions.append(label)
        if layer.units and layer.maps is None:
            axes.text(
                x, y, "Σ" if is_output else label, ha="center", va="center", size=size if is_roomy else 7
            )
        if layer.units and has_bias:
            captions.append(f"bias {format_compact(layer.units[index].bias, 5)}")
        if captions and is_roomy:
            style: dict[str, Any] = {"ha": "center", "va": "top", "size": size - 1.5, "bbox": TEXT_BACKING}
            axes.text(x, y - radius - 0.05, ", ".join(captions), zorder=1.5, **style)
    if omitted_count := len(layer.names) - len(labels):
        axes.text(
            x,
            layer.unit_ys[-1] - 2.5 * radius,
            f"+{omitted_count:,} more",
            ha="center",
            va="center",
            size=size,
        )


def _draw_unit(axes: Axes, layer: Layer, index: int, center: Point) -> None:
    """Draw unit `index` of `layer` at `center`: as its map if it has one, and otherwise as a circle."""
    (x, y), radius = center, layer.radius
    if layer.maps is None:
        color = "white" if layer.units else BACKGROUND_COLORS["bar"]
        axes.add_patch(Circle(center, radius, facecolor=color, edgecolor="black", zorder=2))
        return
    extent = (x - radius, x + radius, y - radius, y + radius)
    axes.imshow(layer.maps[index], cmap=MAP_COLORS, vmin=-1, vmax=1, extent=extent, zorder=2)
    axes.add_patch(Rectangle((x - radius, y - radius), 2 * radius, 2 * radius, fill=False, zorder=3))


def _draw_activation(axes: Axes, curve: ActivationCurve, start_x: float, heading_y: float) -> None:
    """Draw `curve` in a small plot to the right of `start_x`, with arrows, and a heading at `heading_y`."""
    left, width, height, y = 5.0, 1.45, 1.15, HEIGHT / 2
    inset = axes.inset_axes((left, y - height / 2, width, height), transform=axes.transData)
    inset.plot(*np.transpose(curve.trace_curve()), color="black", linewidth=2)
    inset.set(xticks=[0], yticks=list(curve.y_range))
    inset.tick_params(labelsize=10)
    inset.margins(0.04, 0.15)
    _draw_heading(axes, f"activation:\n{curve.name}", left + width / 2, heading_y)
    draw_arrow(axes, (start_x, y), (left - 0.05, y), "black", width=1.5)
    draw_arrow(axes, (left + width, y), (left + width + 0.35, y), "black", width=1.5)
    axes.text(left + width + 0.4, y, "prediction" if curve.name == "step" else "output", va="center")
