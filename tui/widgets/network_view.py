"""The diagram view for a network, and the keyboard and mouse in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from perceptron.formatting.backpropagation import format_value, get_parameter_name
from perceptron.learners.mlp import Network
from perceptron.training.network_trace import ParameterPosition
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys, measure_line
from tui.state.network_display import NetworkDisplay, build_network_display
from tui.state.render_state import RenderState
from tui.widgets.messages import WeightSelected
from tui.widgets.network_diagram import NetworkDiagramView

if TYPE_CHECKING:
    from tui.diagram.drawing import NetworkDiagram

MIN_WIDTH, MIN_HEIGHT = 14, 3  # inside the border
MIN_PADDED_WIDTH = 48


class NetworkView(NetworkDiagramView):
    """A network's layers of units, with one pass's numbers. Any other model is drawn as a neuron."""

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        super().update_layout(state, width, height)
        self.accepts_arrow_keys = isinstance(state.snapshot.problem.learner, Network)

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        if not isinstance(state.snapshot.problem.learner, Network):
            super().draw_content(buffer, state)
            return
        display = build_network_display(state)
        architecture = display.trace.architecture
        note = ", ".join(dict.fromkeys(architecture.layer_activations))
        inner_buffer, left = _create_inner_buffer(buffer)
        if inner_buffer.width >= MIN_WIDTH and inner_buffer.height >= MIN_HEIGHT:
            diagram = _create_diagram(inner_buffer, display, state)
            diagram.draw_diagram()
            if diagram.omits_edges and buffer.width >= MIN_PADDED_WIDTH:
                note = f"strongest edges · {note}"
            buffer.paste_buffer(inner_buffer, left, 1)
        title = "Network " + "-".join(map(str, (len(display.trace.inputs), *architecture.layer_sizes)))
        self.draw_border(state, title, _format_footnote(display, state, buffer.width - 4), Text(note, "dim"))

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        """Select the next weight of the layer for `dy`, or the first of the next layer for `dx`."""
        if not self.accepts_arrow_keys:
            return
        display, index = build_network_display(state), state.view_state.selected_weight
        if display.selection and dx:
            layer_index = max(0, min(len(display.trace.layers) - 1, display.selection.layer + dx))
            index = display.trace.layers[layer_index].first_parameter_index
        elif display.selection:
            index = max(0, min(len(state.snapshot.problem.parameter_names) - 1, index + dy))
        self.post_message(WeightSelected(index))

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        """Select the first weight of the nearest unit, or its next one if the unit is selected already."""
        inner_buffer, left = _create_inner_buffer(self.buffer)
        if not self.accepts_arrow_keys or inner_buffer.height < MIN_HEIGHT:
            return
        display = build_network_display(state)
        layer_index, unit = _create_diagram(inner_buffer, display, state).find_unit(x - left, y - 1)
        input_index = 0
        if display.selection and display.selection[:2] == (layer_index, unit):
            input_index = (display.selection.input + 1) % (len(display.trace.layers[layer_index].inputs) + 1)
        position = ParameterPosition(layer_index, unit, input_index)
        self.post_message(WeightSelected(display.trace.get_parameter_index(position)))


def _create_diagram(buffer: CellBuffer, display: NetworkDisplay, state: RenderState) -> NetworkDiagram:
    """Return the diagram of `display` for `buffer`. Its modules are not needed for the first screen."""
    from tui.diagram.drawing import NetworkDiagram

    return NetworkDiagram(buffer, display, state)


def _create_inner_buffer(buffer: CellBuffer) -> tuple[CellBuffer, int]:
    """Return a blank buffer for the inside of the pane `buffer`, and the column at which it starts."""
    left = 2 if buffer.width >= MIN_PADDED_WIDTH else 1
    return CellBuffer(max(0, buffer.width - 2 * left), max(0, buffer.height - 2), buffer.theme), left


def _format_footnote(display: NetworkDisplay, state: RenderState, width: int) -> Text:
    """Return the selected weight of `display`, or else its subject and any keys that fit `width`."""
    if position := display.selection:
        weight = float(display.model.layer_weights[position.layer][position.unit, position.input])
        footnote = Text(f"{get_parameter_name(display.trace, position)} = {format_value(weight)}", "accent")
        keys = ("`↑` `↓` weight", "`←` `→` layer") if state.view_state.focused_pane == "neuron" else ()
        extras = [highlight_keys(text, "dim") for text in ("`esc` clears", *keys)]
    else:
        footnote = Text(display.subject, "dim")
        legend = Text.assemble(("positive", "one"), " ", ("negative", "zero"))
        if not state.theme.supports_hues:
            legend = Text("~ is negative" if state.theme.ascii else "dashed is negative", "dim")
        has_arrow_keys = "table" not in state.visible_panes or state.view_state.focused_pane == "neuron"
        hint = "`↓` picks a weight" if has_arrow_keys else "a click picks a weight"
        extras = [legend] if state.lesson else [legend, highlight_keys(hint, "dim")]
    for extra in extras:
        if measure_line(footnote) + measure_line(extra) + 3 <= width:
            footnote = Text.assemble(footnote, (" · ", "dim"), extra)
    return footnote
