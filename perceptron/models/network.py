"""A network's architecture, weights and loss, evaluated on one row or on many rows at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from perceptron.backpropagation import (
    ACTIVATION_NAMES,
    MAX_RELU_OUTPUT,
    STEP_THRESHOLD,
    Layers,
    compute_activation,
    propagate_forward,
)
from perceptron.data.matrix import Array, Matrix
from perceptron.models.model import (
    RELATIVE_ERROR_BOUND,
    Model,
    compute_float_scores,
    compute_sequential_scores,
)

MAX_MAPPED_ROWS = 2**14  # the hidden activations of a longer table are computed in blocks
MAX_SQUARED_ERROR_OPERAND = 1e140  # an error is clipped to this, so that a sum of squares stays finite


@dataclass(frozen=True)
class Architecture:
    """The layers of a network. The names are the values of the settings `activation`, `output` and `loss`."""

    layer_sizes: tuple[int, ...] = (1,)  # the hidden layers, and then the output layer
    activation: str = "tanh"
    output: str = "sigmoid"
    loss: str = "log"

    @property
    def hidden_sizes(self) -> tuple[int, ...]:
        return self.layer_sizes[:-1]

    @property
    def output_count(self) -> int:
        return self.layer_sizes[-1]

    @property
    def layer_activations(self) -> tuple[str, ...]:
        """The name of each layer's activation function."""
        return (*(self.activation for _ in self.hidden_sizes), self.output)

    @cached_property
    def layer_starts(self) -> tuple[int, ...]:
        """The index of each layer's first unit, followed by the number of units."""
        return (0, *accumulate(self.layer_sizes))

    @cached_property
    def layer_slices(self) -> tuple[slice, ...]:
        """The units of each layer, as a slice of a sequence with one item for each unit."""
        return tuple(slice(start, stop) for start, stop in pairwise(self.layer_starts))

    def create_layers(self) -> Layers:
        """Return this shape with zeroed buffers, for the functions in `perceptron.backpropagation`."""
        unit_count = self.layer_starts[-1]
        return Layers(
            starts=list(self.layer_starts),
            functions=list(map(ACTIVATION_NAMES.index, self.layer_activations)),
            uses_log_loss=self.loss == "log",
            weighted_sums=[0.0] * unit_count,
            activations=[0.0] * unit_count,
            errors=[0.0] * unit_count,
            deltas=[0.0] * unit_count,
        )


class LayerOutputs(NamedTuple):
    """One layer's values for many points: each array has a row for each point and a column for each unit."""

    weighted_sums: Array
    activations: Array


@dataclass(frozen=True)
class NetworkModel(Model):
    """A model whose units form the layers of `architecture`."""

    architecture: Architecture = Architecture()

    @property
    def hidden_count(self) -> int:
        return self.architecture.layer_starts[-2]

    @property
    def first_layer_size(self) -> int:
        return self.architecture.layer_sizes[0]

    @cached_property
    def layer_weights(self) -> tuple[Array, ...]:
        """For each layer, an array with a row for each unit: its weights, and then its bias."""
        return tuple(np.array(self.scaled_weights[units], float) for units in self.architecture.layer_slices)

    def propagate_row(self, inputs: Sequence[float]) -> Layers:
        """Return the buffers of a forward pass over the one row `inputs`, rounded exactly as in training."""
        layers = self.architecture.create_layers()
        propagate_forward(self.scaled_weights, inputs, layers)  # type: ignore[arg-type]  # it only reads
        return layers

    def compute_layer_outputs(self, inputs: Matrix) -> list[LayerOutputs]:
        """Return every layer's weighted sums and activations for all of `inputs`, the output layer last."""
        outputs = []
        for weights, function_name in zip(
            self.layer_weights, self.architecture.layer_activations, strict=True
        ):
            weighted_sums = compute_float_scores(weights, inputs).T
            outputs.append(LayerOutputs(weighted_sums, apply_activation(function_name, weighted_sums)))
            inputs = Matrix(outputs[-1].activations, None)
        return outputs

    def compute_outputs(self, inputs: Matrix) -> Array:
        """Return the output units' activations, with a row for each of `inputs`."""
        return apply_activation(self.architecture.output, self.compute_float_scores(inputs).T)

    def compute_float_scores(self, inputs: Matrix) -> Array:
        blocks = map(self.map_features, iter_row_blocks(inputs))
        return np.hstack([compute_float_scores(self.normalized_weights, features) for features in blocks])

    def map_features(self, inputs: Matrix) -> Matrix:
        for weights in self.layer_weights[:-1]:
            weighted_sums = compute_float_scores(weights, inputs).T
            inputs = Matrix(apply_activation(self.architecture.activation, weighted_sums), None)
        return inputs

    def map_features_for_threshold(self, inputs: Matrix, score_threshold: float) -> Matrix:
        features = self.map_features(inputs)
        if not self.hidden_count:
            return features
        scores = compute_float_scores(self.scaled_output_weights, features)
        if len(scores) == 1:
            distances = abs(scores[0] - score_threshold)
        else:
            runner_up_scores, top_scores = np.partition(scores, -2, axis=0)[-2:]
            distances = top_scores - runner_up_scores
        uncertain_rows = np.flatnonzero(distances <= self._compute_score_error_bound(inputs))
        if len(uncertain_rows):
            features.array[uncertain_rows] = self._map_sequentially(inputs.select_rows(uncertain_rows))
        return features

    def map_row(self, inputs: Matrix, row_index: int) -> Matrix:
        if not self.hidden_count:
            return super().map_row(inputs, row_index)
        activations = self.propagate_row(inputs[row_index][:-1]).activations
        return Matrix(np.array([activations[self.architecture.layer_slices[-2]]]), None)

    def _compute_score_error_bound(self, inputs: Matrix) -> float:
        """Return an upper bound on the rounding error of any output unit's score for a row of `inputs`.

        No differentiable activation has a slope above 1, so each layer passes on at most the error of its
        weighted sums, which is proportional to their magnitudes.
        """
        magnitudes = inputs.augmented_max_abs
        with np.errstate(over="ignore", invalid="ignore"):
            for weights in self.layer_weights:
                magnitudes = np.append(abs(weights) @ magnitudes + 1, 1)
        return float(magnitudes.max()) * RELATIVE_ERROR_BOUND

    def _map_sequentially(self, inputs: Matrix) -> Array:
        """Return the last hidden layer's activations for `inputs`, rounded exactly as in training."""
        function = ACTIVATION_NAMES.index(self.architecture.activation)
        activate_each = np.frompyfunc(compute_activation, 2, 1)
        all_rows = np.arange(len(inputs))
        for weights in self.layer_weights[:-1]:
            weighted_sums = np.array([compute_sequential_scores(unit, inputs, all_rows) for unit in weights])
            inputs = Matrix(activate_each(function, weighted_sums.T).astype(float), None)
        return inputs.array


