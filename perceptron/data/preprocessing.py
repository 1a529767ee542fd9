"""Conversion of a dataset's features to a learner's inputs: polynomial terms, then standardization."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod
from typing import Any

import numpy as np

from perceptron.data.matrix import Matrix, check_magnitude, select_integer_dtype

ProductTerms = tuple[tuple[int, ...], ...]  # for each added input, the indices of the features it multiplies
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def list_product_terms(degree: int, feature_count: int) -> ProductTerms:
    """Return every product of 2 to `degree` of `feature_count` features, the lower degrees first."""
    return tuple(
        term
        for term_degree in range(2, degree + 1)
        for term in combinations_with_replacement(range(feature_count), term_degree)
    )


@dataclass(frozen=True)
class FeatureTransform:
    """Appends the `products` of features, and then standardizes every input if `means` is set."""

    products: ProductTerms = ()
    uses_floats: bool = False  # if False, the inputs are exact
    means: tuple[float, ...] = ()
    deviations: tuple[float, ...] = ()

    def get_input_names(self, feature_names: Sequence[str]) -> tuple[str, ...]:
        """Return `feature_names`, followed by a name such as x1²×x2 for each product."""
        return (*feature_names, *(_format_term(term, feature_names) for term in self.products))

    def append_products(self, features: Sequence[Any]) -> list[Any]:
        """Return `features`, which are one row's values or whole columns, followed by their products."""
        return [*features, *(prod(features[index] for index in term) for term in self.products)]

    def fit_standardization(self, matrix: Matrix) -> FeatureTransform:
        """Return this transform, extended to give each input of `matrix` mean 0 and standard deviation 1."""
        inputs = self._expand_as_floats(matrix)
        means, deviations = [], []
        for column, (minimum, maximum) in zip(inputs.array.T, inputs.column_min_max, strict=True):
            if minimum == maximum:
                means.append(minimum)
                deviations.append(1.0)
                continue
            # Dividing by a power of two is exact, and keeps the squares of very large values finite.
            power_of_two = float(np.ldexp(1.0, np.frexp(max(-minimum, maximum))[1]))
            means.append(float(column.mean()))
            deviations.append(float((column / power_of_two).std()) * power_of_two)
        return replace(self, uses_floats=True, means=tuple(means), deviations=tuple(deviations))

    def apply(self, matrix: Matrix) -> Matrix:
        """Return the learner's inputs for the features in `matrix`."""
        if not self.means:
            matrix = matrix.float_matrix if self.uses_floats else matrix.exact_matrix
            return self._expand_matrix(matrix) if self.products else matrix
        array = self._expand_as_floats(matrix).array
        array -= self.means
        array /= self.deviations
        return Matrix(array, None)

    def _expand_as_floats(self, matrix: Matrix) -> Matrix:
        """Return `matrix` and its products as floats in a new array, which the caller may modify."""
        copy = Matrix(matrix.to_float_array(), None)
        return self._expand_matrix(copy) if self.products else copy

    def _expand_matrix(self, matrix: Matrix) -> Matrix:
        """Return `matrix` with a column for each product. Raises InputError if one would be too large."""
        max_values = [Fraction(max_abs) / Fraction(matrix.scaled_one) for max_abs in matrix.column_max_abs]
        check_magnitude(max(self.append_products(max_values)), "products")
        if (scale := matrix.scale) is None:
            return Matrix(np.column_stack(self.append_products(list(matrix.array.T))), None)
        # A product of n cells has the scale scale**n, so every column is rescaled to the highest degree's.
        degrees = [1] * matrix.column_count + [len(term) for term in self.products]
        max_degree = max(degrees)
        factors = [scale ** (max_degree - degree) for degree in degrees]
        max_cells = self.append_products([max(1, max_abs) for max_abs in matrix.column_max_abs])
        dtype = select_integer_dtype(
            max(cell * factor for cell, factor in zip(max_cells, factors, strict=True))
        )
        array = np.column_stack(self.append_products(list(matrix.array.astype(dtype).T)))
        array *= np.array(factors, dtype)
        return Matrix(array, scale**max_degree)


def _format_term(term: Sequence[int], feature_names: Sequence[str]) -> str:
    """Return the name of the product of the features whose indices are `term`."""
    return "×".join(
        feature_names[index] + (str(exponent).translate(SUPERSCRIPT_DIGITS) if exponent > 1 else "")
        for index, exponent in Counter(term).items()
    )
