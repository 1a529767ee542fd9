"""An immutable set of weights, and the scores that it gives one row or many rows at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd, lcm
from typing import Any, NamedTuple, Self

import numpy as np

from perceptron import rule
from perceptron.data.matrix import Array, Matrix, select_integer_dtype
from perceptron.number_format import Number, to_fraction

# One tuple per unit, with the bias last: integers in exact arithmetic, and floats otherwise.
ScaledWeights = tuple[tuple[Any, ...], ...]

RELATIVE_ERROR_BOUND = 1e-12  # of a float64 dot product, relative to the sum of its terms' magnitudes
UNDERFLOW_ERROR_BOUND = 1e-290  # of a normalized weight that is too small for a float64


class Unit(NamedTuple):
    """The parameters of one neuron. The field names are keys of the JSON report."""

    weights: tuple[Number, ...]
    bias: Number


@dataclass(frozen=True)
class Model:
    """One or more units. Each weight or bias equals its entry in `scaled_weights` times `weight_scale`."""

    scaled_weights: ScaledWeights
    weight_scale: Fraction | None = None  # None in float arithmetic, where the entries are the weights

    @classmethod
    def from_units(cls, units: Sequence[Sequence[Number]], update_quantum: Fraction | None) -> Self:
        """Return a model with the parameters `units`, in floats if `update_quantum` is None.

        Otherwise the weight scale is the greatest common divisor of `update_quantum` and the parameters.
        """
        if update_quantum is None:
            return cls(tuple(tuple(map(float, unit)) for unit in units))
        multiples = [update_quantum, *(to_fraction(value) for unit in units for value in unit if value)]
        denominator = lcm(*{value.denominator for value in multiples})
        numerator = gcd(*(value.numerator * (denominator // value.denominator) for value in multiples))
        weight_scale = Fraction(numerator, denominator)
        scaled_weights = tuple(
            tuple(int(to_fraction(value) / weight_scale) if value else 0 for value in unit) for unit in units
        )
        return cls(scaled_weights, weight_scale)

    def replace_scaled_weights(self, scaled_weights: ScaledWeights) -> Self:
        """Return a copy with `scaled_weights`, or this same object if they are unchanged."""
        if scaled_weights == self.scaled_weights:
            return self
        if type(self) is Model:  # three times faster than `replace`, which a subclass needs for its fields
            return type(self)(scaled_weights, self.weight_scale)
        return replace(self, scaled_weights=scaled_weights)

    def to_value(self, scaled_weight: Any) -> Number:
        """Return the weight that `scaled_weight` represents."""
        scale = self.weight_scale
        if scale is None:
            return float(scaled_weight)
        return Fraction(int(scaled_weight) * scale.numerator, scale.denominator)

    def _to_values(self, scaled_weights: Iterable[Any]) -> Iterable[Number]:
        """Return `to_value` of each of `scaled_weights`, without a Python call for each float."""
        return map(float if self.weight_scale is None else self.to_value, scaled_weights)

    @cached_property
    def values(self) -> tuple[Number, ...]:
        """Every weight and bias, unit by unit."""
        return tuple(self._to_values(chain.from_iterable(self.scaled_weights)))

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The hidden units, followed by the output units."""
        return tuple(
            Unit(tuple(self._to_values(unit[:-1])), self.to_value(unit[-1])) for unit in self.scaled_weights
        )

    @property
    def hidden_count(self) -> int:
        return 0

    @property
    def first_layer_size(self) -> int:
        """The number of units that are not fed by another unit. They come first."""
        return len(self.scaled_weights)

    @property
    def hidden_units(self) -> tuple[Unit, ...]:
        return self.units[: self.hidden_count]

    @property
    def output_units(self) -> tuple[Unit, ...]:
        """One unit for a binary classifier, or one per class."""
        return self.units[self.hidden_count :]

    @property
    def output_unit(self) -> Unit:
        """The output unit of a binary classifier."""
        return self.units[-1]

    def get_weights_and_bias(self) -> tuple[Any, Any]:
        """Return the output unit's weights and bias; for a multiclass model, a list of each by class."""
        outputs = self.output_units
        if len(outputs) > 1:
            return [list(unit.weights) for unit in outputs], [unit.bias for unit in outputs]
        return list(self.output_unit.weights), self.output_unit.bias

    @cached_property
    def scaled_output_weights(self) -> Array:
        """The scaled weights of the output units, with one row per unit."""
        return np.array(self.scaled_weights[self.hidden_count :], object if self.weight_scale else float)

    @cached_property
    def normalized_weights(self) -> Array:
        """The output units' weights as floats. See `normalize_weights`."""
        return normalize_weights(self.scaled_output_weights)

    def map_features(self, inputs: Matrix) -> Matrix:
        """Return the output units' inputs for `inputs`: unchanged, hidden activations or kernel values."""
        return inputs

    def map_features_for_threshold(self, inputs: Matrix, score_threshold: float) -> Matrix:
        """Return `map_features(inputs)`, but rounded as in training for rows near `score_threshold`."""
        return self.map_features(inputs)

    def map_row(self, inputs: Matrix, row_index: int) -> Matrix:
        """Return the mapped features of row `row_index` of `inputs`, rounded exactly as in training."""
        return self.map_features(inputs.select_rows(slice(row_index, row_index + 1)))

    def compute_scores(self, mapped_row: Matrix) -> tuple[Number, ...]:
        """Return each output unit's score for `mapped_row`, a one-row matrix from `map_row`."""
        cells = mapped_row[0]
        scaled_scores = [rule.compute_score(unit, cells) for unit in self.scaled_weights[self.hidden_count :]]
        if self.weight_scale is None:
            return tuple(map(float, scaled_scores))
        numerator, denominator = self.weight_scale.as_integer_ratio()
        denominator *= mapped_row.scaled_one
        return tuple([Fraction(int(score) * numerator, denominator) for score in scaled_scores])

    def compute_float_scores(self, inputs: Matrix) -> Array:
        """Return approximate scores of `inputs` under `normalized_weights`, with one row per output unit."""
        return compute_float_scores(self.normalized_weights, self.map_features(inputs))


