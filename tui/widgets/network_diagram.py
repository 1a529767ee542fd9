"""The neuron view: one row's inputs and weights, their weighted sum, and its activation."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from perceptron.models.model import Model
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number, format_compact
from perceptron.text_width import align_left, align_right, truncate_name
from perceptron.training.problem import TrainingProblem
from tui.formatting.step_equations import format_class_span
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import measure_line
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane, get_displayed_row

# The (name width, number width) pairs to try, widest first. Names are shortened before numbers.
COLUMN_FORMATS = ((24, 7), (16, 7), (12, 6), (9, 6), (9, 5), (6, 5), (4, 5), (2, 5), (2, 4))
BUS_WIDTH = 2
SUM_NODE_WIDTH, SUM_NODE_HEIGHT = 13, 3
MIN_BOX_HEIGHT, USUAL_BOX_HEIGHT, MAX_BOX_HEIGHT = 4, 6, 12  # of the activation's box, with its border
MAX_BOX_WIDTH = 56


class Connection(NamedTuple):
    name: str
    value: Number
    weight: Number


class NeuronPass(NamedTuple):
    """One input's way through a model."""

    model: Model
    prediction: Prediction
    caption: str  # names the input and the weights
    is_hidden: bool  # a quiz asks for the weighted sum and the prediction


