"""Conversion of a table to the schema of a trained model, as test rows or as rows to predict."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from perceptron.data.dataset import Dataset, Schema
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import normalize_category
from perceptron.io.tables.class_labels import encode_labels, map_label_values
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.column_parsers import CategoricalParser, ColumnParsers, NumericParser
from perceptron.io.tables.dataset_builder import ParseColumns, assemble_dataset
from perceptron.io.tables.feature_encoding import FeatureSource
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.missing_values import drop_incomplete_rows
from perceptron.io.tables.numeric_targets import create_target_parsers, extract_target_values
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.messages import mention_option
from perceptron.text_format import format_count, format_list, mask_unprintable, quote_text

MAX_REPORTED_INVALID_CELLS = 5


def match_columns(layout: ColumnLayout, schema: Schema, *, with_label: bool) -> dict[str, int]:
    """Return the index in `layout` of each feature column of `schema`, and of its label if `with_label`.

    Columns match by name if both tables have names, and otherwise by position.
    """
    feature_names = schema.feature_columns
    required_names = [*feature_names, *schema.output_columns] if with_label else list(feature_names)
    indices = _match_by_name(layout, required_names) if layout.header else {}
    missing_names = [name for name in required_names if name not in indices]
    if not missing_names:
        return indices
    has_default_names = all(name[:1] == "x" and name[1:].isdecimal() for name in feature_names)
    if layout.header and not (has_default_names and indices.keys().isdisjoint(feature_names)):
        available_names = [layout.column_names[index] for index in layout.data_columns]
        raise InputError(
            f"the table has no column {format_list([*map(quote_text, missing_names)])}; "
            f"its columns are {format_list(available_names)}"
        )
    unlabelled_names = [name for name in schema.columns if name not in schema.output_columns]
    for names in (schema.columns, unlabelled_names, feature_names, [*feature_names, *schema.output_columns]):
        if len(names) == len(layout.data_columns) and set(required_names) <= set(names):
            return {name: layout.data_columns[names.index(name)] for name in required_names}
    raise InputError(
        f"the table has {format_count(len(layout.data_columns), 'column')}, "
        f"and needs {len(required_names)}: {format_list(required_names)}"
    )


def build_dataset_for_schema(
    name: str,
    layout: ColumnLayout,
    schema: Schema,
    column_indices: dict[str, int],
    parse_columns: ParseColumns,
    *,
    allow_mostly_dropped: bool,
    allow_mixed_booleans: bool = False,
) -> Dataset:
    """Return a table's rows, encoded as the training rows of `schema` were.

    Args:
        name: The name of the dataset.
        layout: The table's columns.
        schema: The trained model's schema.
        column_indices: The index in `layout` of each of the schema's columns. If the label or the targets
            are not among them, every label is 0, and a row with an invalid cell is dropped, not an error.
        parse_columns: Parses the table's rows with the given parsers.
        allow_mostly_dropped: Whether over half of the rows may be dropped.
        allow_mixed_booleans: Whether a column may mix yes/no pairs, as saved runs of format 1 allowed.
    """
    has_outputs = schema.output_columns[0] in column_indices
    label_index = column_indices[schema.label] if has_outputs and not schema.target_columns else None
    target_indices = [column_indices[name] for name in schema.target_columns if has_outputs]
    sources = [FeatureSource(feature, column_indices[feature.column]) for feature in schema.features]
    filled_indices = {source.column_index for source in sources if source.feature.fill_value is not None}
    parsers = _create_parsers(layout, schema, sources, label_index)
    cell_errors: list[str] = []
    for index, parser in parsers.items():
        if isinstance(parser, NumericParser):
            parser.allow_mixed_booleans = allow_mixed_booleans
            # In a filled column, an invalid cell must be an error, or it would be filled like a missing one.
            if not has_outputs and index not in filled_indices:
                parser.error_messages = cell_errors

    table = parse_columns(parsers | create_target_parsers(layout, target_indices))
    _drop_invalid_rows(table)
    check_shape(table.row_count, len(sources))
    if label_index is not None and schema.classes.is_subset:
        values = list(table.count_categories(label_index))
        class_indices = map_label_values(values, schema.classes, allow_mixed_booleans=allow_mixed_booleans)
        other_values = [value for value in values if value not in class_indices]
        table.filter_rows(~table.match_categories(label_index, other_values))
    dropped_rows = drop_incomplete_rows(table, filled_indices)
    if cell_errors and not table.row_count:
        raise InputError(cell_errors[0])
    if has_outputs and not table.row_count:
        raise InputError(dropped_rows.error_message or "no row has one of the classes that were trained on")
    if dropped_rows.error_message and not allow_mostly_dropped:
        raise InputError(
            f"{dropped_rows.error_message}; test on the other rows with " + mention_option("missing", "drop")
        )

    if label_index is None:
        labels = bytes(table.row_count)
    else:
        labels = encode_labels(table, label_index, schema.classes, allow_mixed_booleans=allow_mixed_booleans)
    notes = [f"Can't read {message}." for message in cell_errors[:MAX_REPORTED_INVALID_CELLS]]
    notes += _describe_unexpected_values(table, sources)
    target_values = extract_target_values(table, target_indices)
    dataset = assemble_dataset(
        name, schema, table, sources, labels=labels, dropped_rows=dropped_rows, notes=notes
    )
    return replace(dataset, target_values=target_values)


def _match_by_name(layout: ColumnLayout, names: list[str]) -> dict[str, int]:
    """Return the index of each of `names` that `layout` has, preferring an exact match."""
    exact_indices = {name: index for index, name in enumerate(layout.column_names)}
    if all(name in exact_indices for name in names):
        return {name: exact_indices[name] for name in names}
    indices_by_key = {normalize_category(name): index for name, index in exact_indices.items()}
    # The first release saved names with a ? in place of each zero-width joiner.
    indices_by_key = {mask_unprintable(key): index for key, index in indices_by_key.items()} | indices_by_key
    if not layout.header[layout.data_columns[-1]]:
        indices_by_key.setdefault("y", layout.data_columns[-1])  # the default name of the label
    return {
        name: exact_indices.get(name, indices_by_key[normalize_category(name)])
        for name in names
        if normalize_category(name) in indices_by_key
    }


def _group_categories(sources: list[FeatureSource]) -> dict[int, list[str]]:
    """Return the trained categories of each categorical column in `sources`, by column index."""
    categories = defaultdict(list)
    for feature, index in sources:
        if feature.category:
            categories[index].append(feature.category)
    return dict(categories)


def _create_parsers(
    layout: ColumnLayout, schema: Schema, sources: list[FeatureSource], label_index: int | None
) -> ColumnParsers:
    """Return parsers that apply the categories and units of `schema` to the columns of `layout`."""
    categories = _group_categories(sources)
    parsers: ColumnParsers = {}
    for feature, index in sources:
        if index not in categories:
            parsers[index] = NumericParser.from_layout(layout, index, feature.unit, is_inference=True)
        elif index not in parsers:
            parsers[index] = CategoricalParser(
                layout.column_names[index],
                declared_type=layout.get_declared_type(index),
                trained_categories=categories[index],
            )
    if label_index is not None:
        parsers[label_index] = CategoricalParser(
            schema.label,
            is_label=True,
            declared_type=layout.get_declared_type(label_index),
            trained_categories=schema.classes.label_values,
        )
    return parsers


def _drop_invalid_rows(table: ParsedColumns) -> None:
    """Remove the rows in which a numeric parser recorded an invalid cell."""
    line_numbers = {
        line_number
        for parser in table.parsers.values()
        if isinstance(parser, NumericParser)
        for line_number in parser.invalid_line_numbers
    }
    if line_numbers:
        table.dropped_lines["with a cell that can't be read"] = sorted(line_numbers)
        table.filter_rows(~np.isin(table.line_numbers, list(line_numbers)))


def _describe_unexpected_values(table: ParsedColumns, sources: list[FeatureSource]) -> list[str]:
    """Return notices about categories that training never saw, and percentages with no % sign."""
    notes = []
    for index, categories in _group_categories(sources).items():
        if unseen := [value for value in table.count_categories(index) if value not in categories]:
            name = quote_text(table.layout.column_names[index])
            notes.append(
                f"{name} has words that training never saw, which count as none: {format_list(unseen)}."
            )
    for parser in table.parsers.values():
        if isinstance(parser, NumericParser) and parser.has_bare_percentages:
            notes.append(f"{quote_text(parser.name)} has numbers with no % sign; 90 is read as 90%.")
    return notes