def compute_exact_score(weights: Sequence[Any], inputs: Sequence[Any]) -> Fraction:
    """Return the dot product of `weights` and `inputs`, which are integers or fractions."""
    return Fraction(rule.compute_score(weights, inputs))


def normalize_weights(scaled_weights: Array) -> Array:
    """Return `scaled_weights` as floats. Integers are divided by their largest magnitude, so they fit."""
    if scaled_weights.dtype == float:
        return scaled_weights
    return np.asarray(scaled_weights / (abs(scaled_weights).max() or 1), float)


def compute_float_scores(weights: Array, inputs: Matrix) -> Array:
    """Return the float64 scores of `inputs` by matrix product, with a row for each row of `weights`."""
    blocks = [weights[:, :-1] @ block.T for block in inputs.iter_float_blocks()]
    scores = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
    scores += weights[:, -1:]
    return np.asarray(scores)


def compute_error_bounds(weights: Array, inputs: Matrix, relative_input_error: float = 0) -> Array:
    """Return an upper bound on the error of each row of `compute_float_scores(weights, inputs)`.

    It covers float64 rounding, and inputs that are themselves off by `relative_input_error`.
    """
    magnitudes = (abs(weights) + UNDERFLOW_ERROR_BOUND) @ inputs.augmented_max_abs
    return np.asarray(magnitudes * (RELATIVE_ERROR_BOUND + relative_input_error))


def compute_sequential_scores(scaled_weights: Array, inputs: Matrix, row_indices: Array) -> Array:
    """Return one unit's scaled scores for `row_indices` of `inputs`, summed exactly as in training.

    `scaled_weights` are the unit's. `rule.compute_score` receives whole columns as its inputs.
    """
    weights = scaled_weights.tolist()
    dtype: type = float
    if inputs.scale:
        max_input = max(inputs.scaled_one, *inputs.column_max_abs)
        dtype = select_integer_dtype((1 + sum(map(abs, weights))) * max_input)
    columns: Array = inputs.array[row_indices].astype(dtype).T
    return np.asarray(rule.compute_score(weights, [*columns, inputs.scaled_one]))