class NetworkDiagramView(ViewPane):
    """A single neuron or, of one for each class, the neuron with the highest weighted sum."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        neuron_pass = _choose_pass(state)
        if neuron_pass:
            _draw_diagram(buffer, state.snapshot.problem, neuron_pass)
        self.draw_border(state, "Neuron", Text(neuron_pass.caption, "dim") if neuron_pass else None)


def _choose_pass(state: RenderState) -> NeuronPass | None:
    """Return the pass of the probed point or the selected row, or else that of the displayed step."""
    model, problem, is_hidden = state.snapshot.model, state.snapshot.problem, state.view_state.is_quiz_active
    if prediction := state.predict_probe():
        return NeuronPass(model, prediction, "what if, with the weights now", is_hidden)
    if not len(problem.dataset):
        return None
    if (step := state.displayed_step) and state.view_state.selected_row is None:
        suffix = "in this step" if step.after is step.before else "before the update"
        return NeuronPass(step.before, step.prediction, f"row {step.row + 1:,}, {suffix}", is_hidden)
    row = get_displayed_row(state)
    prediction = problem.decision_rule.predict_row(model, problem.inputs, row)
    return NeuronPass(model, prediction, f"row {row + 1:,}, with the weights now", is_hidden)


def _draw_diagram(buffer: CellBuffer, problem: TrainingProblem, neuron_pass: NeuronPass) -> None:
    """Draw from the top of `buffer`: the weighted sum, the activation if it fits, and the conclusion."""
    available_height = buffer.height - 3  # the conclusion takes one line
    connection_count = len(neuron_pass.prediction.mapped_inputs) + (1 if problem.learner.has_bias else 0)
    class_count = len(neuron_pass.prediction.scores)
    usual_height, max_height = (USUAL_BOX_HEIGHT, MAX_BOX_HEIGHT)
    if class_count > 1:
        usual_height, max_height = min(USUAL_BOX_HEIGHT, class_count + 2), class_count + 2
    sum_height = max(SUM_NODE_HEIGHT, min(connection_count, available_height - usual_height))
    if 2 * connection_count - 1 <= available_height - usual_height - 1:
        sum_height = max(SUM_NODE_HEIGHT, 2 * connection_count - 1)
    box_height = min(max_height, available_height - sum_height)
    if box_height < MIN_BOX_HEIGHT:
        box_height = 0
    gap = 1 if box_height > USUAL_BOX_HEIGHT or available_height > sum_height + box_height else 0
    box_height = min(box_height, max(0, available_height - sum_height - gap))
    top = 1 + max(0, available_height - sum_height - gap - box_height) // 2
    stem_x, stem_top = _draw_weighted_sum(buffer, problem, neuron_pass, top, sum_height)
    box_top, box_width = top + sum_height + gap, min(MAX_BOX_WIDTH, buffer.width - 4)
    for y in range(stem_top, box_top):
        buffer.write_text(stem_x, y, "│", "dim")
    if box_height and box_width > 0:
        box = _draw_activation_box(CellBuffer(box_width, box_height, buffer.theme), problem, neuron_pass)
        buffer.paste_buffer(box, (buffer.width - box_width) // 2, box_top)
        if stem_x < buffer.width and buffer.characters[box_top][stem_x] in "─-":
            buffer.write_text(stem_x, box_top, "▼", "dim")
    conclusion = _format_conclusion(problem, neuron_pass, buffer.width - 2)
    buffer.write_line(
        max(1, (buffer.width - measure_line(conclusion)) // 2), box_top + box_height, conclusion
    )


def _draw_weighted_sum(
    buffer: CellBuffer, problem: TrainingProblem, neuron_pass: NeuronPass, top: int, height: int
) -> tuple[int, int]:
    """Draw the connections and their sum in `height` lines from `top`. Return the cell below the sum."""
    model, prediction, _, is_hidden = neuron_pass
    # The unit with the highest sum would give a quiz's answer away.
    output_index = 0 if is_hidden else prediction.scores.index(prediction.score)
    unit = model.output_units[output_index]
    unit_name, input_names = problem.learner.list_unit_inputs()[model.hidden_count + output_index]
    connections = list(map(Connection, input_names, prediction.mapped_inputs, unit.weights))
    bias = Connection("bias", 1.0, unit.bias) if problem.learner.has_bias else None
    for name_width, number_width in COLUMN_FORMATS:
        lines = _format_connections(connections, bias, height, name_width, number_width)
        width = measure_line(lines[0]) + BUS_WIDTH + SUM_NODE_WIDTH
        if width <= buffer.width - 2:
            break

    x, spacing = max(1, (buffer.width - width) // 2), 2 if 2 * len(lines) - 1 <= height else 1
    first_y, node_y = top + (height - 1 - spacing * (len(lines) - 1)) // 2, top + (height - 1) // 2
    ys = [first_y + spacing * index for index in range(len(lines))]
    for y, line in zip(ys, lines, strict=True):
        buffer.write_line(x, y, line)
    x += measure_line(lines[0])
    _draw_bus(buffer, x, ys, node_y)
    inner_width, node_x = SUM_NODE_WIDTH - 2, x + BUS_WIDTH
    weighted_sum = "?" if is_hidden else format_compact(prediction.score, 7)
    label = f" {truncate_name(unit_name, inner_width - 2)} " if len(prediction.scores) > 1 else ""
    node_lines = [
        Text(f"╭{label}{'─' * (inner_width - cell_len(label))}╮", "dim"),
        Text.assemble("┤", (f"Σ = {weighted_sum}".center(inner_width), "title"), "│", style="dim"),
        Text(f"╰{'┬'.center(inner_width, '─')}╯", "dim"),
    ]
    buffer.write_lines(node_x, node_y - 1, node_lines)
    return node_x + SUM_NODE_WIDTH // 2, node_y + 2


def _draw_activation_box(box: CellBuffer, problem: TrainingProblem, neuron_pass: NeuronPass) -> CellBuffer:
    """Fill the blank `box` with the activation function and the weighted sum on it, and return it."""
    from perceptron.geometry.activation import ActivationCurve
    from tui.plot.activation import draw_activation_curve, draw_class_sums

    prediction = None if neuron_pass.is_hidden else neuron_pass.prediction
    if len(neuron_pass.prediction.scores) > 1:
        box.draw_border(Text("activation: argmax", "text"))
        draw_class_sums(box, problem, prediction)
    else:
        curve = ActivationCurve(problem, prediction)
        box.draw_border(Text(f"activation: {curve.name}", "text"))
        draw_activation_curve(box, curve)
    return box


def _format_conclusion(problem: TrainingProblem, neuron_pass: NeuronPass, width: int) -> Text:
    """Return how the sum in `neuron_pass` becomes its prediction, in as much detail as fits `width`."""
    prediction, is_hidden = neuron_pass.prediction, neuron_pass.is_hidden
    if prediction.probability is not None:
        threshold = format_compact(problem.learner.settings.threshold, 6)
        probability = f"p = {format_compact(prediction.probability, 6)}"
        relation = "exactly" if prediction.is_tie else "above" if prediction.label else "below"
        reasons = (
            [f"is p above {threshold}?"]
            if is_hidden
            else [f"{probability}, {relation} {threshold}", probability]
        )
    elif len(prediction.scores) > 1:
        reasons = ["a tie: the first" if prediction.is_tie and not is_hidden else "the highest Σ"]
    elif is_hidden:
        reasons = ["is Σ above 0?"]
    elif prediction.is_tie:
        reasons = ["Σ is exactly 0, a tie", "a tie"]
    else:
        reasons = [f"Σ is {'above' if prediction.label else 'below'} 0"]
    if is_hidden:
        result = Text.assemble("predicts ", ("?", "dim"))
    elif prediction.label is None:
        result = Text("an error", "bad")
    else:
        result = Text.assemble("predicts ", format_class_span(problem, prediction.label, max(6, width // 3)))
    candidates = [Text.assemble(reason, (" ▸ ", "dim"), result) for reason in reasons]
    return next((text for text in candidates if measure_line(text) <= width), result)


def _format_connections(
    connections: list[Connection],
    bias: Connection | None,
    max_lines: int,
    max_name_width: int,
    number_width: int,
) -> list[Text]:
    """Return up to `max_lines` equally wide lines. Any of `connections` may be elided, but not `bias`."""
    biases = [bias] if bias else []
    visible = connections
    if len(visible) + len(biases) > max_lines:
        visible = visible[: max_lines - len(biases) - 1]
    elided_count, connections = len(connections) - len(visible), [*visible, *biases]
    name_width = min(max_name_width, max(cell_len(connection.name) for connection in connections))
    value_texts = [format_compact(value, number_width) for _, value, _ in connections]
    weight_texts = [f"×{format_compact(weight, number_width)}" for _, _, weight in connections]
    value_width, weight_width = max(map(len, value_texts)), max(map(len, weight_texts))
    lead_wire, gap = (" ─", " ") if number_width > 5 else ("", "")

    lines = []
    for (name, value, weight), value_text, weight_text in zip(
        connections, value_texts, weight_texts, strict=True
    ):
        label = name[0] if name == "bias" and name_width < 4 else truncate_name(name, name_width)
        line = Text(style="dim" if value else "edge")
        line.append(align_left(label, name_width) + " ", "text")
        line.append(align_right(value_text, value_width), "title" if value else "faint")
        line.append(lead_wire + " ").append(weight_text, _choose_weight_role(weight, value)).append(gap)
        lines.append(line.append("─" * (weight_width - len(weight_text) + len(gap))))
    if elided_count:
        lines.insert(len(visible), Text(align_left(f"+{elided_count} more", measure_line(lines[0])), "dim"))
    return lines


def _choose_weight_role(weight: Number, value: Number) -> str:
    """Return the role for the sign of `weight`, or a faint one if `weight` × `value` is 0."""
    if not (weight and value):
        return "faint"
    return "one" if weight > 0 else "zero"


def _draw_bus(buffer: CellBuffer, x: int, source_ys: list[int], target_y: int) -> None:
    """Draw a vertical line in column `x` that joins `source_ys` on its left to `target_y` on its right."""
    top, bottom = min(*source_ys, target_y), max(*source_ys, target_y)
    for y in range(top, bottom + 1):
        # Each string has the junction with no branch, a left one, a right one, and both.
        junctions = "────" if top == bottom else {top: "│╮╭┬", bottom: "│╯╰┴"}.get(y, "│┤├┼")
        junction = junctions[(1 if y in source_ys else 0) + (2 if y == target_y else 0)]
        buffer.write_text(x, y, junction + ("▸" if y == target_y else " "), "dim")
