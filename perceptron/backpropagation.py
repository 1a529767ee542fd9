"""Backpropagation for one row. This is the code that runs, stepped on screen or compiled for a long run.

Units are numbered layer by layer, with the output layer last. `units[k]` holds the weights of unit k, and
then its bias. A unit's δ is -∂loss/∂(its weighted sum), so every update adds rate × δ × input.
"""

from collections.abc import Sequence
from math import exp, tanh
from typing import NamedTuple

from perceptron import rule

ACTIVATION_NAMES = ("tanh", "sigmoid", "relu", "step", "linear", "softmax")
TANH, SIGMOID, RELU, STEP, LINEAR, SOFTMAX = range(len(ACTIVATION_NAMES))
# In float64, 0.1 + 0.2 - 0.3 is 5.6e-17. A step unit treats so small a sum as the 0 that it is on paper.
STEP_THRESHOLD = 1e-12
MAX_RELU_OUTPUT = 1e100  # keeps the numbers of a diverged network finite

Units = Sequence[list[float]]


class Layers(NamedTuple):
    """The shape of a network, and buffers that the two passes fill with one value for each unit."""

    starts: Sequence[int]  # the index of each layer's first unit, followed by the number of units
    functions: Sequence[int]  # each layer's activation function, such as TANH
    uses_log_loss: bool  # if False, the loss is ½ Σ (target - output)²
    weighted_sums: list[float]
    activations: list[float]
    errors: list[float]  # target - output for an output unit; Σ weight × δ of the next layer for a hidden one
    deltas: list[float]


def sigmoid(score: float) -> float:
    """Return 1 / (1 + e^-score), computed so that no `score` overflows."""
    exponential = exp(-abs(score))
    return (1.0 if score >= 0 else exponential) / (1 + exponential)


def compute_activation(function: int, weighted_sum: float) -> float:
    """Return the activation `function` of `weighted_sum`. For SOFTMAX, see `apply_softmax`."""
    if function == TANH:
        return tanh(weighted_sum)
    if function == SIGMOID:
        return sigmoid(weighted_sum)
    if function == RELU:
        return min(max(0.0, weighted_sum), MAX_RELU_OUTPUT)
    if function == STEP:
        return 1.0 if weighted_sum > STEP_THRESHOLD else 0.0
    return weighted_sum


def compute_derivative(function: int, activation: float) -> float:
    """Return the derivative of `function` at the weighted sum where its value is `activation`."""
    if function == TANH:
        return 1 - activation * activation
    if function in (SIGMOID, SOFTMAX):
        return activation * (1 - activation)
    if function == RELU:
        return 1.0 if activation > 0 else 0.0
    return 0.0 if function == STEP else 1.0


def apply_softmax(layers: Layers, start: int, stop: int) -> None:
    """Set the activations of units `start` to `stop` to e^(weighted sum), scaled so that they add up to 1."""
    largest_sum = layers.weighted_sums[start]  # subtracting it changes no ratio, and prevents overflow
    for k in range(start, stop):
        largest_sum = max(largest_sum, layers.weighted_sums[k])
    total = 0.0
    for k in range(start, stop):
        layers.activations[k] = exp(layers.weighted_sums[k] - largest_sum)
        total += layers.activations[k]
    for k in range(start, stop):
        layers.activations[k] /= total


def activate_layer(layers: Layers, layer: int) -> None:
    """Set the activations of the units in `layer` from their weighted sums."""
    start, stop, function = layers.starts[layer], layers.starts[layer + 1], layers.functions[layer]
    if function == SOFTMAX:
        apply_softmax(layers, start, stop)
    else:
        for k in range(start, stop):
            layers.activations[k] = compute_activation(function, layers.weighted_sums[k])


def propagate_forward(units: Units, inputs: Sequence[float], layers: Layers) -> None:
    """Store in `layers` the weighted sum and the activation of each of `units`, for the row `inputs`."""
    for layer in range(len(layers.functions)):
        start, stop = layers.starts[layer], layers.starts[layer + 1]
        for k in range(start, stop):
            bias = units[k][len(inputs)]
            layers.weighted_sums[k] = rule.compute_score(units[k], inputs) + bias
        activate_layer(layers, layer)
        inputs = layers.activations[start:stop]  # of the next layer


def compute_output_deltas(targets: Sequence[float], layers: Layers) -> None:
    """Store in `layers` the error and the δ of each output unit, against `targets`."""
    start, stop, function = layers.starts[-2], layers.starts[-1], layers.functions[-1]
    mean_error = 0.0  # weighted by the outputs; softmax needs it, since each output depends on every sum
    for k in range(start, stop):
        layers.errors[k] = rule.compute_error(float(targets[k - start]), layers.activations[k])
        mean_error += layers.activations[k] * layers.errors[k]
    for k in range(start, stop):
        error, output = layers.errors[k], layers.activations[k]
        if layers.uses_log_loss:
            layers.deltas[k] = error  # the derivative of sigmoid or softmax cancels
        elif function == SOFTMAX:
            layers.deltas[k] = output * (error - mean_error)
        else:
            layers.deltas[k] = error * compute_derivative(function, output)


def propagate_backward(units: Units, targets: Sequence[float], layers: Layers) -> None:
    """Store in `layers` the error and the δ of each of `units`, after a forward pass."""
    compute_output_deltas(targets, layers)
    for layer in range(len(layers.functions) - 2, -1, -1):
        start, stop, next_stop = layers.starts[layer], layers.starts[layer + 1], layers.starts[layer + 2]
        for j in range(start, stop):
            error = 0.0
            for k in range(stop, next_stop):
                error += layers.deltas[k] * units[k][j - start]
            layers.errors[j] = error
            layers.deltas[j] = error * compute_derivative(layers.functions[layer], layers.activations[j])


def update_units(
    units: Units, inputs: Sequence[float], layers: Layers, rate: float, trains_biases: bool
) -> None:
    """Add `rate` × δ × input to each weight of `units`, and `rate` × δ to each bias if `trains_biases`."""
    for layer in range(len(layers.functions)):
        start, stop = layers.starts[layer], layers.starts[layer + 1]
        for k in range(start, stop):
            rule.update_weights(units[k], inputs, rate, layers.deltas[k])
            if trains_biases:
                units[k][len(inputs)] += rate * layers.deltas[k]
        inputs = layers.activations[start:stop]  # of the next layer
