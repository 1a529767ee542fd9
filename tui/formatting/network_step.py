"""The step pane and the full arithmetic for a network: a summary, one phase, or one weight's chain rule."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import inf, prod

from rich.text import Text

from perceptron.formatting import backpropagation as lines
from perceptron.formatting.backpropagation import UNLIMITED_WIDTH, WEIGHT_DIGITS, format_factor, format_value
from perceptron.learners.base import DIVERGENCE_THRESHOLD
from perceptron.training.network_trace import NetworkTrace, ParameterPosition, trace_step
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step
from tui.formatting.step_equations import format_class_span
from tui.rendering.rich_text import highlight_keys, measure_line
from tui.state.network_display import NetworkDisplay
from tui.state.phases import Phase, StepWalk, list_phases

LABEL_WIDTH = len("backward ")


def format_step_summary(step: Step, width: int, max_lines: int) -> list[Text]:
    """Return a line for each phase of `step`, in `width` cells. Under four `max_lines`, some are left out."""
    trace, item_width = trace_step(step), width - LABEL_WIDTH
    output_layer, unit_indices = trace.layers[-1], _rank_output_units(step, trace)
    outputs = [
        f"{lines.get_unit_name(output_layer, k)} = {format_value(trace.outputs[k])}" for k in unit_indices
    ]
    conclusion = (
        _format_prediction(step) if max_lines >= 4 else _format_loss_summary(step, trace, is_brief=True)
    )
    forward = Text(_fit_items(outputs, item_width - measure_line(conclusion), len(outputs))) + conclusion
    if len(trace.layers) > 1 and (spare_width := item_width - measure_line(forward) - 3) > 24:
        layer = trace.layers[-2]
        pairs = zip(layer.unit_names, layer.activations, strict=True)
        hidden = _fit_items(
            (f"{name} = {format_value(value)}" for name, value in pairs), spare_width, len(layer.deltas)
        )
        forward = Text.assemble(hidden, (" → ", "dim"), forward)
    deltas = [
        f"δ({lines.get_unit_name(layer, k)}) = {format_value(layer.deltas[k])}"
        for layer in reversed(trace.layers)
        for k in (unit_indices if layer is output_layer else range(len(layer.deltas)))
    ]
    rows = {
        "forward": forward,
        "loss": _format_loss_summary(step, trace, is_brief=False),
        "backward": Text(_fit_items(deltas, item_width, len(deltas))),
        "update": Text(_summarize_update(step, trace, item_width)),
    }
    kept_names = ("forward", "update", "backward", "loss")[:max_lines]
    return [
        Text.assemble((name.ljust(LABEL_WIDTH), "dim"), row)
        for name, row in rows.items()
        if name in kept_names
    ]


def _fit_items(items: Iterable[str], width: int, item_count: int) -> str:
    """Return the first of `items` and as many more as fit `width`, with a count of the rest.

    `item_count` is the number of items, which may be generated lazily.
    """
    text = ""
    shown_items: list[str] = []
    for item in items:
        shown_items.append(item)
        remainder = [f"+{item_count - len(shown_items):,} more"] if len(shown_items) < item_count else []
        candidate = ", ".join([*shown_items, *remainder])
        if text and len(candidate) > width:
            break
        text = candidate
    return text


def _rank_output_units(step: Step, trace: NetworkTrace) -> list[int]:
    """Return the output units of `trace` in order of interest: the predicted class, the target, the rest."""
    indices = range(len(trace.outputs))
    if not step.problem.learner.is_multiclass:
        return list(indices)
    return sorted(indices, key=lambda k: (k != step.prediction.label, k != step.target, -trace.outputs[k]))


def _format_prediction(step: Step) -> Text:
    """Return the class that `step` predicted, as a clause; no text if its targets are numbers."""
    if not step.problem.has_classes:
        return Text()
    if step.prediction.label is None:
        return Text(": a tie", "accent")
    return Text.assemble(": predicts ", format_class_span(step.problem, step.prediction.label, 10))


def _format_loss_summary(step: Step, trace: NetworkTrace, *, is_brief: bool) -> Text:
    """Return the target and the loss of `step`. If `is_brief`, it is a clause for the end of another line."""
    problem = step.problem
    if problem.has_classes:
        target = Text.assemble("target ", format_class_span(problem, step.target, 10))
    else:
        noun = "targets" if len(trace.targets) > 1 else "target"
        target = Text(f"{noun} {_fit_items(map(format_value, trace.targets), 20, len(trace.targets))}")
    if is_brief:
        return Text.assemble("; ", target, f", loss {format_value(trace.loss)}")
    if step.is_mistake:
        target.append(", misclassified", "bad")
    error = f"error = {format_value(trace.layers[-1].errors[0])}, " if len(trace.outputs) == 1 else ""
    return Text.assemble(target, f": {error}{problem.learner.loss.name} = {format_value(trace.loss)}")


def _explain_missing_update(step: Step) -> str:
    """Return why `step` computes no change, or "" if it computes one."""
    if abs(float(step.error)) > DIVERGENCE_THRESHOLD:
        return "none: the numbers are too large to go on"
    if not step.updated and step.after is step.before:
        return "none: the output is close enough to its target" if step.error else "none: the error is 0"
    return ""


def _list_changed_parameters(step: Step, trace: NetworkTrace) -> list[ParameterPosition]:
    """Return the parameters that `step` changes or, within a batch, adds a change for."""

    def is_changed(position: ParameterPosition) -> bool:
        layer, (_, unit, index) = trace.layers[position.layer], position
        if step.after is step.before:
            return bool(layer.deltas[unit] and (index == len(layer.inputs) or layer.inputs[index]))
        return layer.weights_after[unit][index] != layer.weights_before[unit][index]

    output_ranks = {unit: rank for rank, unit in enumerate(_rank_output_units(step, trace))}
    return sorted(
        filter(is_changed, lines.iter_trained_parameters(step.problem, trace)),
        key=lambda position: output_ranks[position.unit] if position.layer == len(trace.layers) - 1 else inf,
    )


def _summarize_update(step: Step, trace: NetworkTrace, width: int) -> str:
    """Return the first weights that `step` changes, from their old to their new values, in `width` cells."""
    if reason := _explain_missing_update(step):
        return reason
    if step.problem.learner.settings.batch and step.after is step.before:
        return "the changes are added up until the epoch ends"

    def format_change(position: ParameterPosition) -> str:
        layer, (_, unit, index) = trace.layers[position.layer], position
        old, new = (
            format_value(units[unit][index], WEIGHT_DIGITS)
            for units in (layer.weights_before, layer.weights_after)
        )
        return f"{lines.get_parameter_name(trace, position)} {old} → {new}"

    positions = _list_changed_parameters(step, trace)
    return _fit_items(map(format_change, positions), width, len(positions)) or "no weight changes"


def format_phase(display: NetworkDisplay, walk: StepWalk, width: int, height: int) -> tuple[str, list[Text]]:
    """Return the title and the arithmetic of the phase of `walk`, in `width` × `height` cells."""
    phase, trace = walk.phase, display.trace
    formula, equations, equation_count = _list_phase_equations(walk.step, trace, phase, width)
    shown_equations = list(islice(equations, max(1, height - 1)))
    keys = "`S` next" if phase.name != "update" else "`S` next step"
    if omitted_count := equation_count - len(shown_equations):
        keys = f"+{omitted_count:,} more: `i` · {keys}"
    last_line = highlight_keys(f"{keys} · `B` back", "dim")
    if formula and (padding := width - len(formula) - measure_line(last_line)) > 1:
        last_line = Text.assemble((formula + " " * padding, "dim"), last_line)
    position = f"row {walk.step.row + 1:,} · phase {walk.phase_index + 1} of {len(walk.phases)}"
    title = f"{_name_phase(phase, trace)} · {position}"
    return title, [*map(_highlight_result, shown_equations), last_line][:height]


def _name_phase(phase: Phase, trace: NetworkTrace) -> str:
    """Return the heading of `phase` of `trace`, such as "Forward: hidden layer 2"."""
    hidden_layer_count = len(trace.layers) - 1
    if phase.name in ("loss", "update"):
        return phase.name.capitalize()
    if phase.layer_index == hidden_layer_count:
        return f"{phase.name.capitalize()}: output layer"
    number = f" {phase.layer_index + 1}" if hidden_layer_count > 1 else ""
    return f"{phase.name.capitalize()}: hidden layer{number}"


def _list_phase_equations(
    step: Step, trace: NetworkTrace, phase: Phase, width: int
) -> tuple[str, Iterator[str], int]:
    """Return the formula of `phase` of `step`, its equations in about `width` cells, and their number."""
    layer = trace.layers[phase.layer_index]
    units = _rank_output_units(step, trace) if layer is trace.layers[-1] else range(len(layer.unit_names))
    if phase.name == "forward":
        has_bias = step.problem.learner.has_bias
        equations = [lines.format_forward_line(layer, unit, width, has_bias=has_bias) for unit in units]
        return lines.describe_activation(layer.function), iter(equations), len(equations)
    if phase.name == "loss":
        equations = [lines.format_error_line(trace, unit) for unit in units]
        equations.insert(1 if len(units) == 1 else 0, lines.format_loss_line(trace, width))
        return "", iter(equations), len(equations)
    if phase.name == "backward":
        equations = [lines.format_delta_line(trace, phase.layer_index, unit, width) for unit in units]
        return lines.describe_delta(trace, phase.layer_index), iter(equations), len(equations)
    if reason := _explain_missing_update(step):
        return "", iter([f"Update: {reason}."]), 1
    positions = _list_changed_parameters(step, trace)
    updates = (lines.format_update_line(step, trace, position) for position in positions)
    return _describe_update(step), updates, len(positions)


def _describe_update(step: Step) -> str:
    """Return the formula that the lines of `format_update_line` follow for `step`."""
    settings = step.problem.learner.settings
    if settings.batch:
        return (
            "so far + rate × δ × input"
            if step.after is step.before
            else "w + earlier rows + rate × δ × input"
        )
    return "w + rate×δ×input + M×last change" if settings.momentum else "w + rate × δ × input"


def _highlight_result(equation: str) -> Text:
    """Return `equation` with the value after its last equals sign emphasized."""
    start, equals_sign, result = equation.rpartition(" = ")
    return Text.assemble(start + equals_sign, (result, "title" if equals_sign else "text"))


def format_chain_rule(
    display: NetworkDisplay, problem: TrainingProblem, width: int, height: int
) -> tuple[str, list[Text]]:
    """Return a title and the chain rule for the selected weight of `display`, in `width` × `height` cells."""
    trace, position = display.trace, display.selection
    assert position and trace.row is not None
    names, values = zip(*lines.list_chain_rule_factors(trace, position), strict=True)
    symbol = names[-1][-1]  # w or b
    gradient_name = f"∂L/∂{symbol}"
    formula = f"{gradient_name} = {' × '.join(names)}"
    product = " × ".join(map(format_factor, values))
    numbers = f"{' ' * len(gradient_name)} = {product} = {format_value(prod(values))}"
    result = [
        Text(formula if len(formula) <= width else formula.replace(" × ", "·")),
        _highlight_result(numbers),
    ]
    if height >= 4:
        result.append(Text(lines.explain_first_factor(trace, position, width), "dim"))
    result.append(_format_descent(display, problem, position, prod(values)))
    return f"Chain rule: {lines.get_parameter_name(trace, position)} · row {trace.row + 1:,}", result


def _format_descent(
    display: NetworkDisplay, problem: TrainingProblem, position: ParameterPosition, gradient: float
) -> Text:
    """Return what the step of `display`, if any, does with the `gradient` of the parameter at `position`."""
    step, trace, settings = display.step, display.trace, problem.learner.settings
    if trace.get_parameter_index(position) in problem.fixed_bias_indices:
        return Text("This bias is fixed, so it does not move.", "dim")
    if step is None:
        return Text(f"A step on this row would add -rate × {format_factor(gradient)}.", "dim")
    if reason := _explain_missing_update(step):
        return Text(f"Update: {reason}.")
    if settings.batch or settings.momentum:
        return _highlight_result(lines.format_update_line(step, trace, position))
    layer, (_, unit, index) = trace.layers[position.layer], position
    old, new = (
        format_value(units[unit][index], WEIGHT_DIGITS)
        for units in (layer.weights_before, layer.weights_after)
    )
    change = f"{format_value(float(step.rate))} × {format_factor(gradient)}"
    return _highlight_result(f"new = old - rate × gradient = {old} - {change} = {new}")


def format_network_details(
    problem: TrainingProblem, trace: NetworkTrace, step: Step | None
) -> Iterator[Text]:
    """Yield every equation of `trace`: those of each phase of `step`, or with no step of the forward pass."""
    for phase in list_phases(len(trace.layers)):
        layer = trace.layers[phase.layer_index]
        if step:
            formula, equations, _ = _list_phase_equations(step, trace, phase, UNLIMITED_WIDTH)
        elif phase.name == "forward":
            formula = lines.describe_activation(layer.function)
            equations = (
                lines.format_forward_line(layer, unit, UNLIMITED_WIDTH, has_bias=problem.learner.has_bias)
                for unit in range(len(layer.unit_names))
            )
        else:
            return
        yield Text.assemble((_name_phase(phase, trace), "accent"), (f"  {formula}" if formula else "", "dim"))
        for equation in equations:
            yield from (_highlight_result(f"  {part}") for part in equation.split("; "))
