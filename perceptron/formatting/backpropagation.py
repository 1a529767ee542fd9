"""The arithmetic of one backpropagation step as lines of text, as a student would write it."""

from collections.abc import Iterator, Sequence

from perceptron.learners.mlp_descriptions import DERIVATIVE_FORMULAS
from perceptron.text_width import truncate_name
from perceptron.training.network_trace import LayerTrace, NetworkTrace, ParameterPosition
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step

UNLIMITED_WIDTH = 10**9
MAX_NAME_WIDTH = 10
SIGNIFICANT_DIGITS = 4
WEIGHT_DIGITS = 5  # one more, so that a small change shows


def format_value(value: float, digits: int = SIGNIFICANT_DIGITS) -> str:
    """Return `value` to `digits` significant digits."""
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def format_factor(value: float, digits: int = SIGNIFICANT_DIGITS) -> str:
    """Return `format_value(value, digits)`, in parentheses if `value` is negative."""
    return f"({format_value(value, digits)})" if value < 0 else format_value(value, digits)


def get_unit_name(layer: LayerTrace, unit_index: int) -> str:
    """Return the short name of unit `unit_index` of `layer`. A class such as 7 would read as a number."""
    name = truncate_name(layer.unit_names[unit_index], MAX_NAME_WIDTH, layer.unit_names)
    return name if name[:1].isalpha() else f"out[{name}]"


def get_parameter_name(trace: NetworkTrace, position: ParameterPosition) -> str:
    """Return the name of the parameter at `position` in `trace`, such as w(x1→h1) or b(h1)."""
    layer = trace.layers[position.layer]
    unit_name = truncate_name(layer.unit_names[position.unit], MAX_NAME_WIDTH, layer.unit_names)
    if position.input == len(layer.inputs):
        return f"b({unit_name})"
    input_name = truncate_name(layer.input_names[position.input], MAX_NAME_WIDTH, layer.input_names)
    return f"w({input_name}→{unit_name})"


