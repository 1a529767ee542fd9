"""Every intermediate value of one row's pass through a network, for display. Nothing here trains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron.backpropagation import Layers, compute_derivative
from perceptron.learners.mlp import Network
from perceptron.models.model import Model
from perceptron.models.network import Architecture, NetworkModel, compute_row_losses
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step

Values = tuple[float, ...]
LayerWeights = tuple[Values, ...]  # for each unit, its weights and then its bias


class ParameterPosition(NamedTuple):
    """A weight, by the indices of its layer, its unit in that layer, and its input. The bias is last."""

    layer: int
    unit: int
    input: int


@dataclass(frozen=True, kw_only=True)
class LayerTrace:
    """One layer's values. Each tuple from `weighted_sums` on has one item for each unit.

    Attributes:
        function: The name of the activation function.
        first_unit_index: The index in `Model.units` of the layer's first unit.
        first_parameter_index: The index in `Model.values` of that unit's first weight.
        input_names: The name of each of `inputs`.
        inputs: The row's inputs, or the previous layer's activations. The bias input is not included.
        unit_names: Such as h1, out, or the name of a class or a target.
        weighted_sums: Each with its bias.
        activations: `function` of the weighted sums.
        derivatives: The slope of `function` there. For softmax, it is only the unit's own term.
        errors: For the output layer, target - output. For a hidden one, Σ δ × weight over the next layer.
        deltas: δ, which is -∂loss/∂(weighted sum). It is error × derivative, except in the output layer
            under log-loss (error) and for softmax under squared error (output × (error - Σ output × error)).
        weights_before: The weights that both passes used.
        weights_after: The weights after the step. In batch mode they change only at an epoch's last row.
        carried_changes: What the step adds besides rate × δ × input: momentum × the previous change, plus in
            batch mode the sum over the epoch's earlier rows. Otherwise zeros.
    """

    function: str
    first_unit_index: int
    first_parameter_index: int
    input_names: tuple[str, ...]
    inputs: Values
    unit_names: tuple[str, ...]
    weighted_sums: Values
    activations: Values
    derivatives: Values
    errors: Values
    deltas: Values
    weights_before: LayerWeights
    weights_after: LayerWeights
    carried_changes: LayerWeights


@dataclass(frozen=True, kw_only=True)
class NetworkTrace:
    """The forward and backward passes of training row `row`, with that row's own `loss`.

    For inputs that are not a training row, `row` is None, there are no `targets`, and every δ is 0.
    """

    architecture: Architecture
    row: int | None
    layers: tuple[LayerTrace, ...]  # the output layer last
    targets: Values  # one for each output unit
    loss: float

    @property
    def inputs(self) -> Values:
        return self.layers[0].inputs

    def locate_parameter(self, index: int) -> ParameterPosition:
        """Return the position of the parameter at `index` in `Model.values`."""
        layer_index = sum(layer.first_parameter_index <= index for layer in self.layers) - 1
        layer = self.layers[layer_index]
        return ParameterPosition(
            layer_index, *divmod(index - layer.first_parameter_index, len(layer.inputs) + 1)
        )

    def get_parameter_index(self, position: ParameterPosition) -> int:
        """Return the index in `Model.values` of the parameter at `position`."""
        layer = self.layers[position.layer]
        return layer.first_parameter_index + position.unit * (len(layer.inputs) + 1) + position.input

    @property
    def outputs(self) -> Values:
        return self.layers[-1].activations


def trace_step(step: Step) -> NetworkTrace:
    """Return the passes and the update of `step`, which must belong to a network."""
    return _build_trace(step.problem, step.row, step.before, step.after, step.pending_deltas)


def trace_row(problem: TrainingProblem, model: Model, row_index: int) -> NetworkTrace:
    """Return the passes of training row `row_index` of `problem` through `model`, with no update."""
    return _build_trace(problem, row_index, model, model, ())


def trace_inputs(problem: TrainingProblem, model: Model, inputs: Sequence[float]) -> NetworkTrace:
    """Return the forward pass through `model` of any `inputs`, already transformed for `problem`."""
    assert isinstance(model, NetworkModel)
    layers = _build_layers(problem, tuple(inputs), model.propagate_row(inputs), model, model, ())
    return NetworkTrace(architecture=model.architecture, row=None, layers=layers, targets=(), loss=0.0)


def _build_trace(
    problem: TrainingProblem, row_index: int, before: Model, after: Model, carried_changes: LayerWeights
) -> NetworkTrace:
    """Return the trace of row `row_index` from the weights `before` to `after`, with `carried_changes`."""
    learner = problem.learner
    assert isinstance(learner, Network)
    inputs, buffers = tuple(problem.inputs[row_index][:-1]), learner.propagate_row(before, row_index)
    layers = _build_layers(problem, inputs, buffers, before, after, carried_changes)
    architecture, targets = learner.architecture, tuple(learner.get_row_targets(row_index))
    loss = compute_row_losses(architecture, np.array(layers[-1].weighted_sums), np.array(targets))
    return NetworkTrace(
        architecture=architecture, row=row_index, layers=layers, targets=targets, loss=float(loss)
    )


def _build_layers(
    problem: TrainingProblem,
    inputs: Values,
    buffers: Layers,
    before: Model,
    after: Model,
    carried_changes: LayerWeights,
) -> tuple[LayerTrace, ...]:
    """Split by layer `buffers`, a pass of `inputs`, and the other arguments of `_build_trace`."""
    learner = problem.learner
    assert isinstance(learner, Network)
    architecture = learner.architecture
    carried_changes = carried_changes or tuple((0.0,) * size for size in learner.unit_sizes)
    layers: list[LayerTrace] = []
    for index, units in enumerate(architecture.layer_slices):
        activations = tuple(buffers.activations[units])
        layers.append(
            LayerTrace(
                function=architecture.layer_activations[index],
                first_unit_index=units.start,
                first_parameter_index=sum(learner.unit_sizes[: units.start]),
                input_names=layers[-1].unit_names if layers else problem.input_names,
                inputs=layers[-1].activations if layers else inputs,
                unit_names=learner.layer_unit_names[index],
                weighted_sums=tuple(buffers.weighted_sums[units]),
                activations=activations,
                derivatives=tuple(
                    compute_derivative(buffers.functions[index], value) for value in activations
                ),
                errors=tuple(buffers.errors[units]),
                deltas=tuple(buffers.deltas[units]),
                weights_before=before.scaled_weights[units],
                weights_after=after.scaled_weights[units],
                carried_changes=carried_changes[units],
            )
        )
    return tuple(layers)
