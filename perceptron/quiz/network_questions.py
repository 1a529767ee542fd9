"""The quiz on one backpropagation step: weighted sums, activations, δ values and new weights."""

from collections.abc import Iterator, Sequence
from math import exp, log

from perceptron.formatting.class_labels import format_class_label
from perceptron.io.export.worksheet import MIN_DECIMAL_PLACES, compute_weight_decimal_places
from perceptron.learners.mlp_descriptions import ACTIVATION_FORMULAS, DERIVATIVE_FORMULAS, format_output_delta
from perceptron.number_format import format_exact
from perceptron.quiz.error_patterns import ErrorPattern, list_score_patterns, list_weight_patterns
from perceptron.quiz.question import Question
from perceptron.text_width import truncate_name
from perceptron.training.network_trace import LayerTrace, trace_step
from perceptron.training.snapshot import Step

MAX_HIDDEN_QUESTIONS = 2  # of a larger layer, one unit is asked about: the next one at each step
MAX_GIVEN_INPUTS = 3
MAX_NAME_WIDTH = 12
DELTA_DECIMAL_PLACES = 3  # a δ is small
DELTA_TOLERANCE_SCALE = 0.3  # allows for rounding each factor of a δ to those places


class NetworkQuiz:
    """Questions on one output unit of `step`, and on one or two units of the last hidden layer."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._trace = trace = trace_step(step)
        self._output_layer = trace.layers[-1]
        self._hidden_layer = trace.layers[-2] if len(trace.layers) > 1 else None
        output_count, hidden_count = len(trace.outputs), len(self._output_layer.inputs)
        is_multiclass = step.problem.learner.is_multiclass
        self._output_index = step.target if is_multiclass else (step.number - 1) % output_count
        self._decimal_places = max(DELTA_DECIMAL_PLACES, compute_weight_decimal_places(step.problem))
        self._hidden_indices: Sequence[int] = ()
        if self._hidden_layer:
            is_small = hidden_count <= MAX_HIDDEN_QUESTIONS
            self._hidden_indices = range(hidden_count) if is_small else [(step.number - 1) % hidden_count]

    def generate_questions(self) -> Iterator[Question]:
        """Yield the questions in the order of calculation: forward, backward, and then the update."""
        hidden_units = [(self._hidden_layer, index) for index in self._hidden_indices if self._hidden_layer]
        output_unit = (self._output_layer, self._output_index)
        for layer, index in (*hidden_units, output_unit):
            yield self._ask_weighted_sum(layer, index)
            if layer.function != "linear":
                yield self._ask_activation(layer, index)
        yield self._ask_output_delta()
        for layer, index in hidden_units:
            yield self._ask_hidden_delta(layer, index)
        for layer, index in (output_unit, *hidden_units[:1]):
            yield self._ask_weight(layer, index)

    def iter_givens(self) -> Iterator[tuple[str, str]]:
        """Yield a title and a sentence for each line of the values that the questions need."""
        step, output_layer = self._step, self._output_layer
        first_layer = self._hidden_layer or output_layer
        inputs = ", ".join(
            f"{_get_input_name(first_layer, index)} = {_format_value(first_layer.inputs[index])}"
            for index in self._select_inputs(first_layer)
        )
        rate = _format_value(float(step.rate))
        yield (
            f"Row {step.row + 1:,}",
            f"{inputs}; {self._describe_target()}; rate {rate}. Keep {self._decimal_places} decimals.",
        )
        for index in self._hidden_indices:
            yield _get_unit_name(first_layer, index), self._describe_weights(first_layer, index)
        sentences = [
            self._describe_weights(output_layer, self._output_index),
            *self._describe_other_outputs(),
        ]
        yield _get_unit_name(output_layer, self._output_index), " ".join(sentences)

    # Given values

    def _select_inputs(self, layer: LayerTrace) -> Sequence[int]:
        """Return the indices of the inputs of `layer` that are shown one by one."""
        if layer is self._output_layer and self._hidden_layer:
            return self._hidden_indices
        ranked_indices = sorted(range(len(layer.inputs)), key=lambda index: layer.inputs[index] == 0)
        return sorted(ranked_indices[:MAX_GIVEN_INPUTS])

    def _sum_other_products(self, layer: LayerTrace, unit_index: int) -> float | None:
        """Return Σ weight × input over the inputs of `layer` that are not shown, or None if all are."""
        other_indices = sorted(set(range(len(layer.inputs))).difference(self._select_inputs(layer)))
        weights = layer.weights_before[unit_index]
        return sum(weights[index] * layer.inputs[index] for index in other_indices) if other_indices else None

    def _describe_target(self) -> str:
        target = _format_value(self._trace.targets[self._output_index])
        if not self._step.problem.has_classes:
            return f"target {target}"
        name = truncate_name(format_class_label(self._step.problem, self._step.target), MAX_NAME_WIDTH, ())
        return f"target {target}" if name == target else f"class {name}, so the target is {target}"

    def _describe_weights(self, layer: LayerTrace, unit_index: int) -> str:
        """Return the shown weights and the bias of unit `unit_index` of `layer`, and its other products."""
        weights = layer.weights_before[unit_index]
        parts = [
            f"w({_get_input_name(layer, index)}) = {_format_value(weights[index])}"
            for index in self._select_inputs(layer)
        ]
        sentence = f"{', '.join(parts)}, bias = {_format_value(weights[-1])}"
        if (other_sum := self._sum_other_products(layer, unit_index)) is not None:
            sentence += f"; its other products add up to {_format_value(other_sum)}"
        return f"{sentence}."

    def _describe_other_outputs(self) -> Iterator[str]:
        """Yield the terms that the output units which are not asked about contribute to the answers."""
        layer = self._output_layer
        others = [index for index in range(len(layer.unit_names)) if index != self._output_index]
        if not others:
            return
        if layer.function == "softmax":
            largest = max(layer.weighted_sums[index] for index in others)
            log_sum = largest + log(sum(exp(layer.weighted_sums[index] - largest) for index in others))
            yield f"The other outputs have Σ exp(z) = exp({_format_value(log_sum)})."
            if self._trace.architecture.loss == "squared":
                total = sum(layer.activations[index] * layer.errors[index] for index in others)
                yield f"Their Σ output × error is {_format_value(total)}."
        for hidden_index in self._hidden_indices:
            total = sum(layer.deltas[index] * layer.weights_before[index][hidden_index] for index in others)
            yield f"Other outputs send {layer.input_names[hidden_index]} Σ δ × w = {_format_value(total)}."

    # Questions

    def _ask_weighted_sum(self, layer: LayerTrace, unit_index: int) -> Question:
        *weights, bias = layer.weights_before[unit_index]
        weighted_sum, label = layer.weighted_sums[unit_index], f"z({_get_unit_name(layer, unit_index)})"
        terms = [
            f"{_format_value(weights[index])} × {_format_factor(layer.inputs[index])}"
            for index in self._select_inputs(layer)
        ]
        constants = (self._sum_other_products(layer, unit_index), bias)
        terms += [_format_factor(value) for value in constants if value is not None]
        return Question(
            name=f"z{layer.first_unit_index + unit_index}",
            label=label,
            expected=weighted_sum,
            error_patterns=list_score_patterns(self._step.problem, weights, bias, weighted_sum),
            method="weights · inputs + bias"
            + (", which is the output." if layer.function == "linear" else "."),
            is_exact=False,
            solution=f"{label} = {' + '.join(terms)} = {_format_value(weighted_sum)}",
        )

    def _ask_activation(self, layer: LayerTrace, unit_index: int) -> Question:
        weighted_sum, activation = layer.weighted_sums[unit_index], layer.activations[unit_index]
        label, formula = _get_unit_name(layer, unit_index), ACTIVATION_FORMULAS[layer.function]
        working = (
            formula if layer.function == "softmax" else formula.replace("{z}", _format_factor(weighted_sum))
        )
        return Question(
            name=f"a{layer.first_unit_index + unit_index}",
            label=label,
            expected=activation,
            error_patterns=[
                ErrorPattern(weighted_sum, f"That is the weighted sum: apply {layer.function} to it."),
                ErrorPattern(1 - activation, "That is 1 - the activation: check the sign of z."),
            ],
            method=f"{formula.format(z='z')}.",
            is_exact=False,
            solution=f"{label} = {working.format(z='z')} = {_format_value(activation)}",
        )

    def _ask_output_delta(self) -> Question:
        layer, index = self._output_layer, self._output_index
        delta, error, output = layer.deltas[index], layer.errors[index], layer.activations[index]
        label, formula = f"δ({_get_unit_name(layer, index)})", format_output_delta(self._trace.architecture)
        difference = f"{_format_value(self._trace.targets[index])} - {_format_factor(output)}"
        patterns = [ErrorPattern(-delta, "Reversed sign: the error is target - output.")]
        if formula == "error":
            method, working = "target - output", difference
            patterns.append(
                ErrorPattern(error * layer.derivatives[index], "Under log-loss the derivative cancels.")
            )
        else:
            method = formula.replace("error", "(target - output)", 1)
            working = f"({difference}) × {_format_factor(layer.derivatives[index])}"
            if layer.function == "softmax":
                working = method = formula
            patterns.append(ErrorPattern(error, "That is the error: multiply it by the derivative."))
        return Question(
            name=f"d{layer.first_unit_index + index}",
            label=label,
            expected=delta,
            error_patterns=patterns,
            method=f"{method}.",
            is_exact=False,
            tolerance_scale=DELTA_TOLERANCE_SCALE,
            solution=f"{label} = {working} = {_format_value(delta)}",
        )

    def _ask_hidden_delta(self, layer: LayerTrace, unit_index: int) -> Question:
        name, outputs = layer.unit_names[unit_index], self._output_layer
        delta, error, derivative = (
            layer.deltas[unit_index],
            layer.errors[unit_index],
            layer.derivatives[unit_index],
        )
        new_error = sum(
            output_delta * weights[unit_index]
            for output_delta, weights in zip(outputs.deltas, outputs.weights_after, strict=True)
        )
        source, working = "Σ (δ × w)", _format_value(error)
        if len(outputs.deltas) == 1:
            source = f"δ(out) × w({name})"
            weight = outputs.weights_before[0][unit_index]
            working = f"{_format_value(outputs.deltas[0])} × {_format_factor(weight)}"
        return Question(
            name=f"d{layer.first_unit_index + unit_index}",
            label=f"δ({name})",
            expected=delta,
            error_patterns=[
                ErrorPattern(-delta, "The sign is reversed."),
                ErrorPattern(error, "Multiply by the derivative of the activation too."),
                ErrorPattern(new_error * derivative, "Use the weight from before the step."),
            ],
            method=f"{source} × {DERIVATIVE_FORMULAS[layer.function].format(a=name)}.",
            is_exact=False,
            tolerance_scale=DELTA_TOLERANCE_SCALE,
            solution=f"δ({name}) = {working} × {_format_factor(derivative)} = {_format_value(delta)}",
        )

    def _ask_weight(self, layer: LayerTrace, unit_index: int) -> Question:
        """Return the question on one weight of unit `unit_index` of `layer`, if possible one that changes."""
        step, settings = self._step, self._step.problem.learner.settings
        input_index = min(self._select_inputs(layer), key=lambda index: layer.inputs[index] == 0)
        input_value, rate = layer.inputs[input_index], float(step.rate)
        delta = layer.deltas[unit_index] if step.updated else 0.0
        name = f"w({_get_input_name(layer, input_index)}→{_get_unit_name(layer, unit_index)})"
        product = f"{_format_value(rate)} × {_format_factor(delta)} × {_format_factor(input_value)}"
        old, expected = (
            layer.weights_before[unit_index][input_index],
            layer.weights_after[unit_index][input_index],
        )
        label, method, working = (
            f"new {name}",
            "weight + rate × δ × input",
            f"{_format_value(old)} + {product}",
        )
        hint = ""
        if settings.batch:
            label, method, working = f"change to {name}", "rate × δ × input", product
            old, expected = 0.0, rate * delta * input_value
        elif step.updated and (momentum_term := layer.carried_changes[unit_index][input_index]):
            previous_change = momentum_term / float(settings.momentum)
            momentum_text = f" + {format_exact(settings.momentum)} × {_format_factor(previous_change)}"
            method, working = f"{method} + momentum × the previous change", working + momentum_text
            hint = f"w + rate × δ × input{momentum_text}."
        if settings.close_enough:
            method = f"If an error is beyond ±{format_exact(settings.close_enough)}, {method}"
        patterns = list_weight_patterns(
            step.problem, old=old, rate=rate, error=delta, input_value=input_value
        )
        if layer.carried_changes[unit_index][input_index] and not settings.batch:
            patterns.insert(0, ErrorPattern(old + rate * delta * input_value, "You forgot the momentum."))
        return Question(
            name=f"w{layer.first_parameter_index + unit_index * (len(layer.inputs) + 1) + input_index}",
            label=label,
            expected=expected,
            error_patterns=patterns,
            method=f"{method}.",
            hint=hint,
            is_exact=False,
            tolerance_scale=2 * 10.0 ** (MIN_DECIMAL_PLACES - self._decimal_places),
            solution=f"{label} = {working} = {_format_value(expected)}",
        )


def _get_unit_name(layer: LayerTrace, index: int) -> str:
    return truncate_name(layer.unit_names[index], MAX_NAME_WIDTH, layer.unit_names)


def _get_input_name(layer: LayerTrace, index: int) -> str:
    return truncate_name(layer.input_names[index], MAX_NAME_WIDTH, layer.input_names)


def _format_value(value: float) -> str:
    """Return `value` to six significant digits, which is more than any answer needs."""
    return f"{value + 0.0:.6g}"


def _format_factor(value: float) -> str:
    """Return `_format_value(value)`, in parentheses if it is negative."""
    return f"({_format_value(value)})" if value < 0 else _format_value(value)