def iter_row_blocks(inputs: Matrix) -> Iterator[Matrix]:
    """Yield `inputs` in blocks of at most MAX_MAPPED_ROWS rows; one empty block if it has no rows."""
    for start in range(0, max(1, len(inputs)), MAX_MAPPED_ROWS):
        yield inputs.select_rows(slice(start, start + MAX_MAPPED_ROWS))


def apply_activation(function_name: str, weighted_sums: Array) -> Array:
    """Return the activations for `weighted_sums`, whose last axis runs over the units of one layer."""
    match function_name:
        case "tanh":
            activations = np.tanh(weighted_sums)
        case "sigmoid":
            activations = np.exp(-np.logaddexp(0, -weighted_sums))
        case "relu":
            activations = np.clip(weighted_sums, 0, MAX_RELU_OUTPUT)
        case "step":
            activations = weighted_sums > STEP_THRESHOLD
        case "softmax":
            activations = np.exp(_compute_log_softmax(weighted_sums))
        case _:
            activations = weighted_sums
    return np.asarray(activations, float)


def _compute_log_softmax(weighted_sums: Array) -> Array:
    """Return the logarithm of the softmax of `weighted_sums` along their last axis."""
    shifted_sums = weighted_sums - weighted_sums.max(axis=-1, keepdims=True)
    return np.asarray(shifted_sums - np.log(np.exp(shifted_sums).sum(axis=-1, keepdims=True)))


def compute_row_losses(architecture: Architecture, weighted_sums: Array, targets: Array) -> Array:
    """Return the loss of each row. `weighted_sums` and `targets` have a column for each output unit."""
    if architecture.loss == "squared":
        errors = abs(targets - apply_activation(architecture.output, weighted_sums))
        losses = np.minimum(errors, MAX_SQUARED_ERROR_OPERAND) ** 2 / 2
    elif architecture.output == "softmax":
        losses = -targets * _compute_log_softmax(weighted_sums)
    else:
        losses = targets * np.logaddexp(0, -weighted_sums) + (1 - targets) * np.logaddexp(0, weighted_sums)
    return np.asarray(losses.sum(axis=-1))


def encode_class_targets(labels: Array, output_count: int) -> Array:
    """Return the 0/1 targets for the class indices `labels`: one column, or a one-hot row for each label."""
    return labels[:, None].astype(float) if output_count == 1 else np.eye(output_count)[labels]


@dataclass(frozen=True)
class NetworkLoss:
    """The loss of a whole table, as a `Loss.function`. It compares equal for networks with the same loss."""

    output: str
    name: str

    def __call__(self, scores: Array, targets: Array) -> float:
        """Return the mean log-loss or the summed squared error of `scores`, which have a row for each unit.

        `targets` holds class indices, or has a row of numbers for each row of the table.
        """
        weighted_sums = np.atleast_2d(scores).T
        if targets.ndim == 1:
            targets = encode_class_targets(targets, weighted_sums.shape[1])
        losses = compute_row_losses(Architecture(output=self.output, loss=self.name), weighted_sums, targets)
        return float(losses.mean() if self.name == "log" else losses.sum())