def format_sum_of_products(pairs: Sequence[tuple[float, float]], width: int) -> str:
    """Return the sum of the products of `pairs` in `width` characters, with a subtotal for those left out."""
    terms = [f"{format_factor(left)}×{format_factor(right)}" for left, right in pairs]
    if len(expression := " + ".join(terms)) <= width:
        return expression
    for shown_count in reversed(range(min(len(terms), max(1, width // 6)))):
        subtotal = sum(left * right for left, right in pairs[shown_count:])
        remainder = (
            f"[{len(pairs) - shown_count} {'more' if shown_count else 'terms'}: {format_value(subtotal)}]"
        )
        if len(expression := " + ".join([*terms[:shown_count], remainder])) <= width:
            break
    return expression


def format_forward_line(layer: LayerTrace, unit_index: int, width: int, *, has_bias: bool) -> str:
    """Return the weighted sum and the activation of unit `unit_index` of `layer`, in about `width` cells."""
    *weights, bias = layer.weights_before[unit_index]
    name, activation = get_unit_name(layer, unit_index), format_value(layer.activations[unit_index])
    bias_term = f" + {format_factor(bias)}" if has_bias else ""
    if layer.function == "linear":
        start, end = f"{name} = ", f"{bias_term} = {activation}"
    else:
        weighted_sum = format_value(layer.weighted_sums[unit_index])
        start, end = "z = ", f"{bias_term} = {weighted_sum}; {name} = {layer.function}(z) = {activation}"
    pairs = list(zip(weights, layer.inputs, strict=True))
    return start + format_sum_of_products(pairs, width - len(start + end)) + end


def describe_activation(function: str) -> str:
    """Return the definition of the activation `function`, or "" if its name is enough."""
    return {
        "sigmoid": "sigmoid(z) = 1 / (1 + e^-z)",
        "relu": "relu(z) = max(0, z)",
        "step": "step(z) is 1 above 0, and otherwise 0",
        "softmax": "softmax(z) = e^z / Σ e^z",
    }.get(function, "")


def format_error_line(trace: NetworkTrace, unit_index: int) -> str:
    """Return the calculation of target - output for output unit `unit_index` of `trace`."""
    layer = trace.layers[-1]
    name = f"error({get_unit_name(layer, unit_index)})" if len(trace.outputs) > 1 else "error"
    difference = f"{format_value(trace.targets[unit_index])} - {format_factor(trace.outputs[unit_index])}"
    return f"{name} = target - output = {difference} = {format_value(layer.errors[unit_index])}"


def format_loss_line(trace: NetworkTrace, width: int) -> str:
    """Return the calculation of the loss of the row of `trace`, with its terms if they fit `width`."""
    pairs = list(zip(trace.targets, trace.outputs, strict=True))
    if trace.architecture.loss == "squared":
        squares = " + ".join(f"{format_factor(error)}²" for error in trace.layers[-1].errors)
        formula, terms = (
            ("Σ error² / 2", f"({squares}) / 2") if len(pairs) > 1 else ("error² / 2", f"{squares} / 2")
        )
    else:
        logarithms = [(target, format_value(output)) for target, output in pairs]
        if trace.architecture.output == "sigmoid":
            logarithms += [(1 - target, f"1 - {format_value(output)}") for target, output in pairs]
        terms = " - ".join(
            f"ln({argument})" if factor == 1 else f"{format_value(factor)}×ln({argument})"
            for factor, argument in logarithms
            if factor
        )
        formula, terms = "-ln(the probability of the target)", f"-{terms}"
    line = f"loss = {formula} = {terms} = {format_value(trace.loss)}"
    return line if len(line) <= width else f"loss = {formula} = {format_value(trace.loss)}"


def describe_delta(trace: NetworkTrace, layer_index: int) -> str:
    """Return the formula for δ in layer `layer_index` of `trace`."""
    function = trace.layers[layer_index].function
    if layer_index < len(trace.layers) - 1:
        return f"δ = Σ (next δ × weight) × {DERIVATIVE_FORMULAS[function].format(a='h')}"
    if trace.architecture.loss == "log":
        return "δ = error, under log-loss"
    if function == "softmax":
        return "δ = output × (error - Σ output × error)"
    if function == "linear":
        return "δ = error: a linear unit's derivative is 1"
    return f"δ = error × {DERIVATIVE_FORMULAS[function].format(a='output')}"


def format_delta_line(trace: NetworkTrace, layer_index: int, unit_index: int, width: int) -> str:
    """Return the calculation of δ for unit `unit_index` of layer `layer_index`, in about `width` cells."""
    layer = trace.layers[layer_index]
    start, end = f"δ({get_unit_name(layer, unit_index)}) = ", f" = {format_value(layer.deltas[unit_index])}"
    activation, error = layer.activations[unit_index], layer.errors[unit_index]
    derivative = _format_derivative(layer, unit_index)
    if layer_index < len(trace.layers) - 1:
        pairs = _list_next_layer_terms(trace, layer_index, unit_index)
        terms = format_sum_of_products(pairs, width - len(f"{start}() × {derivative}{end}"))
        return f"{start}{terms if len(pairs) == 1 else f'({terms})'} × {derivative}{end}"
    if trace.architecture.loss == "log" or layer.function == "linear":
        return f"{start}{format_value(trace.targets[unit_index])} - {format_factor(activation)}{end}"
    if layer.function == "softmax":
        mean_error = sum(
            output * other for output, other in zip(layer.activations, layer.errors, strict=True)
        )
        return (
            f"{start}{format_value(activation)} × ({format_value(error)} - {format_factor(mean_error)}){end}"
        )
    return f"{start}{format_value(error)} × {derivative}{end}"


def _format_derivative(layer: LayerTrace, unit_index: int) -> str:
    """Return the derivative of unit `unit_index` of `layer`, as an expression in its activation if any."""
    if layer.function in ("tanh", "sigmoid"):
        return DERIVATIVE_FORMULAS[layer.function].format(a=format_factor(layer.activations[unit_index]))
    return format_value(layer.derivatives[unit_index])


def _list_next_layer_terms(
    trace: NetworkTrace, layer_index: int, unit_index: int
) -> list[tuple[float, float]]:
    """Return the δ of each unit after layer `layer_index`, with its weight on that layer's `unit_index`."""
    next_layer = trace.layers[layer_index + 1]
    return [
        (delta, unit[unit_index])
        for delta, unit in zip(next_layer.deltas, next_layer.weights_before, strict=True)
    ]


def iter_trained_parameters(problem: TrainingProblem, trace: NetworkTrace) -> Iterator[ParameterPosition]:
    """Yield the position in `trace` of each parameter that `problem` trains, the output layer first."""
    for layer_index, layer in reversed(list(enumerate(trace.layers))):
        input_count = len(layer.inputs) + (0 if problem.fixed_bias_indices else 1)
        for unit_index in range(len(layer.unit_names)):
            yield from (ParameterPosition(layer_index, unit_index, index) for index in range(input_count))


def format_update_line(step: Step, trace: NetworkTrace, position: ParameterPosition) -> str:
    """Return what `step`, whose trace is `trace`, adds to the parameter at `position`."""
    layer, settings = trace.layers[position.layer], step.problem.learner.settings
    name, delta, rate = get_parameter_name(trace, position), layer.deltas[position.unit], float(step.rate)
    input_value = (*layer.inputs, 1.0)[position.input]
    old, new, carried_change = (
        weights[position.unit][position.input]
        for weights in (layer.weights_before, layer.weights_after, layer.carried_changes)
    )
    product = (
        f"{format_value(rate)}×{format_factor(delta)}×{format_factor(input_value)}" if step.updated else "0"
    )
    if settings.batch and step.after is step.before:
        total = carried_change + (rate * delta * input_value if step.updated else 0)
        return f"change to {name} so far = {format_value(carried_change)} + {product} = {format_value(total)}"
    if settings.batch:
        product = f"{format_factor(carried_change)} + {product}"
    elif settings.momentum:
        momentum = float(settings.momentum)
        product += f" + {format_value(momentum)}×{format_factor(carried_change / momentum)}"
    return f"{name} = {format_value(old, WEIGHT_DIGITS)} + {product} = {format_value(new, WEIGHT_DIGITS)}"


def list_chain_rule_factors(trace: NetworkTrace, position: ParameterPosition) -> list[tuple[str, float]]:
    """Return the name and value of each factor of ∂L/∂w, for the parameter at `position` in `trace`.

    The chain starts from the loss if one path leads to the parameter. Otherwise it starts from the sum over
    the paths, ∂L/∂(the unit's activation).
    """
    layer_index, unit_index, input_index = position
    layer, output_layer = trace.layers[layer_index], trace.layers[-1]
    name, is_bias = get_unit_name(layer, unit_index), input_index == len(layer.inputs)
    last_factor = (f"∂z/∂{'b' if is_bias else 'w'}", 1.0 if is_bias else layer.inputs[input_index])
    if layer is output_layer:
        return [*_list_output_factors(trace, unit_index, "z"), last_factor]
    own_factors = [(f"∂{name}/∂z", layer.derivatives[unit_index]), last_factor]
    if trace.layers[layer_index + 1] is not output_layer or len(trace.outputs) > 1:
        return [(f"∂L/∂{name}", -layer.errors[unit_index]), *own_factors]
    weight_factor = (f"∂z(out)/∂{name}", output_layer.weights_before[0][unit_index])
    return [*_list_output_factors(trace, 0, "z(out)"), weight_factor, *own_factors]


def _list_output_factors(trace: NetworkTrace, unit_index: int, sum_name: str) -> list[tuple[str, float]]:
    """Return the factors of ∂L/∂z for output unit `unit_index` of `trace`, whose z is called `sum_name`."""
    layer = trace.layers[-1]
    if trace.architecture.loss == "log" or layer.function == "softmax":
        return [(f"∂L/∂{sum_name}", -layer.deltas[unit_index])]
    name = get_unit_name(layer, unit_index)
    return [
        (f"∂L/∂{name}", -layer.errors[unit_index]),
        (f"∂{name}/∂{sum_name}", layer.derivatives[unit_index]),
    ]


def explain_first_factor(trace: NetworkTrace, position: ParameterPosition, width: int) -> str:
    """Return the calculation of the first of `list_chain_rule_factors(trace, position)`, in `width` cells."""
    name, value = list_chain_rule_factors(trace, position)[0]
    is_output = position.layer == len(trace.layers) - 1
    if not is_output and (position.layer < len(trace.layers) - 2 or len(trace.outputs) > 1):
        pairs = [
            (-delta, weight) for delta, weight in _list_next_layer_terms(trace, position.layer, position.unit)
        ]
        start = f"{name} = Σ ∂L/∂z × w = "
        return start + format_sum_of_products(pairs, width - len(start))
    if trace.architecture.loss == "squared" and trace.architecture.output == "softmax":
        return f"{name} = -output × (error - Σ output × error) = {format_value(value)}"
    index = position.unit if is_output else 0
    difference = f"{format_value(trace.outputs[index])} - {format_factor(trace.targets[index])}"
    return f"{name} = output - target = {difference}"
