"""The kernel perceptron: its weights count the mistakes at each row, and its inputs are kernel values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import log10
from typing import ClassVar

import numpy as np

from perceptron import rule
from perceptron.data.matrix import Array, Matrix, check_magnitude, select_integer_dtype
from perceptron.errors import InputError
from perceptron.learners.base import COMMON_SETTINGS, StepFunction, StepParameters, StepResult, Units
from perceptron.learners.descriptions import RuleDescription, UnitUpdate
from perceptron.learners.perceptron import Perceptron, compute_error_with_margin
from perceptron.messages import mention_option
from perceptron.models.metrics import Examples
from perceptron.models.model import Model
from perceptron.models.prediction import Prediction
from perceptron.models.table_size import TableSize
from perceptron.number_format import Number, format_exact
from perceptron.settings.schema import Settings

MAX_KERNEL_ROWS = 2000  # the Gram matrix has a cell for every pair of rows
DEFAULT_DEGREE = 2
_BLOCK_CELL_COUNT = 1 << 15  # small enough to stay in the CPU cache


def train_step(
    units: Units,
    deltas: Units,
    kernel_values: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Score the row by its `kernel_values`, and on a mistake add y = ±1 to the weight at `row_index`."""
    error = compute_error_with_margin(units[0], kernel_values, target, parameters)
    if error != 0:
        one_hot = parameters.extra
        one_hot[row_index] = 1
        rule.update_weights(deltas[0], one_hot, parameters.rate, error)
        one_hot[row_index] = 0
    return error, error != 0, error != 0


@dataclass(frozen=True, eq=False)
class Kernel:
    """A kernel function, bound to the training `rows`: RBF if `gamma` is set, and polynomial otherwise."""

    rows: Matrix
    degree: int
    gamma: float | None

    @cached_property
    def gram_matrix(self) -> Matrix:
        """The kernel value of every pair of training rows."""
        return self.compute_values(self.rows)

    def compute_values(self, points: Matrix) -> Matrix:
        """Return the matrix of K(point, training row), with a row for each of `points`."""
        if points.scale and self.rows.scale:
            return self._compute_exact_values(points, points.scale * self.rows.scale)
        sums = self._sum_feature_terms(points.float_matrix.array)
        with np.errstate(over="ignore"):
            values = (1 + sums) ** self.degree if self.gamma is None else np.exp(-self.gamma * sums)
        return Matrix(values, None)

    def _sum_feature_terms(self, points: Array) -> Array:
        """Return x · z, or |x - z|² for RBF, for each row x of `points` and each training row z."""
        training_columns = np.ascontiguousarray(self.rows.float_matrix.array.T)
        sums = np.zeros((len(points), len(self.rows)))
        points_per_block = _BLOCK_CELL_COUNT // len(self.rows) + 1
        for start in range(0, len(points), points_per_block):
            block = slice(start, start + points_per_block)
            block_sums = sums[block]
            # Summing feature by feature rounds a single point exactly as it is rounded among many.
            for x, z in zip(points[block].T[:, :, None], training_columns, strict=True):
                block_sums += x * z if self.gamma is None else (x - z) ** 2
        return sums

    def _compute_exact_values(self, points: Matrix, product_scale: int) -> Matrix:
        """Return the polynomial kernel of `points`, whose products with the rows have `product_scale`."""
        column_bounds = zip(points.column_max_abs, self.rows.column_max_abs, strict=True)
        max_base = product_scale + sum(x * z for x, z in column_bounds)
        check_magnitude(Fraction(max_base, product_scale) ** self.degree, "the kernel's powers")
        dtype = select_integer_dtype(max(max_base, *points.column_max_abs, *self.rows.column_max_abs))
        bases: Array = product_scale + points.array.astype(dtype) @ self.rows.array.astype(dtype).T
        powers: Array = bases.astype(select_integer_dtype(max_base**self.degree)) ** self.degree
        return Matrix(powers, product_scale**self.degree)


@dataclass(frozen=True)
class KernelModel(Model):
    """A model in dual form, with one weight α × y for each training row."""

    kernel: Kernel | None = field(default=None, compare=False)

    def map_features(self, inputs: Matrix) -> Matrix:
        assert self.kernel
        return self.kernel.gram_matrix if inputs is self.kernel.rows else self.kernel.compute_values(inputs)

    def map_row(self, inputs: Matrix, row_index: int) -> Matrix:
        if self.kernel and inputs is self.kernel.rows:
            return self.kernel.gram_matrix.select_rows([row_index])
        return super().map_row(inputs, row_index)


def _check_row_count(row_count: int) -> None:
    """Raise InputError unless a kernel can be trained on `row_count` rows."""
    if not 0 < row_count <= MAX_KERNEL_ROWS:
        reason = f"the kernel learner takes 1 to {MAX_KERNEL_ROWS:,} rows, not {row_count:,}; "
        raise InputError(reason + mention_option("degree") + " adds powers for any other learner", "learner")


