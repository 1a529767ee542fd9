"""A training problem: a dataset and settings, validated against each other once. Every run needs one."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import accumulate
from math import comb, prod
from typing import Any

import numpy as np

from perceptron.data.dataset import MAX_CELLS, MAX_FEATURES, Dataset
from perceptron.data.imputation import fit_imputation
from perceptron.data.matrix import Array, Matrix
from perceptron.data.preprocessing import FeatureTransform, list_product_terms
from perceptron.errors import InputError
from perceptron.learners import MULTICLASS_LEARNER_NAME, get_learner_class
from perceptron.learners.base import Learner
from perceptron.messages import join_messages, mention_option
from perceptron.models.metrics import Evaluator, Examples
from perceptron.models.model import Model
from perceptron.models.prediction import DecisionRule
from perceptron.models.table_size import TableSize
from perceptron.number_format import Number, count_decimal_places, find_max_abs, format_exact, to_fraction
from perceptron.settings.schema import SETTING_OPTIONS, Settings
from perceptron.text_format import format_count, format_list
from perceptron.training.sampling import select_test_rows

# Float scores stay below 1e308 if they start below this: the second is for learners with unbounded errors.
MAX_INITIAL_SCORE = 1e280
MAX_INITIAL_SCORE_IF_DIVERGENT = 1e70


@dataclass(frozen=True, eq=False)
class TrainingProblem:
    """The data, the preprocessing and the learner of a run. Build one with `from_dataset`."""

    source_dataset: Dataset  # as loaded
    settings: Settings  # as given; `learner.settings` has the unsupported ones reset to their defaults
    dataset: Dataset  # the training rows, with the classes that the learner distinguishes
    transform: FeatureTransform
    learner: Learner
    source_test_dataset: Dataset | None = None  # a separate test set, as loaded
    test_dataset: Dataset | None = None  # that set relabelled, or the rows that `split` holds out
    test_examples: Examples | None = None  # `test_dataset` after `transform`

    @classmethod
    def from_dataset(
        cls,
        source_dataset: Dataset,
        settings: Settings,
        test_dataset: Dataset | None = None,
        stored_transform: FeatureTransform | None = None,
    ) -> TrainingProblem:
        """Split and preprocess `source_dataset` under `settings`. Raises InputError if they don't fit.

        `test_dataset` is a separate test set. `stored_transform` is a saved run's standardization, which is
        used instead of fitting one.
        """
        test_mask = _draw_test_mask(len(source_dataset), settings)
        source_dataset = fit_imputation(source_dataset, test_mask)
        dataset, held_out_dataset = _split_dataset(relabel_for_learner(source_dataset, settings), test_mask)
        learner_settings = filter_supported_settings(settings)
        _validate_settings(dataset, learner_settings)
        transform = build_transform(
            learner_settings,
            feature_count=len(dataset.feature_names),
            has_float_cells=dataset.matrix.scale is None,
            row_count=len(dataset),
        )
        if settings.standardize:
            transform = stored_transform or transform.fit_standardization(dataset.matrix)
        examples = _build_examples(dataset, transform.apply(dataset.matrix))
        input_names = transform.get_input_names(dataset.feature_names)
        learner = get_learner_class(settings)(learner_settings, examples, input_names)
        # A kernel builds its Gram matrix here, and rejects cells that are too large.
        _ = learner.training_matrix
        problem = cls(source_dataset, settings, dataset, transform, learner)
        problem.check_float_range(settings.rate, problem.initial_values)
        if held_out_dataset is not None:
            problem = problem._attach_test_examples(held_out_dataset)
        return problem if test_dataset is None else problem.attach_test_dataset(test_dataset)

    def __getstate__(self) -> dict[str, Any]:
        """Return the fields to pickle, without the cached evaluators, which hold locks."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def attach_test_dataset(self, test_dataset: Dataset) -> TrainingProblem:
        """Return a copy that is tested on `test_dataset`, which has the schema of `source_dataset`."""
        if self.settings.split:
            options = mention_option("split") + " or from " + mention_option("test")
            raise InputError("the test rows come from " + options + ", not from both", "split")
        relabelled = relabel_for_learner(test_dataset, self.settings, training_dataset=self.source_dataset)
        return replace(self._attach_test_examples(relabelled), source_test_dataset=test_dataset)

    def _attach_test_examples(self, test_dataset: Dataset) -> TrainingProblem:
        """Return a copy with the already relabelled `test_dataset`, and its preprocessed examples."""
        inputs = self.transform.apply(test_dataset.matrix)
        # Mapping the largest values makes a kernel reject oversized cells now, and not during the run.
        largest_row = Matrix.from_array(np.array([inputs.column_max_abs], object), inputs.scale)
        self.initial_model.map_features(largest_row)
        examples = _build_examples(test_dataset, inputs)._replace(class_names=self.class_names)
        return replace(self, test_dataset=test_dataset, test_examples=examples)

    def replace_settings(self, settings: Settings) -> TrainingProblem:
        """Return the problem with `settings`, reusing the inputs if only the rate or the limits differ."""
        if settings == self.settings:
            return self
        if not replace(settings, rate=self.settings.rate).has_same_steps(self.settings):
            return TrainingProblem.from_dataset(self.source_dataset, settings, self.source_test_dataset)
        learner_settings = filter_supported_settings(settings)
        _validate_settings(self.dataset, learner_settings)
        self.check_float_range(settings.rate, ())
        learner = type(self.learner)(learner_settings, self.examples, self.input_names)
        return replace(self, settings=settings, learner=learner)

    def replace_rows(self, dataset: Dataset, settings: Settings) -> TrainingProblem:
        """Return a problem with the edited training rows `dataset` and `settings`, and the same test rows.

        An explicit row order is dropped if it names a row that `dataset` doesn't have.
        """
        is_order_valid = all(index < len(dataset) for index in settings.explicit_row_indices)
        settings = replace(settings, split=None, order=settings.order if is_order_valid else "given")
        return TrainingProblem.from_dataset(dataset, settings, self.test_dataset)

    def create_initial_values(self, seed: int) -> tuple[Number, ...]:
        """Return the initial weights and biases for `seed`."""
        return tuple(self.learner.create_initial_values(seed, self.dataset.initial_bias))

    def check_float_range(self, rate: Number, values: tuple[Number, ...]) -> None:
        """Raise InputError if training at `rate` from the parameters `values` could overflow float64.

        Exact arithmetic can't overflow, but needs a `rate` with a terminating decimal.
        """
        if self.is_exact:
            if count_decimal_places(to_fraction(rate)) is None:
                cause = mention_option("rate") + f" {format_exact(rate, ratio=True)} has no exact decimal: "
                remedy = f"write one, such as {float(rate):.3g}, or use " + mention_option("float", True)
                raise InputError(cause + remedy, "rate")
            return
        max_input = max(1.0, *self.learner.training_matrix.column_max_abs)
        max_score = (float(rate) * max_input + float(find_max_abs(*values))) * max_input
        limit = MAX_INITIAL_SCORE_IF_DIVERGENT if self.learner.may_diverge else MAX_INITIAL_SCORE
        if not max_score <= limit:  # also true for NaN
            message = "with this " + mention_option("rate") + " and inputs this large, scores would overflow"
            if not self.settings.standardize:
                message += "; lower it, or try " + mention_option("standardize", True)
            raise InputError(message, "rate")

    def check_trainable(self) -> None:
        """Raise InputError if the settings ask for training, and the model can only be evaluated."""
        if self.learner.untrainable_reason and self.settings.epochs != 0:
            remedy = "; " + mention_option("epochs", 0) + " runs its weights as they are"
            raise InputError(self.learner.untrainable_reason + remedy, "epochs")

    def is_fitted_by(self, model: Model) -> bool:
        """Return whether `model` correctly classifies every row that training visits."""
        is_misclassified = self.evaluator.evaluate_model(model).is_misclassified
        return not is_misclassified[self.settings.explicit_row_indices or slice(None)].any()

    @property
    def examples(self) -> Examples:
        """The preprocessed training rows."""
        return self.learner.examples

    @property
    def inputs(self) -> Matrix:
        return self.examples.inputs

    @property
    def input_names(self) -> tuple[str, ...]:
        """The names of the features, followed by those of any added products."""
        return self.learner.input_names

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return self.learner.parameter_names

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.examples.class_names

    @property
    def has_classes(self) -> bool:
        """Whether the rows have class labels, and not numeric targets."""
        return self.examples.target_values is None

    @property
    def decision_rule(self) -> DecisionRule:
        return self.learner.decision_rule

    @property
    def is_exact(self) -> bool:
        """Whether training uses exact arithmetic instead of floats."""
        return self.inputs.scale is not None

    @cached_property
    def fixed_bias_indices(self) -> frozenset[int]:
        """The indices in `Model.values` of the biases that are never updated."""
        if self.learner.has_bias and not self.learner.settings.fixed_bias:
            return frozenset()
        return frozenset(end - 1 for end in accumulate(self.learner.unit_sizes))

    @cached_property
    def initial_values(self) -> tuple[Number, ...]:
        return self.create_initial_values(self.settings.seed)

    @cached_property
    def initial_model(self) -> Model:
        return self.learner.build_model(self.initial_values, self.settings.rate)

    @property
    def is_single_neuron(self) -> bool:
        """Whether the model has just one weight for each input, and a bias."""
        return self.is_linear and len(self.learner.unit_sizes) == 1

    @cached_property
    def is_linear(self) -> bool:
        """Whether every unit is connected directly to the inputs, so its boundary is linear in them."""
        return all(input_names == self.input_names for _, input_names in self.learner.list_unit_inputs())

    @cached_property
    def has_input_weights(self) -> bool:
        """Whether the first unit has one weight for each input, which is false only for a kernel."""
        _, input_names = self.learner.list_unit_inputs()[0]
        return input_names == self.input_names

    @property
    def is_perceptron_from_zero(self) -> bool:
        """Whether this is the plain perceptron from zero weights, for which the mistake bound holds."""
        settings = self.learner.settings
        is_variant = settings.margin or settings.batch or settings.fixed_bias
        return self.learner.has_mistake_bound and not is_variant and not any(self.initial_values)

    @property
    def epoch_length(self) -> int:
        """The number of steps in an epoch."""
        return self.settings.get_epoch_length(len(self.dataset))

    @property
    def row_cost(self) -> int:
        """The approximate cost of one step, in multiplications, including the loop's overhead."""
        return (sum(self.learner.unit_sizes) + 8) * (3 if self.learner.has_float_errors else 1)

    @cached_property
    def evaluator(self) -> Evaluator:
        """The evaluator for the training rows."""
        return Evaluator(self.examples, self.decision_rule, self.learner.loss, self.row_cost)

    @cached_property
    def test_evaluator(self) -> Evaluator | None:
        """The evaluator for the test rows, if there are any."""
        if self.test_examples is None:
            return None
        return Evaluator(self.test_examples, self.decision_rule, self.learner.loss, self.row_cost)


