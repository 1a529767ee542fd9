"""Conversion of parsed columns to features: one-hot encoding, fill values and the feature matrix."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from perceptron.data.dataset import Feature, SourceDigits
from perceptron.data.imputation import compute_rounded_mean
from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import (
    BOOLEAN_VALUES,
    MAX_EXACT_DIGITS,
    is_boolean_pair,
    is_likely_typo,
    is_number,
    normalize_category,
)
from perceptron.io.tables.class_labels import get_truth_value, sort_categories
from perceptron.io.tables.column_parsers import CategoricalParser, NumericParser
from perceptron.io.tables.id_columns import is_row_counter
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.parsed_columns import ParsedColumns, downcast_array, has_long_numbers
from perceptron.messages import mention_option
from perceptron.text_format import format_list, quote_text

MISSING_CATEGORY = "(missing)"
_PLAIN_DECIMAL_PATTERN = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?", re.ASCII)


class FeatureSource(NamedTuple):
    """A feature, and the index of the table column that it is computed from."""

    feature: Feature
    column_index: int


def define_features(
    table: ParsedColumns, indices: Sequence[int], one_hot_indices: Collection[int], *, fill_missing: bool
) -> tuple[list[FeatureSource], list[str]]:
    """Return the features of the columns `indices`, and notices about them.

    The columns `one_hot_indices` get one feature per value even if their values are a yes/no pair.
    With `fill_missing`, every feature gets a fill value.
    """
    sources: list[FeatureSource] = []
    notes: list[str] = []
    for index in indices:
        if isinstance(table.parsers[index], CategoricalParser):
            features, column_notes = _define_categorical_features(
                table, index, force_one_hot=index in one_hot_indices
            )
        else:
            features, column_notes = _define_numeric_feature(table, index)
        if fill_missing:
            features = _add_fill_values(table, index, features)
        sources += [FeatureSource(feature, index) for feature in features]
        notes += column_notes
    widest_name, category_count = Counter(source.feature.column for source in sources).most_common(1)[0]
    cause = f" ({quote_text(widest_name)} has {category_count:,} categories)" if category_count > 1 else ""
    check_shape(table.row_count, len(sources), cause)
    return sources, notes


def describe_merged_spellings(table: ParsedColumns, index: int) -> list[str]:
    """Return a notice if the categorical column `index` has several spellings that count as one value."""
    parser = table.get_categorical_parser(index)
    if parser.match_exactly or len(parser) == len(parser.categories):
        return []
    for category in table.count_categories(index):
        if get_truth_value(category) is None and len(spellings := parser.list_spellings(category)) > 1:
            return [
                f"In {quote_text(parser.name)}, {format_list(spellings, 4)} count as one value; "
                + mention_option("words", index + 1)
                + " keeps them apart."
            ]
    return []


def build_matrix(
    table: ParsedColumns, sources: Sequence[FeatureSource]
) -> tuple[Matrix, SourceDigits | None]:
    """Return the matrix of the features `sources`, and the source's own digits if the matrix rounds them.

    This empties `table.values`, which at the size limit would otherwise hold 400 MB more.
    """
    matrix = _assemble_features(table, sources)
    if not has_long_numbers(table.parsers):
        return matrix.exact_matrix, None
    if table.read_row_cells is None:
        return matrix.float_matrix, None
    parsers = [(source.column_index, table.parsers[source.column_index]) for source in sources]
    read_cells = partial(_read_long_numbers, table.read_row_cells, parsers)
    return matrix.float_matrix, SourceDigits(table.line_numbers, read_cells)


def _assemble_features(table: ParsedColumns, sources: Sequence[FeatureSource]) -> Matrix:
    """Return a column for each of `sources`, as integers or floats, and empty `table.values`."""
    if (numbers := table.complete_numbers) is not None:
        positions = [table.complete_positions[source.column_index] for source in sources]
        if positions == list(range(numbers.column_count)):
            return numbers
        return Matrix(numbers.array.take(positions, axis=1), numbers.scale)
    array = table.values.take([table.positions[source.column_index] for source in sources], axis=1)
    for position, source in enumerate(sources):
        if isinstance(table.parsers[source.column_index], CategoricalParser):
            array[:, position] = _compute_feature_values(table, source)
    table.values = table.values[:0].copy()
    array = _fill_missing_values(array, sources)
    return Matrix.from_array(array, None if array.dtype.kind == "f" else 1)


def _fill_missing_values(array: Array, sources: Sequence[FeatureSource]) -> Array:
    """Return `array` with each NaN replaced by the fill value of its column's feature in `sources`."""
    if array.dtype.kind == "f" and (missing_mask := np.isnan(array)).any():
        fill_values = np.array([float(source.feature.fill_value or 0) for source in sources])
        return np.where(missing_mask, fill_values, array)
    return downcast_array(array) if array.dtype == np.float32 else array