class KernelPerceptron(Perceptron):
    description = "Kernel: it counts its mistakes at each row, and scores by likeness to those rows."
    supported_settings = COMMON_SETTINGS | {"tie", "margin", "batch", "kernel", "gamma"}
    expands_features = False
    has_mistake_bound = False
    needs_training_rows = True
    updates_by_error_only = True
    fallback_settings: ClassVar = {}

    def __init__(self, settings: Settings, examples: Examples, input_names: tuple[str, ...]) -> None:
        super().__init__(settings, examples, input_names)
        _check_row_count(len(examples.labels))
        gamma = float(settings.gamma) if settings.kernel == "rbf" else None
        self.kernel = Kernel(examples.inputs, settings.degree or DEFAULT_DEGREE, gamma)

    @classmethod
    def get_supported_settings(cls, settings: Settings) -> frozenset[str]:
        return cls.supported_settings - {"degree" if settings.kernel == "rbf" else "gamma"}

    @classmethod
    def requires_floats(cls, settings: Settings) -> bool:
        return settings.kernel == "rbf"

    @classmethod
    def estimate_training_size(
        cls, input_size: TableSize, training_row_count: int, settings: Settings
    ) -> TableSize:
        _check_row_count(training_row_count)
        digit_count = 0.0
        if input_size.digit_count:
            dot_product_digits = 2 * input_size.digit_count + log10(input_size.column_count + 1)
            digit_count = dot_product_digits * (settings.degree or DEFAULT_DEGREE)
        return TableSize(input_size.row_count, training_row_count, digit_count)

    def get_step_function(self) -> StepFunction:
        return train_step

    def build_extra_parameters(self) -> list[float]:
        """Return the buffer in which `train_step` builds a one-hot vector for its row."""
        return [0] * len(self.examples.labels)

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        if self.kernel.gamma is None:
            kernel_formula = f"(1 + row · x)^{self.kernel.degree}"
        else:
            kernel_formula = f"exp(-{format_exact(self.kernel.gamma)} × |row - x|²)"
        description = super().describe_rule(bipolar)
        return description._replace(
            score="Σ α·y·K(row, x)",
            update=f"weight + {description.error_name}, for this row's weight alone",
            notes=(
                f"`K(row, x) = {kernel_formula}`",
                "A row's weight is α·y: a mistake adds 1 to its α.",
                *description.notes,
            ),
            weights_title="Weights, α·y",
            input_template="K({})",
            score_explanation="Multiply each row's weight by its K.",
            changed_weight_explanation="A mistake adds 1 to this row's α, so its weight α·y changes by y.",
            unchanged_weight_explanation="Only the α of the row being shown moves, so this weight stays.",
            mistake_explanation="this row's α goes up by 1, so rows like it lean its way.",
        )

    def iter_unit_updates(
        self, model: Model, prediction: Prediction, target: int, error: Number
    ) -> Iterator[UnitUpdate]:
        one_hot = tuple(int(index == prediction.row) for index in range(len(prediction.mapped_inputs)))
        yield UnitUpdate(0, error, one_hot)

    def list_unit_inputs(self) -> list[tuple[str, tuple[str, ...]]]:
        return [("", tuple(f"row {index + 1}" for index in range(len(self.examples.labels))))]

    def generate_feature_code(
        self, input_variables: list[str], format_literal: Callable[[Number], str]
    ) -> list[str]:
        kernel = self.kernel
        if kernel.gamma is None:
            term_template, kernel_template = "{} * {}", f"(1 + ({{}})) ** {kernel.degree}"
        else:
            term_template, kernel_template = "({} - {}) ** 2", f"exp(-{kernel.gamma!r} * ({{}}))"
        expressions = []
        for row_index in range(len(kernel.rows)):
            literals = map(format_literal, kernel.rows.get_row(row_index))
            terms = map(term_template.format, input_variables, literals)
            expressions.append(kernel_template.format(" + ".join(terms)))
        return expressions

    @property
    def training_matrix(self) -> Matrix:
        return self.kernel.gram_matrix

    @property
    def has_bias(self) -> bool:
        return False

    def compute_update_quantum(self, rate: Number) -> Fraction | None:
        return Fraction(1) if self.examples.inputs.scale else None

    def compute_rate(self, step: int, base_rate: Fraction) -> Number:
        return Fraction(1)

    def build_model(self, values: Sequence[Number], rate: Number = 1) -> Model:
        linear_model = super().build_model(values)
        return KernelModel(linear_model.scaled_weights, linear_model.weight_scale, self.kernel)

    def create_default_units(self, seed: int, default_bias: Fraction) -> list[list[Number]]:
        """Return an all-zero unit: the dual form has no bias, so `default_bias` is ignored."""
        return super().create_default_units(seed, Fraction(0))