def list_ignored_settings(settings: Settings) -> list[str]:
    """Return the names of the non-default values in `settings` that its learner doesn't support."""
    supported_names = get_learner_class(settings).get_supported_settings(settings)
    return [name for name in settings.get_overrides() if name not in supported_names]


def filter_supported_settings(settings: Settings) -> Settings:
    """Return `settings` with the options that its learner doesn't support reset to their defaults."""
    supported_names = get_learner_class(settings).get_supported_settings(settings)
    changed_names = [
        option.name
        for option in SETTING_OPTIONS
        if option.name not in supported_names
        and getattr(settings, option.attribute) != getattr(Settings, option.attribute)
    ]
    return settings.reset_options(changed_names) if changed_names else settings


def build_transform(
    settings: Settings, feature_count: int, has_float_cells: bool, row_count: int = 0
) -> FeatureTransform:
    """Return the transform that `settings` ask for on `feature_count` features, without standardization.

    `has_float_cells` forces float arithmetic. Raises InputError if `row_count` rows would become too large.
    """
    learner_class = get_learner_class(settings)
    degree = (settings.degree or 1) if learner_class.expands_features else 1
    if settings.product and feature_count < 2:
        raise InputError(mention_option("product") + " needs two features, but the table has one", "product")
    input_count = comb(feature_count + degree, degree) - 1
    if degree > 1 and input_count > min(MAX_FEATURES, MAX_CELLS // (row_count + 1)):
        if input_count > MAX_FEATURES:
            excess = f", which is over the limit of {MAX_FEATURES:,}"
        else:
            excess = f" for each of {row_count:,} rows, which is over the limit of {MAX_CELLS:,} cells"
        raise InputError(
            mention_option("degree", degree) + f" makes {input_count:,} inputs{excess}", "degree"
        )
    products = list_product_terms(degree, feature_count)
    if settings.product and not products:
        products = ((0, 1),)
    uses_floats = has_float_cells or settings.floats or learner_class.requires_floats(settings)
    return FeatureTransform(products, uses_floats)


def estimate_training_size(dataset_size: TableSize, settings: Settings) -> TableSize:
    """Return the size of the matrix that `settings` would make from a dataset of `dataset_size`.

    No table is built. Raises InputError if the size is over the limit for products or for the learner.
    """
    row_count, feature_count, digit_count = dataset_size
    training_row_count = row_count - _count_test_rows(row_count, settings)
    transform = build_transform(
        filter_supported_settings(settings),
        feature_count=feature_count,
        has_float_cells=not digit_count,
        row_count=training_row_count,
    )
    if transform.uses_floats or settings.standardize:
        digit_count = 0
    degree = max(map(len, transform.products), default=1)
    input_size = TableSize(row_count, feature_count + len(transform.products), digit_count * degree)
    return get_learner_class(settings).estimate_training_size(input_size, training_row_count, settings)


def relabel_for_learner(
    dataset: Dataset, settings: Settings, training_dataset: Dataset | None = None
) -> Dataset:
    """Return `dataset`, converted to one class against the rest if the learner of `settings` is binary.

    The positive class is the default of `training_dataset`, if that is given, or else of `dataset`.
    """
    class_names = dataset.schema.classes.multiclass_names
    if not class_names or get_learner_class(settings).accepts_many_classes:
        return dataset
    positive_class = (dataset if training_dataset is None else training_dataset).default_positive
    if not positive_class:
        remedies = [
            "choose class 1 with " + mention_option("positive"),
            "keep two with " + mention_option("classes"),
            mention_option("learner", MULTICLASS_LEARNER_NAME),
        ]
        cause = f"there are {len(class_names)} classes, {format_list(class_names)}; "
        raise InputError(cause + join_messages(remedies, ", ", ", or "), "learner")
    return dataset.to_one_vs_rest(positive_class)


def _build_examples(dataset: Dataset, inputs: Matrix) -> Examples:
    """Return the preprocessed `inputs` of `dataset`, with its labels or numeric targets."""
    schema = dataset.schema
    return Examples(
        inputs, dataset.labels, schema.classes.names, schema.target_columns, dataset.target_values
    )


def _count_test_rows(row_count: int, settings: Settings) -> int:
    """Return how many of `row_count` rows `settings.split` holds out. Raises InputError for none or all."""
    if not settings.split:
        return 0
    test_count = round(row_count * settings.split)
    if not 0 < test_count < row_count:
        purpose = "train" if test_count else "test"
        effect = f" leaves none of the {format_count(row_count, 'row')} to {purpose} on"
        raise InputError(mention_option("split") + effect, "split")
    return test_count


def _draw_test_mask(row_count: int, settings: Settings) -> Array | None:
    """Return a mask over `row_count` rows that is True where `settings.split` holds one out, or None."""
    test_count = _count_test_rows(row_count, settings)
    return select_test_rows(settings.seed, row_count, test_count) if test_count else None


def _split_dataset(dataset: Dataset, test_mask: Array | None) -> tuple[Dataset, Dataset | None]:
    """Return the training rows of `dataset`, and the rows that `test_mask` holds out, if it is given."""
    if test_mask is None:
        return dataset, None
    held_out_dataset = replace(dataset.select_rows(test_mask), name="held-out rows", notes=())
    return dataset.select_rows(~test_mask), held_out_dataset


def _validate_settings(dataset: Dataset, settings: Settings) -> None:
    """Raise InputError if `settings` contradict each other or don't fit `dataset`."""
    if dataset.target_values is not None and not get_learner_class(settings).accepts_numeric_targets:
        mismatch = f", but {settings.learner} learns only classes"
        raise InputError("numeric targets need " + mention_option("learner", "network") + mismatch, "learner")
    if settings.no_bias and any(settings.bias or ()):
        raise InputError(
            mention_option("bias") + " must be 0 with " + mention_option("no-bias", True), "bias"
        )
    last_index = max(settings.explicit_row_indices, default=-1)
    if last_index >= len(dataset):
        mismatch = f" names row {last_index + 1:,}, but the table has {format_count(len(dataset), 'row')}"
        raise InputError(mention_option("order") + mismatch, "order")
    if settings.order == "random-mistake":
        conflict = mention_option("order", "random-mistake") + " visits only misclassified rows, but "
        if settings.batch:
            raise InputError(conflict + "a batch uses every row", "order")
        if not get_learner_class(settings).is_mistake_driven:
            raise InputError(conflict + f"{settings.learner} learns from every row", "order")
    if settings.image and prod(settings.image) != len(dataset.feature_names):
        width, height = settings.image
        features = format_count(len(dataset.feature_names), "feature")
        mismatch = f" has {width * height:,} pixels, but the table has {features}"
        raise InputError(mention_option("image", f"{width}x{height}") + mismatch, "image")