def _define_numeric_feature(table: ParsedColumns, index: int) -> tuple[list[Feature], list[str]]:
    """Return the single feature of the numeric column `index`, and notices about it."""
    name, parser = table.layout.column_names[index], table.parsers[index]
    if isinstance(parser, NumericParser) and parser.unit:
        return [Feature(name, unit=parser.unit)], [
            f"{quote_text(name)} is read as numbers, in {parser.unit}."
        ]
    values = table.get_column(index)
    if len(values) > 3 and values.item(0) in (0, 1) and is_row_counter(values[:50]):
        note = f"{quote_text(name)} looks like a row number; " + mention_option("ignore", index + 1)
        return [Feature(name)], [note + " leaves it out."]
    return [Feature(name)], []


def _define_categorical_features(
    table: ParsedColumns, index: int, *, force_one_hot: bool
) -> tuple[list[Feature], list[str]]:
    """Return one feature for a yes/no column `index`, or else one per category; and notices about them."""
    name, counts = table.layout.column_names[index], table.count_categories(index)
    if not force_one_hot and is_boolean_pair(counts):
        return [Feature(name)], []
    if not table.get_categorical_parser(index).match_exactly and (typo := _find_typo(counts)):
        value, expected = typo
        location = table.locate_category(index, value)
        raise InputError(
            f"{location}, column {quote_text(name)}: {quote_text(value)} is not {expected}", "words"
        )
    categories = sort_categories(counts)
    note: str
    if len(categories) == 1:
        note = f"{quote_text(name)} is the same in every row; " + mention_option("ignore", index + 1)
        note += " leaves it out."
    else:
        note = f"{quote_text(name)} holds words, so each gets a column: {format_list(categories, 5)}."
    features = [Feature(name, category) for category in categories]
    return features, [note, *describe_merged_spellings(table, index)]


def _find_typo(counts: Counter[str]) -> tuple[str, str] | None:
    """Return a value in `counts` that keeps its column from being numeric or yes/no, and the type."""
    if 2 * sum(count for value, count in counts.items() if is_number(value)) > counts.total():
        return next(((value, "a number") for value in counts if not is_number(value)), None)
    outliers = [value for value in counts if normalize_category(value) not in BOOLEAN_VALUES]
    if len(outliers) != 1 or len(counts) <= 2 or counts[outliers[0]] > 1:
        return None
    if any(is_likely_typo(outliers[0].lower(), value.lower()) for value in counts if value != outliers[0]):
        return outliers[0], "yes or no"
    return None


def _add_fill_values(table: ParsedColumns, index: int, features: list[Feature]) -> list[Feature]:
    """Return the `features` of column `index` with fill values: the mean, or a category of its own."""
    missing_mask = np.isnan(table.get_column(index))
    if not features[0].category:
        values = _compute_feature_values(table, FeatureSource(features[0], index))
        return [replace(features[0], fill_value=compute_rounded_mean(values[~missing_mask].astype(float)))]
    features = [replace(feature, fill_value=Fraction(0)) for feature in features]
    if missing_mask.any():
        features.append(Feature(features[0].column, MISSING_CATEGORY, fill_value=Fraction(1)))
    return features


def _compute_feature_values(table: ParsedColumns, source: FeatureSource) -> Array:
    """Return the values of the feature `source` in every row, with NaN where its cell is missing."""
    parser, column = table.parsers[source.column_index], table.get_column(source.column_index)
    if not isinstance(parser, CategoricalParser):
        return column
    if source.feature.category:
        categories = [source.feature.category]
    else:
        categories = [value for value in parser.categories if BOOLEAN_VALUES.get(normalize_category(value))]
    return np.where(np.isnan(column), column, table.match_categories(source.column_index, categories))


def _read_long_numbers(
    read_row_cells: Callable[[int], Sequence[str]],
    parsers: Sequence[tuple[int, NumericParser | CategoricalParser | None]],
    line_number: int,
) -> list[str]:
    """Return each feature's cell at `line_number` as a plain decimal, or "" if a float surely holds it.

    `parsers` has the column index and the parser of each feature.
    """
    cells = read_row_cells(line_number)
    numbers = []
    for index, parser in parsers:
        cell = cells[index].strip()
        if len(cell) <= MAX_EXACT_DIGITS or not isinstance(parser, NumericParser):
            numbers.append("")
        else:
            numbers.append(cell if _PLAIN_DECIMAL_PATTERN.fullmatch(cell) else parser.normalize_number(cell))
    return numbers
