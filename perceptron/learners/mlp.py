"""A multilayer perceptron, trained by the functions in `perceptron.backpropagation`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import inf
from typing import Any, NamedTuple

import numpy as np

from perceptron import rule
from perceptron.backpropagation import (
    ACTIVATION_NAMES,
    STEP_THRESHOLD,
    Layers,
    activate_layer,
    compute_activation,
    propagate_backward,
    propagate_forward,
    update_units,
)
from perceptron.data.matrix import Array
from perceptron.learners.base import (
    DIVERGENCE_THRESHOLD,
    Learner,
    StepFunction,
    StepParameters,
    StepResult,
    Units,
)
from perceptron.learners.descriptions import RuleDescription, UnitUpdate
from perceptron.learners.logistic import Logistic
from perceptron.learners.mlp_architecture import describe_missing_gradient, resolve_architecture
from perceptron.learners.mlp_descriptions import describe_loss, describe_network_rule
from perceptron.learners.mlp_initialization import iter_initial_units
from perceptron.models.metrics import Examples
from perceptron.models.model import Model
from perceptron.models.network import NetworkModel, encode_class_targets
from perceptron.models.prediction import DecisionRule, Prediction
from perceptron.number_format import Number
from perceptron.settings.schema import Settings

CONVERGENCE_TOLERANCE = 0.2  # for class labels
MAX_INITIAL_DRAWS = 20
DIVERGED_ERROR = 10 * DIVERGENCE_THRESHOLD
# With two classes, the weighted sum above which an output other than sigmoid predicts class 1.
SCORE_THRESHOLDS = {"linear": 0.5, "relu": 0.5, "step": STEP_THRESHOLD}


class NetworkParameters(NamedTuple):
    """`StepParameters.extra` for a network."""

    layers: Layers
    targets: Any  # the output units' targets, indexed by row if `has_numeric_targets` and otherwise by class
    has_numeric_targets: bool
    trains_biases: bool


def train_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Run the row `inputs` forward and backward through `units`, and add the update to `deltas`.

    The error that it returns is the output unit's; of several, the one with the largest magnitude.
    """
    layers, targets, has_numeric_targets, trains_biases = parameters.extra
    features = inputs[:-1]  # without the bias input
    propagate_forward(units, features, layers)
    propagate_backward(units, targets[row_index if has_numeric_targets else target], layers)
    misclassified = not has_numeric_targets and predict_class(layers, target, parameters) != target
    if has_diverged(layers):
        return DIVERGED_ERROR, True, misclassified  # an update could overflow, so none is made
    error = find_largest_error(layers)
    updated = abs(error) > parameters.tolerance
    if updated:
        update_units(deltas, features, layers, parameters.rate, trains_biases)
    return error, updated, misclassified


def predict_class(layers: Layers, target: int, parameters: StepParameters) -> int:
    """Return the class that the output units in `layers` predict. `target` selects the label of a tie."""
    start, stop, scores = layers.starts[-2], layers.starts[-1], layers.weighted_sums
    if stop - start == 1:
        return rule.predict_label(scores[start] - parameters.score_threshold, parameters.tie_labels[target])
    top_class = 0
    for class_index in range(1, stop - start):
        if scores[start + class_index] > scores[start + top_class]:
            top_class = class_index
    return top_class


def find_largest_error(layers: Layers) -> float:
    """Return the target - output in `layers` that has the largest magnitude."""
    error = 0.0
    for k in range(layers.starts[-2], layers.starts[-1]):
        if abs(layers.errors[k]) > abs(error):
            error = layers.errors[k]
    return error


def has_diverged(layers: Layers) -> bool:
    """Return whether the activations and δ values in `layers` have grown too large to train on."""
    magnitude = 0.0
    for k in range(layers.starts[-1]):
        magnitude += abs(layers.activations[k]) + abs(layers.deltas[k])
    return not magnitude <= DIVERGENCE_THRESHOLD  # also true for NaN


