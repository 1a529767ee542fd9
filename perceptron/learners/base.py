"""The interface of a learner. The defaults describe one linear unit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, ClassVar, NamedTuple

from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.learners.descriptions import RuleDescription, UnitUpdate
from perceptron.messages import mention_option
from perceptron.models.metrics import Examples, Loss
from perceptron.models.model import Model
from perceptron.models.prediction import TIE_LABELS, DecisionRule, Prediction
from perceptron.models.table_size import TableSize
from perceptron.number_format import Number
from perceptron.settings.schema import Settings
from perceptron.text_format import format_count, format_list

COMMON_SETTINGS = frozenset({
    "learner", "like", "notation", "seed", "order", "epochs", "updates", "float", "product", "degree",
    "standardize", "split", "fresh", "image", "mistakes-only",
})  # fmt: skip
WEIGHT_BASED_SETTINGS = COMMON_SETTINGS | {
    "rate", "weights", "bias", "start", "no-bias", "fixed-bias", "batch", "tie",
}  # fmt: skip
DIVERGENCE_THRESHOLD = 1e60  # after an error this large, the next steps would overflow float64


class StepParameters(NamedTuple):
    """The settings that a step function reads, as plain numbers on the scale of the scaled weights."""

    rate: float
    tie_labels: Any  # the prediction for a score of exactly 0, indexed by the target
    extra: Any  # from `Learner.build_extra_parameters`
    margin: float = 0
    score_threshold: float = 0.0
    tolerance: float = 0.0  # an error of at most this magnitude causes no update


# The scaled weights of each unit, with its bias last.
Units = Sequence[list[float]]
# (error, updated, misclassified)
StepResult = tuple[float, bool, bool]
# A learner's rule for one row: (units, deltas, inputs, row_index, target, parameters). It computes scores
# from `units` and adds its update to `deltas`, which is `units` itself except in batch mode. Numba compiles
# it, so it must be a module-level function that uses only plain loops and indexing.
StepFunction = Callable[[Units, Units, Sequence[float], int, int, StepParameters], StepResult]


class Learner:
    """A learning algorithm, bound to its settings and training examples."""

    description: ClassVar[str]
    supported_settings: ClassVar[frozenset[str]] = WEIGHT_BASED_SETTINGS
    has_float_errors: ClassVar[bool] = False  # errors other than -1, 0 and +1 occur, which need floats
    accepts_many_classes: ClassVar[bool] = False  # if False, it learns one class against the rest
    accepts_numeric_targets: ClassVar[bool] = False
    expands_features: ClassVar[bool] = True  # the `degree` setting adds polynomial features
    needs_training_rows: ClassVar[bool] = False  # a saved model can't predict without them
    is_mistake_driven: ClassVar[bool] = False  # only mistakes cause updates, so cycles can be detected
    has_mistake_bound: ClassVar[bool] = False  # the convergence theorem's bound (R/γ)² applies
    updates_by_error_only: ClassVar[bool] = False  # the update has no rate factor and no input factor
    default_epochs: ClassVar[int] = 1000
    result_name: ClassVar[str] = ""  # the name of the result model, if that is not the latest weights
    evaluates_each_update: ClassVar[bool] = False  # each update is evaluated on every training row
    fallback_settings: ClassVar[dict[str, str]] = {}  # options to suggest when it doesn't converge
    # For a network, the following depend on the settings and the data.
    loss: Loss = Loss("loss", "the number of misclassified rows")
    predicts_probabilities: bool = False  # of class 1, as the sigmoid of the score
    is_multiclass: bool = False  # it has one output unit per class
    may_diverge: bool = False  # errors are unbounded
    untrainable_reason: str = ""  # if set, the model can be evaluated but not trained

    def __init__(self, settings: Settings, examples: Examples, input_names: tuple[str, ...]) -> None:
        self.settings = settings
        self.examples = examples
        self.input_names = input_names
        threshold = settings.threshold if self.predicts_probabilities else None
        self.decision_rule = DecisionRule(settings.tie, threshold)

    @classmethod
    def get_supported_settings(cls, settings: Settings) -> frozenset[str]:
        """Return the names in `supported_settings` that have an effect, given the values in `settings`."""
        return cls.supported_settings

    @classmethod
    def requires_floats(cls, settings: Settings) -> bool:
        """Return whether this learner can't use exact arithmetic under `settings`."""
        return cls.has_float_errors

    @classmethod
    def estimate_training_size(
        cls, input_size: TableSize, training_row_count: int, settings: Settings
    ) -> TableSize:
        """Return the size of the features that this learner makes from inputs of `input_size`.

        `input_size` includes held-out rows; `training_row_count` does not.
        """
        return input_size

    def get_step_function(self) -> StepFunction:
        """Return the function that trains on one row."""
        raise NotImplementedError

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        """Return the rule's formulas and explanations, written for labels of ±1 if `bipolar`."""
        raise NotImplementedError

    def iter_unit_updates(
        self, model: Model, prediction: Prediction, target: int, error: Number
    ) -> Iterator[UnitUpdate]:
        """Yield the update of each unit of `model` that a step changes, the output unit first.

        `prediction`, `target` and `error` are those of the step's row.
        """
        yield UnitUpdate(0, error, prediction.mapped_inputs)

    def compute_error_for_score(self, score: Number, row_index: int, rate: Number) -> Number:
        """Return the error that the step function would report at `rate` if row `row_index` had `score`."""
        cells = self.training_matrix.get_row(row_index)
        inputs: list[Any] = [*cells, int(self.has_bias or not any(cells))]
        # One weight, on the last nonzero input, is enough to produce any score.
        index = max(j for j, value in enumerate(inputs) if value)
        unit: list[Any] = [0] * len(inputs)
        unit[index] = score if inputs[index] == 1 else score / inputs[index]
        parameters: Any = self.build_step_parameters(Model(()), rate)
        if self.training_matrix.scale:
            parameters = parameters._replace(rate=rate, margin=self.settings.margin or 0)
        target = self.examples.labels[row_index]
        error, _, _ = self.get_step_function()([unit], [unit.copy()], inputs, row_index, target, parameters)
        return error

    def list_unit_inputs(self) -> list[tuple[str, tuple[str, ...]]]:
        """Return each unit's name and the names of its inputs. A lone unit has an empty name."""
        return [("", self.input_names)]

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        """The name of every weight and bias, in the order of `Model.values`."""
        names = [
            f"{input_name}→{unit_name}" if unit_name else input_name
            for unit_name, input_names in self.list_unit_inputs()
            for input_name in (*input_names, "bias")
        ]
        return tuple(names) if self.output_count > 1 else (*names[:-1], "bias")

    @cached_property
    def unit_sizes(self) -> list[int]:
        """The number of parameters of each unit, its bias included."""
        return [len(input_names) + 1 for _, input_names in self.list_unit_inputs()]

    @property
    def output_count(self) -> int:
        """The number of output units."""
        return 1

    @property
    def training_matrix(self) -> Matrix:
        """The rows that the step function receives."""
        return self.examples.inputs

    @property
    def has_bias(self) -> bool:
        return not self.settings.no_bias

    @property
    def convergence_tolerance(self) -> float:
        """The largest error magnitude that an epoch may contain and still count as converged."""
        return float(self.settings.close_enough or 0)

    def compute_update_quantum(self, rate: Number) -> Fraction | None:
        """Return the value of which every update at `rate` is an integer multiple, or None for floats."""
        scale = self.training_matrix.scale
        return None if scale is None else Fraction(rate) / scale

    def build_model(self, values: Sequence[Number], rate: Number = 1) -> Model:
        """Return the model with parameters `values`, scaled so that updates at `rate` are integers."""
        return Model.from_units(self.split_by_unit(values), self.compute_update_quantum(rate))

    def split_by_unit(self, values: Sequence[Number]) -> list[list[Number]]:
        """Split the flat parameter list `values` into one list per unit."""
        remaining = iter(values)
        return [list(islice(remaining, size)) for size in self.unit_sizes]

    def compute_rate(self, step: int, base_rate: Fraction) -> Number:
        """Return the learning rate after `step` steps: `base_rate`, over 2, 3, ... every `ease` steps."""
        decay_interval = self.settings.ease
        return float(base_rate) / (1 + step // decay_interval) if decay_interval else base_rate

    def build_step_parameters(self, model: Model, rate: Number) -> StepParameters:
        """Return the step function's parameters for training `model` at `rate`."""
        margin = self.settings.margin
        tie_labels = TIE_LABELS[self.settings.tie if margin is None else "mistake"]
        extra = self.build_extra_parameters()
        update_quantum = self.compute_update_quantum(rate)
        if update_quantum and model.weight_scale:
            scaled_rate = int(update_quantum / model.weight_scale)
            scaled_margin = margin * self.training_matrix.scaled_one // model.weight_scale if margin else 0
            return StepParameters(scaled_rate, tie_labels, extra, scaled_margin)
        return StepParameters(
            rate=float(rate),
            tie_labels=tie_labels,
            extra=extra,
            margin=float(margin or 0),
            score_threshold=float(self.decision_rule.score_threshold),
            tolerance=float(self.settings.close_enough or 0),
        )

    def build_extra_parameters(self) -> Any:
        """Return `StepParameters.extra`: a list of floats, or a NamedTuple of lists, arrays and scalars."""
        return []

    def create_initial_values(self, seed: int, default_bias: Fraction) -> list[Number]:
        """Return the initial parameters as a flat list.

        Explicit weights and biases in the settings take priority, then a random start drawn from `seed`,
        then the learner's default units with `default_bias`.
        """
        units = self.create_default_units(seed, default_bias)
        if self.settings.start == "random":
            draw_uniform = Random(seed).random  # the only method whose sequence Python keeps stable
            units = [[Fraction(int(draw_uniform() * 21) - 10, 10) for _ in unit] for unit in units]
        for unit, weights, bias in zip(units, self._explicit_weights, self._explicit_biases, strict=True):
            if weights:
                unit[:-1] = weights
            if self.settings.no_bias:
                unit[-1] = 0
            elif bias is not None:
                unit[-1] = bias
        return [value for unit in units for value in unit]

    def create_default_units(self, seed: int, default_bias: Fraction) -> list[list[Number]]:
        """Return each unit's default parameters: zero weights and `default_bias`. Subclasses use `seed`."""
        return [[0] * (size - 1) + [default_bias] for size in self.unit_sizes]

    @cached_property
    def _explicit_biases(self) -> list[Fraction | None]:
        """Each unit's bias from the `bias` setting, or None. A single value applies to every unit."""
        unit_count = len(self.unit_sizes)
        biases: list[Fraction | None] = list(self.settings.bias or [None])
        if len(biases) not in (1, unit_count):
            mismatch = f" has {len(biases)} values, but the model has {format_count(unit_count, 'unit')}"
            raise InputError(mention_option("bias") + mismatch, "bias")
        return biases * (unit_count // len(biases))

    @cached_property
    def _explicit_weights(self) -> list[list[Fraction]]:
        """Each unit's weights from the `weights` setting, or empty lists if that is not set."""
        units = self.list_unit_inputs()
        if self.settings.weights is None:
            return [[] for _ in units]
        groups = list(map(list, self.settings.weights.split_by_unit(len(units))))
        if len(units) == 1 and len(groups) > 1:
            mismatch = f" has {len(groups)} groups, but the model has 1 unit"
            raise InputError(mention_option("weights") + mismatch, "weights")
        if len(groups) != len(units):
            unit_names = format_list([unit_name or "the output" for unit_name, _ in units])
            requirement = f" needs {len(units)} groups with a ; between them, for {unit_names}"
            raise InputError(mention_option("weights") + requirement, "weights")
        for group, (unit_name, input_names) in zip(groups, units, strict=True):
            if len(group) != len(input_names):
                owner = f"unit {unit_name}" if unit_name else "the model"
                inputs = f"{format_count(len(input_names), 'input')} ({format_list(input_names)})"
                mismatch = f" has {format_count(len(group), 'value')}, but {owner} has {inputs}"
                raise InputError(mention_option("weights") + mismatch, "weights")
        return groups

    def generate_feature_code(
        self, input_variables: list[str], format_literal: Callable[[Number], str]
    ) -> list[str]:
        """Return a Python expression in `input_variables` for each mapped feature, or [] if there are none.

        `format_literal` converts a number to Python source.
        """
        return []

    def record_updates(self, learner_state: Any, model: Model, weight_history: Array, steps: Array) -> Any:
        """Return `learner_state` after a series of updates. Called only if `result_name` is set.

        `weight_history[i]` holds the scaled weights after step `steps[i]`, and `model` is the latest model.
        """
        return learner_state

    def record_initial_model(self, learner_state: Any, model: Model, step: int) -> Any:
        """Return `learner_state` (None at step 0) after `model` was initialized or set manually at `step`."""
        return learner_state

    def get_result_model(self, learner_state: Any, model: Model, step: int) -> Model:
        """Return the model to predict with after `step`, given `learner_state` and the latest `model`."""
        return model

    def get_known_error_count(self, learner_state: Any, converged: bool) -> int | None:
        """Return the result's training error count if `learner_state` or `converged` gives it, else None."""
        fits_every_row = converged and self.is_mistake_driven and not self.settings.explicit_row_indices
        return 0 if fits_every_row and not self.result_name else None
