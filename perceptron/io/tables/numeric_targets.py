"""The columns of a table that are learned as numbers."""

from collections.abc import Sequence

import numpy as np

from perceptron.data.dataset import TableOptions
from perceptron.data.matrix import Array
from perceptron.errors import InputError
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.column_parsers import ColumnParsers, NumericParser, infer_unit
from perceptron.io.tables.column_selection import find_columns
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.messages import mention_option
from perceptron.text_format import quote_text

MAX_TARGET_COLUMNS = 64
MAX_TARGET_MAGNITUDE = 1e50  # a larger error would count as divergence


def select_target_columns(layout: ColumnLayout, options: TableOptions) -> tuple[list[int], list[int]]:
    """Return the indices of the feature columns and of the columns in `options.target`.

    Unless `options` names the features, they are all other columns; identifiers too only if `unlabelled`.
    """
    for name in ("label", "positive", "classes"):
        if options.target and getattr(options, name):
            conflict = " learns numbers, and " + mention_option(name) + " is for classes; use only one"
            raise InputError(mention_option("target") + conflict)
    target_indices = find_columns(layout, options.target, "target")
    if len(target_indices) > MAX_TARGET_COLUMNS:
        excess = f" has {len(target_indices):,} columns, and the limit is {MAX_TARGET_COLUMNS}"
        raise InputError(mention_option("target") + excess)
    named_features = find_columns(layout, options.features, "features")
    categorical_indices = find_columns(layout, options.words, "words")
    for index in target_indices:
        if index in named_features or index in categorical_indices:
            name = quote_text(layout.column_names[index])
            option = "features" if index in named_features else "words"
            raise InputError(f"{name} is a numeric target, so it can't be in " + mention_option(option))
    excluded_indices = {*target_indices, *find_columns(layout, options.ignore, "ignore")}
    if not options.unlabelled:
        excluded_indices |= set(layout.id_columns).difference(categorical_indices)
    feature_indices = named_features or [
        index for index in layout.data_columns if index not in excluded_indices
    ]
    if not feature_indices:
        raise InputError("no feature columns are left")
    return feature_indices, target_indices


class _TargetParser(NumericParser):
    """A numeric parser whose errors don't suggest treating the column as categories."""

    def parse_cells(self, cells: Sequence[str], line_numbers: Sequence[int]) -> list[float]:
        try:
            return super().parse_cells(cells, line_numbers)
        except InputError as error:
            advice = "; " + mention_option("target") + " takes numbers, and " + mention_option("label")
            raise InputError(error.message + advice + " takes classes") from None


def create_target_parsers(layout: ColumnLayout, indices: Sequence[int]) -> ColumnParsers:
    """Return a numeric parser for each of the columns `indices`."""
    return {
        index: _TargetParser.from_layout(layout, index, infer_unit(layout.get_sample_column(index)))
        for index in indices
    }


def extract_target_values(table: ParsedColumns, indices: Sequence[int]) -> Array | None:
    """Return the columns `indices` of `table` as floats, or None if there are none."""
    if not indices:
        return None
    values = np.column_stack([table.get_column(index) for index in indices]).astype(float)
    check_target_range(values)
    return values


def check_target_range(values: Array) -> None:
    """Raise InputError unless each of the targets `values` is a number within ±MAX_TARGET_MAGNITUDE."""
    if not (abs(values) <= MAX_TARGET_MAGNITUDE).all():
        raise InputError(f"a target is out of range: each must be within ±{MAX_TARGET_MAGNITUDE:.0e}")