class Network(Learner):
    description = "A network: hidden units each draw a line, and the output combines them."
    supported_settings = Logistic.supported_settings | {"hidden", "activation", "output", "loss", "momentum"}
    has_float_errors = True
    accepts_many_classes = True
    accepts_numeric_targets = True

    def __init__(self, settings: Settings, examples: Examples, input_names: tuple[str, ...]) -> None:
        self.architecture = architecture = resolve_architecture(settings, examples)
        has_classes = examples.target_values is None
        is_binary = has_classes and architecture.output_count == 1
        self.loss = describe_loss(architecture)
        self.is_multiclass = has_classes and not is_binary
        self.predicts_probabilities = is_binary and architecture.output == "sigmoid"
        self.may_diverge = not {"relu", "linear"}.isdisjoint(architecture.layer_activations)
        self.untrainable_reason = describe_missing_gradient(architecture)
        super().__init__(settings, examples, input_names)
        if not has_classes:
            self.decision_rule = DecisionRule(has_classes=False)
        elif is_binary and not self.predicts_probabilities:
            self.decision_rule = DecisionRule(settings.tie, cutoff=SCORE_THRESHOLDS[architecture.output])

    @classmethod
    def get_supported_settings(cls, settings: Settings) -> frozenset[str]:
        ignored_names = set() if settings.hidden else {"activation"}
        if settings.output_activation == "step":
            ignored_names.add("tie")  # a step unit gives 0 at 0
        return cls.supported_settings - ignored_names

    def get_step_function(self) -> StepFunction:
        return train_step

    def build_extra_parameters(self) -> NetworkParameters:
        return NetworkParameters(
            layers=self.architecture.create_layers(),
            targets=self._target_table,
            has_numeric_targets=self.examples.target_values is not None,
            trains_biases=self.has_bias and not self.settings.fixed_bias,
        )

    def build_step_parameters(self, model: Model, rate: Number) -> StepParameters:
        parameters = super().build_step_parameters(model, rate)
        if self.settings.momentum and self.settings.close_enough is None:
            return parameters._replace(tolerance=-inf)  # momentum moves the weights even at an error of 0
        return parameters

    def get_row_targets(self, row_index: int) -> list[float]:
        """Return the target of each output unit for training row `row_index`."""
        has_classes = self.examples.target_values is None
        return list(
            self._target_table[self.examples.labels[row_index] if has_classes else row_index].tolist()
        )

    @cached_property
    def _target_table(self) -> Array:
        """The output units' targets: a row for each training row if they are numeric, or for each class."""
        if self.examples.target_values is not None:
            return np.array(self.examples.target_values, float, order="C")
        class_indices = np.arange(len(self.examples.class_names))
        return encode_class_targets(class_indices, self.architecture.output_count)

    def propagate_row(self, model: Model, row_index: int) -> Layers:
        """Return the buffers of a forward and a backward pass of training row `row_index` through `model`."""
        assert isinstance(model, NetworkModel)
        layers = model.propagate_row(self.examples.inputs[row_index][:-1])
        propagate_backward(model.scaled_weights, self.get_row_targets(row_index), layers)  # type: ignore[arg-type]
        return layers

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        return describe_network_rule(
            self.architecture, self.settings, self.examples, self.convergence_tolerance, bipolar=bipolar
        )

    def iter_unit_updates(
        self, model: Model, prediction: Prediction, target: int, error: Number
    ) -> Iterator[UnitUpdate]:
        """Backpropagate from `prediction` and `error`, which a grader may have replaced by a student's."""
        assert isinstance(model, NetworkModel)
        slices = self.architecture.layer_slices
        layers = model.propagate_row(list(map(float, prediction.inputs)))
        if self.architecture.hidden_sizes:
            layers.activations[slices[-2]] = map(float, prediction.mapped_inputs)
        layers.weighted_sums[slices[-1]] = map(float, prediction.scores)
        activate_layer(layers, len(slices) - 1)
        targets = self.get_row_targets(prediction.row)
        if len(targets) == 1 and error != rule.compute_error(targets[0], layers.activations[-1]):
            targets = [layers.activations[-1] + float(error)]
        propagate_backward(model.scaled_weights, targets, layers)  # type: ignore[arg-type]
        if has_diverged(layers):
            return
        for layer_index in reversed(range(len(slices))):
            inputs = tuple(layers.activations[slices[layer_index - 1]]) if layer_index else prediction.inputs
            for unit_index in range(slices[layer_index].start, slices[layer_index].stop):
                yield UnitUpdate(unit_index, layers.deltas[unit_index], inputs)

    def compute_error_for_score(self, score: Number, row_index: int, rate: Number) -> float:
        output = compute_activation(ACTIVATION_NAMES.index(self.architecture.output), float(score))
        return rule.compute_error(self.get_row_targets(row_index)[0], output)

    @cached_property
    def layer_unit_names(self) -> tuple[tuple[str, ...], ...]:
        """The unit names of each layer: h1, h2, ... across the hidden layers, and then the outputs' names."""
        hidden_names = tuple(f"h{index + 1}" for index in range(self.architecture.layer_starts[-2]))
        output_names: tuple[str, ...] = ("out",)
        if self.architecture.output_count > 1:
            output_names = self.examples.target_names or self.examples.class_names
        return (*(hidden_names[units] for units in self.architecture.layer_slices[:-1]), output_names)

    def list_unit_inputs(self) -> list[tuple[str, tuple[str, ...]]]:
        if self.architecture.layer_sizes == (1,):
            return super().list_unit_inputs()
        layers = zip(self.layer_unit_names, (self.input_names, *self.layer_unit_names), strict=False)
        return [(unit_name, input_names) for unit_names, input_names in layers for unit_name in unit_names]

    @property
    def output_count(self) -> int:
        return self.architecture.output_count

    def build_model(self, values: Sequence[Number], rate: Number = 1) -> NetworkModel:
        units = tuple(tuple(map(float, unit)) for unit in self.split_by_unit(values))
        return NetworkModel(units, architecture=self.architecture)

    @property
    def convergence_tolerance(self) -> float:
        minimum = CONVERGENCE_TOLERANCE if self.examples.target_values is None else 0
        return max(minimum, super().convergence_tolerance)

    def create_default_units(self, seed: int, default_bias: Fraction) -> list[list[Number]]:
        """Return random units from `seed`, redrawing the output layer while they leave nothing to learn.

        With explicit weights or no hidden layer they are zeros, but a ReLU output has no gradient at zero.
        """
        architecture = self.architecture
        if self.settings.weights or not (architecture.hidden_sizes or architecture.output == "relu"):
            return super().create_default_units(seed, Fraction(0))
        draws = iter_initial_units(self.examples.inputs, architecture.layer_sizes, seed)
        first_units = next(draws)
        if not self._classifies_every_row(first_units):
            return first_units
        later_draws = islice(draws, MAX_INITIAL_DRAWS)
        return next((units for units in later_draws if not self._classifies_every_row(units)), first_units)

    def _classifies_every_row(self, units: list[list[Number]]) -> bool:
        """Return whether there are rows with class labels, and `units` classify them all correctly."""
        inputs, labels = self.examples.inputs, self.examples.targets
        if self.examples.target_values is not None or not len(labels):
            return False
        model = self.build_model([value for unit in units for value in unit])
        # The `threshold` and `tie` settings must not change the start.
        decision_rule = DecisionRule(cutoff=self.decision_rule.cutoff)
        return all(
            (decision_rule.predict_labels(model, inputs.select_rows(rows)) == labels[rows]).all()
            for rows in (slice(0, 64), slice(64, None))  # the first few rows nearly always settle it
            if len(labels[rows])
        )
