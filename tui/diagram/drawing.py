"""Drawing a network: its edges, and then its units with their numbers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import pairwise

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from perceptron.data.matrix import Array
from perceptron.formatting.palette import MAX_SHADE
from perceptron.geometry.unit_maps import compute_unit_maps, has_unit_maps, scale_activations
from perceptron.geometry.weight_images import compute_weight_images
from perceptron.number_format import format_compact
from perceptron.text_width import align_left, align_right, truncate_name
from perceptron.training.network_trace import ParameterPosition
from perceptron.training.presentation import get_image_size
from tui.diagram.edges import DIMMED_STYLE, DOTS_PER_LINE, SELECTED_STYLE, Edge, choose_edge_style, draw_edges
from tui.diagram.images import draw_thumbnails
from tui.diagram.layout import LABELED_GAP, NUMBER_WIDTH, Column, LayerSpec, arrange_columns
from tui.plot import image_grid
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import measure_line
from tui.state.network_display import NetworkDisplay
from tui.state.render_state import RenderState

MAX_EDGES_PER_LAYER = 30  # of more, only each unit's strongest are drawn
MAP_INTENSITY = 0.8  # keeps the maps calmer than the strongest edges
MIN_WIDE_WIDTH = 50
HIDDEN_VALUE = "·"


def _count_edges_per_unit(column: Column) -> int:
    """Return how many edges are drawn into each unit of `column`."""
    return max(2, MAX_EDGES_PER_LAYER // len(column.tops))


class NetworkDiagram:
    """One drawing of `display` into `buffer`, which is the inside of a pane. Column 0 holds the inputs."""

    def __init__(self, buffer: CellBuffer, display: NetworkDisplay, state: RenderState) -> None:
        self._buffer, self._display, self._state = buffer, display, state
        self._problem, self._layers = state.snapshot.problem, display.trace.layers
        self._image_size = get_image_size(self._problem) if buffer.theme.supports_hues else None
        self._name_width = 4 if buffer.width < MIN_WIDE_WIDTH else 12
        self._label_margin = 0 if buffer.width < MIN_WIDE_WIDTH else 1  # between a weight and its unit
        self.columns = self._arrange_columns()

    def _arrange_columns(self) -> tuple[Column, ...]:
        """Return the columns. Pixels are one image, and the first layer's weights others, if those fit."""

        def measure_names(names: Sequence[str], limit: int) -> int:
            return min(limit, max(map(cell_len, names)))

        input_names, has_maps = self._layers[0].input_names, has_unit_maps(self._problem)
        specs = [LayerSpec(len(input_names), measure_names(input_names, self._name_width), is_input=True)]
        specs += [
            LayerSpec(len(layer.unit_names), measure_names(layer.unit_names, self._name_width + 2), has_maps)
            for layer in self._layers
        ]
        specs[-1] = specs[-1]._replace(is_output=True)
        size = self._buffer.width, self._buffer.height
        if self._image_size and self._image_size[0] * self._image_size[1] == len(input_names):
            image_specs = [spec._replace(image_size=self._image_size, has_maps=False) for spec in specs[:2]]
            columns = arrange_columns(
                (image_specs[0]._replace(unit_count=1), image_specs[1], *specs[2:]), *size
            )
            if columns[0].has_images and columns[1].has_images:
                return columns
        self._image_size = None
        return arrange_columns(tuple(specs), *size)

    @cached_property
    def visible_units(self) -> list[range]:
        """The indices of the units in each column: the first that fit, moved on to show the selected ones."""
        selection, ranges = self._display.selection, []
        for index, column in enumerate(self.columns):
            followed_index = 0
            if selection and selection.layer == index - 1:
                followed_index = selection.unit
            elif selection and selection.layer == index and selection.input < self._count_units(index):
                followed_index = selection.input
            elif index == len(self._layers) and self._display.shows_activations(index - 1):
                followed_index = int(np.argmax(self._layers[-1].weighted_sums))
            start = max(0, followed_index - len(column.tops) + 1)
            ranges.append(range(start, start + len(column.tops)))
        return ranges

    def _count_units(self, column_index: int) -> int:
        if column_index:
            return len(self._layers[column_index - 1].unit_names)
        return 1 if self._image_size else len(self._layers[0].inputs)

    @property
    def omits_edges(self) -> bool:
        """Whether some layer is too dense for every edge between its visible units to be drawn."""
        pairs = pairwise(self.columns)
        return any(len(source.tops) > _count_edges_per_unit(column) for source, column in pairs)

    def find_unit(self, x: int, y: int) -> tuple[int, int]:
        """Return the layer, and the unit in it, that is nearest to cell (`x`, `y`)."""
        index = min(
            range(1, len(self.columns)), key=lambda i: abs(self.columns[i].x + self.columns[i].width / 2 - x)
        )
        column = self.columns[index]
        slot = min(range(len(column.tops)), key=lambda slot: abs(column.get_center_line(slot) - y))
        return index - 1, self.visible_units[index][slot]

    def draw_diagram(self) -> None:
        """Draw the edges, their weights where there is room, and the units."""
        layer_indices = range(len(self._layers))
        draw_edges(self._buffer, (edge for index in layer_indices for edge in self._iter_edges(index)))
        self._draw_inputs()
        for index in layer_indices:
            self._draw_layer(index)
            self._draw_weight_labels(index)
        for index, column in enumerate(self.columns):
            if omitted_count := self._count_units(index) - len(column.tops):
                self._write_centered(column, self._buffer.height - 1, Text(f"+{omitted_count}", "dim"))

    # Edges

    def _get_weights(self, layer_index: int) -> Array:
        return self._display.model.layer_weights[layer_index]

    def _list_port_lines(self, layer_index: int, slot: int) -> list[int]:
        """Return the line of each weight's label beside unit `slot` of a layer, or [] if they don't fit."""
        source, column = self.columns[layer_index], self.columns[layer_index + 1]
        input_count, body_lines = len(self._layers[layer_index].inputs), column.body_height // 2
        has_room = column.x - source.x - source.width >= LABELED_GAP - 2 and input_count <= body_lines
        if column.style != "full" or not has_room or input_count > len(source.tops):
            return []
        if input_count == 1:
            return [column.get_center_line(slot)]
        inset = 1 if body_lines >= 2 * input_count + 1 else 0
        top, extent = column.tops[slot] // 2 + inset, body_lines - 1 - 2 * inset
        return [top + extent * index // (input_count - 1) for index in range(input_count)]

    def _format_weight(self, position: ParameterPosition) -> Text:
        """Return the weight or bias at `position`, in the color of its sign unless selected or dimmed."""
        weight = float(self._get_weights(position.layer)[position.unit, position.input])
        role = "one" if weight > 0 else "zero" if weight < 0 else "dim"
        if position == self._display.selection:
            role = "accent/pick"
        elif self._display.are_weights_dimmed(position.layer):
            role = "faint"
        return Text(format_compact(weight, NUMBER_WIDTH), role)

    def _iter_edges(self, layer_index: int) -> Iterator[Edge]:
        """Yield the edges into the visible units of layer `layer_index`."""
        source, column = self.columns[layer_index], self.columns[layer_index + 1]
        weights, selection = self._get_weights(layer_index)[:, :-1], self._display.selection
        full_scale = float(abs(weights).max()) or 1.0
        source_units, is_dimmed = (
            self.visible_units[layer_index],
            self._display.are_weights_dimmed(layer_index),
        )
        for slot, unit in enumerate(self.visible_units[layer_index + 1]):
            port_lines = self._list_port_lines(layer_index, slot)
            inputs = nlargest(
                _count_edges_per_unit(column),
                source_units,
                key=lambda index: (selection == (layer_index, unit, index), abs(weights[unit, index])),
            )
            for index in inputs:
                position, weight = ParameterPosition(layer_index, unit, index), float(weights[unit, index])
                source_top = source.tops[index - source_units.start]
                start = 2 * (source.x + source.width) + 1, 2 * source_top + source.body_height - 1
                if source.caption_width:
                    start = start[0], DOTS_PER_LINE * source.get_center_line(index - source_units.start) + 1
                end = 2 * column.x - 1, 2 * column.tops[slot] + column.body_height - 1
                if port_lines:
                    label_width = max(
                        measure_line(self._format_weight(position._replace(input=i))) for i in source_units
                    )
                    end = (
                        2 * (column.x - label_width - self._label_margin) - 2 * self._label_margin - 1,
                        DOTS_PER_LINE * port_lines[index] + 1,
                    )
                if self._image_size and not layer_index:  # the unit's image shows these weights
                    yield Edge(start, end, DIMMED_STYLE, 0)
                elif position == selection:
                    yield Edge(start, end, SELECTED_STYLE, float("inf"))
                else:
                    style = (
                        DIMMED_STYLE
                        if is_dimmed
                        else choose_edge_style(weight, full_scale, self._buffer.theme)
                    )
                    yield Edge(start, end, style, abs(weight))

    def _draw_weight_labels(self, layer_index: int) -> None:
        """Write each weight of layer `layer_index` at the end of its edge, if its units have room."""
        column = self.columns[layer_index + 1]
        for slot, unit in enumerate(self.visible_units[layer_index + 1]):
            for index, y in enumerate(self._list_port_lines(layer_index, slot)):
                label = self._format_weight(ParameterPosition(layer_index, unit, index))
                self._buffer.write_line(column.x - measure_line(label) - self._label_margin, y, label)

    # Units

    def _write_centered(self, column: Column, y: int, text: Text) -> None:
        """Write `text` on line `y`, centered on the bodies of `column` but inside the buffer."""
        width = measure_line(text)
        x = max(0, min(self._buffer.width - width, column.x + (column.body_width - width + 1) // 2))
        self._buffer.write_line(x, y, text)

    def _draw_inputs(self) -> None:
        column, layer = self.columns[0], self._layers[0]
        if self._image_size:
            low, high = image_grid.compute_intensity_range(self._problem.dataset.matrix)
            row = self._display.trace.row
            features = (
                self._state.probe_features if row is None else self._problem.dataset.matrix.get_row(row)
            )
            pixels = np.array(features or layer.inputs, float).reshape(1, *reversed(self._image_size))
            draw_thumbnails(
                self._buffer, column, ((pixels - low) / (high - low)).clip(0), color_prefix="gray"
            )
            return
        for slot, index in enumerate(self.visible_units[0]):
            y, width = column.get_center_line(slot), column.body_width
            if column.style == "full":
                value = format_compact(layer.inputs[index], min(width, NUMBER_WIDTH + 1))
                name = truncate_name(layer.input_names[index], width, layer.input_names)
                self._buffer.write_text(column.x, y - 1, align_right(name, width))
                self._buffer.write_text(column.x, y, align_right(value, width), "title")
                continue
            value = align_right(format_compact(layer.inputs[index], NUMBER_WIDTH), NUMBER_WIDTH + 1)
            value = value if width > len(value) else ""
            name = truncate_name(layer.input_names[index], width - len(value), layer.input_names)
            self._buffer.write_line(
                column.x, y, Text.assemble(align_left(name, width - len(value)), (value, "title"))
            )

    def _draw_layer(self, layer_index: int) -> None:
        """Draw the visible units of layer `layer_index`: their images, boxes or dots, and their captions."""
        column, units = self.columns[layer_index + 1], self.visible_units[layer_index + 1]
        if column.has_images:
            draw_thumbnails(self._buffer, column, self._compute_images(layer_index)[units.start : units.stop])
        draw_unit = {
            "full": self._draw_full_unit,
            "thumbnail": self._draw_thumbnail_caption,
            "line": self._draw_unit_line,
        }
        for slot, unit in enumerate(units):
            draw_unit[column.style](column, slot, layer_index, unit)

    def _compute_images(self, layer_index: int) -> Array:
        """Return an image from -1 to 1 for each unit of a layer: its pixel weights, or its activation map."""
        column, model = self.columns[layer_index + 1], self._display.model
        if self._image_size and not layer_index:
            images = compute_weight_images(self._problem, model)
            return np.asarray(images / image_grid.compute_saturation_weight(images))
        size = column.body_width, column.body_height
        return MAP_INTENSITY * compute_unit_maps(
            self._problem, model, self._state.view_state.viewport, layer_index, size
        )

    def _format_name(self, layer_index: int, unit: int, width: int) -> Text:
        """Return the name of a unit in `width` cells, emphasized if it is selected, lit or the prediction."""
        display, layer = self._display, self._layers[layer_index]
        is_selected = display.selection is not None and display.selection[:2] == (layer_index, unit)
        is_predicted = (
            layer is self._layers[-1]
            and self._problem.learner.is_multiclass
            and display.shows_activations(layer_index)
            and unit == np.argmax(layer.weighted_sums)
        )
        role = "accent" if display.is_layer_lit(layer_index) else "key" if is_predicted else "text"
        return Text(
            truncate_name(layer.unit_names[unit], width, layer.unit_names),
            "accent/pick" if is_selected else role,
        )

    def _format_activation(self, layer_index: int, unit: int, *, is_aligned: bool = False) -> Text:
        """Return a unit's activation, if it is revealed. If `is_aligned`, a small one has two decimals."""
        if not self._display.shows_activations(layer_index):
            return Text(HIDDEN_VALUE, "faint")
        activation = self._layers[layer_index].activations[unit]
        text = (
            f"{activation:.2f}"
            if is_aligned and abs(activation) < 9.99
            else format_compact(activation, NUMBER_WIDTH)
        )
        if self._display.is_updated:
            return Text(text, "dim")  # it is from the old weights
        return Text(text, "accent" if self._display.is_layer_lit(layer_index) else "title")

    def _format_delta(self, layer_index: int, unit: int, width: int) -> Text:
        if not self._display.shows_deltas(layer_index):
            return Text()
        role = "accent" if self._display.is_layer_lit(layer_index) else "pinned"
        return Text.assemble(
            ("δ ", "dim"), (format_compact(self._layers[layer_index].deltas[unit], width), role)
        )

    def _draw_full_unit(self, column: Column, slot: int, layer_index: int, unit: int) -> None:
        """Draw a unit's name, activation, bias, weighted sum and δ: beside its body, or above and below."""
        display, layer, top = self._display, self._layers[layer_index], column.tops[slot] // 2
        name = self._format_name(layer_index, unit, self._name_width + 2)
        activation = self._format_activation(layer_index, unit)
        header, body_lines = Text.assemble(name, " ", activation), column.body_height // 2
        if not column.has_images:
            inner_width = column.body_width - 2
            sides = [f"│{' ' * inner_width}│"] * (body_lines - 2)
            box = [f"╭{'─' * inner_width}╮", *sides, f"╰{'─' * inner_width}╯"]
            role = "accent" if display.is_layer_lit(layer_index) else "dim"
            self._buffer.write_lines(column.x, top, (Text(line, role) for line in box))
            if column.caption_width:
                self._write_centered(column, column.get_center_line(slot), Text(layer.function, "dim"))
            else:
                self._write_centered(column, column.get_center_line(slot), activation)
                header = name
        target = Text()
        if layer is self._layers[-1] and display.trace.targets:
            target = Text(f"target {format_compact(display.trace.targets[unit], NUMBER_WIDTH)}", "dim")

        bias = self._format_weight(ParameterPosition(layer_index, unit, len(layer.inputs)))
        bias = Text.assemble(("b ", "dim"), bias) if self._problem.learner.has_bias else Text()
        weighted_sum = Text()
        if display.shows_activations(layer_index) and not display.is_updated:
            weighted_sum = Text.assemble(
                ("z ", "dim"), format_compact(layer.weighted_sums[unit], NUMBER_WIDTH + 1)
            )
        delta = self._format_delta(layer_index, unit, NUMBER_WIDTH + 2)
        if column.caption_width:  # the activation is level with the edges that carry it on
            y = max(top, column.get_center_line(slot) - 2)
            lines = [bias, weighted_sum, header, delta, target]
            if len(layer.unit_names) > 1:
                del lines[body_lines + 1 :]  # the next unit starts there
            self._buffer.write_lines(column.x + column.body_width + 1, y, lines)
            return
        footers = [[], [delta or bias], [bias, delta], [bias, weighted_sum, delta]][column.footer_count]
        for y, line in ((top - 1, header), *enumerate(footers, top + body_lines)):
            self._write_centered(column, y, line)
        if len(layer.unit_names) == 1:
            self._write_centered(column, top - 2, target)

    def _format_current_value(self, layer_index: int, unit: int) -> Text:
        """Return a unit's δ once a walk's backward pass has reached it, and otherwise its activation."""
        phase = self._display.phase
        if phase and phase.name == "backward" and self._display.shows_deltas(layer_index):
            return self._format_delta(layer_index, unit, NUMBER_WIDTH)[2:]
        return self._format_activation(layer_index, unit, is_aligned=True)

    def _draw_thumbnail_caption(self, column: Column, slot: int, layer_index: int, unit: int) -> None:
        """Write a unit's name and value on the right of its image or, with no room, mark it if it is lit."""
        selection = self._display.selection
        if column.caption_width:
            self._write_caption(column, slot, layer_index, unit)
        elif self._display.is_layer_lit(layer_index) or (selection and selection[:2] == (layer_index, unit)):
            self._buffer.put_character(column.x + column.width, column.get_center_line(slot), "◂", "accent")

    def _write_caption(self, column: Column, slot: int, layer_index: int, unit: int) -> None:
        """Write a unit's name and its current value in the caption of `column`."""
        y, value = column.get_center_line(slot), self._format_current_value(layer_index, unit)
        name = self._format_name(layer_index, unit, column.caption_width - NUMBER_WIDTH - 1)
        self._buffer.write_line(column.x + column.body_width + 1, y, name)
        self._buffer.write_line(column.x + column.width - measure_line(value), y, value)

    def _draw_unit_line(self, column: Column, slot: int, layer_index: int, unit: int) -> None:
        """Draw a unit as a dot in the color of its activation, followed by its caption if there is room."""
        display, layer, y = self._display, self._layers[layer_index], column.get_center_line(slot)
        level = float(scale_activations(layer.function, np.array(layer.activations))[unit])
        shade = round(level * MAX_SHADE) if display.shows_activations(layer_index) else 0
        role = "one" if shade > 0 else "zero" if shade < 0 else "faint"
        is_selected = display.selection is not None and display.selection[:2] == (layer_index, unit)
        if is_selected or (display.is_layer_lit(layer_index) and not column.caption_width):
            role = "accent"
        self._buffer.put_character(column.x, y, "●" if shade > 0 else "○", role)
        if column.caption_width:
            self._write_caption(column, slot, layer_index, unit)
