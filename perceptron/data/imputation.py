"""Mean imputation of missing values, fitted on the training rows only."""

from dataclasses import replace
from fractions import Fraction
from math import floor, log10

import numpy as np

from perceptron.data.dataset import Dataset
from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.messages import mention_option
from perceptron.number_format import format_exact
from perceptron.text_format import format_count, format_list, quote_text

MEAN_SIGNIFICANT_DIGITS = 12  # as many as a cell may have in an exact run


def compute_rounded_mean(values: Array) -> Fraction:
    """Return the mean of `values`, rounded to about a thousandth of their range so that a run stays exact."""
    mean, value_range = float(values.mean()), float(np.ptp(values))
    if value_range:
        mean = round(mean, max(2, 3 - floor(log10(value_range))))
    return Fraction(f"{mean:.{MEAN_SIGNIFICANT_DIGITS}g}")


def fit_imputation(dataset: Dataset, test_mask: Array | None = None) -> Dataset:
    """Return `dataset` with each missing number replaced by its column's mean over the training rows.

    `test_mask` is True for the held-out rows, which are filled too but do not contribute to a mean.
    A dataset that has no `imputed_mask` is returned unchanged.
    """
    if (imputed_mask := dataset.imputed_mask) is None:
        return dataset
    training_mask = np.ones(len(dataset), bool) if test_mask is None else ~test_mask
    array = dataset.matrix.to_float_array()
    features = list(dataset.schema.features)
    for index, feature in enumerate(features):
        if feature.category:
            continue
        observed_values = array[training_mask & ~imputed_mask[:, index], index]
        if not len(observed_values):
            raise InputError(
                f"{quote_text(feature.column)} has values only in the test rows, so it has no mean; "
                + "exclude it with "
                + mention_option("ignore"),
                "split",
            )
        mean = compute_rounded_mean(observed_values)
        features[index] = replace(feature, fill_value=mean)
        array[imputed_mask[:, index], index] = float(mean)
    if tuple(features) == dataset.schema.features:
        return dataset
    matrix = Matrix(array, None) if dataset.matrix.scale is None else Matrix(array, None).exact_matrix
    imputed = replace(dataset, schema=replace(dataset.schema, features=tuple(features)), matrix=matrix)
    old_note, new_note = describe_imputation(dataset), describe_imputation(imputed)
    return replace(imputed, notes=tuple(new_note if note == old_note else note for note in dataset.notes))


def describe_imputation(dataset: Dataset) -> str:
    """Return a notice of how many cells were filled in each column and with what, or "" if none was."""
    if dataset.imputed_mask is None:
        return ""
    descriptions = []
    for feature, count in zip(
        dataset.schema.features, dataset.imputed_mask.sum(axis=0).tolist(), strict=True
    ):
        # Of a column's one-hot features, only the one for missing values is filled with 1.
        if count and (feature.fill_value or not feature.category):
            replacement = feature.category or format_exact(feature.fill_value or Fraction(0))
            descriptions.append(f"{count:,} in {quote_text(feature.column)} with {replacement}")
    if not descriptions:
        return ""
    return f"Filled the gaps of {format_count(len(descriptions), 'column')}: {format_list(descriptions, 4)}."
