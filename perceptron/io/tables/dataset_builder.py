"""Construction of a training dataset from a table's columns, whether they come from a file or from memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from perceptron.data.dataset import ClassLabels, Dataset, Schema, TableOptions
from perceptron.data.imputation import describe_imputation
from perceptron.data.matrix import Array
from perceptron.errors import InputError
from perceptron.io.tables.class_labels import (
    describe_classes,
    encode_labels,
    keep_requested_classes,
    select_classes,
)
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.column_parsers import (
    CategoricalParser,
    ColumnParsers,
    NumericParser,
    create_feature_parser,
)
from perceptron.io.tables.column_selection import (
    ColumnSelectionError,
    describe_excluded_columns,
    find_columns,
    find_label_candidates,
    select_columns,
    suggest_label_columns,
)
from perceptron.io.tables.feature_encoding import (
    FeatureSource,
    build_matrix,
    define_features,
    describe_merged_spellings,
)
from perceptron.io.tables.id_columns import is_row_counter
from perceptron.io.tables.missing_values import DroppedRows, drop_incomplete_rows, find_empty_columns
from perceptron.io.tables.numeric_targets import (
    create_target_parsers,
    extract_target_values,
    select_target_columns,
)
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.messages import join_messages, mention_option
from perceptron.text_format import format_list, quote_text, sanitize_text

# Up to this many rows, a constant label or a column that counts 1, 2, 3 may be an exercise's real data.
MAX_SMALL_TABLE_ROWS = 16

ParseColumns = Callable[[ColumnParsers], ParsedColumns]


def build_training_dataset(
    name: str, layout: ColumnLayout, options: TableOptions, parse_columns: ParseColumns
) -> Dataset:
    """Return the dataset `name`, made of the columns of `layout` that `options` selects.

    `parse_columns` parses the table's rows with the given parsers. Raises ColumnSelectionError if another
    choice of `options` could resolve an error.
    """
    if options.target or options.unlabelled:
        return _build_dataset_without_classes(name, layout, options, parse_columns)
    feature_indices, label_index = select_columns(layout, options)
    categorical_indices = find_columns(layout, options.words, "words")
    try:
        table = parse_columns(_create_parsers(layout, feature_indices, label_index, categorical_indices))
        row_number_indices = _find_row_number_column(table, feature_indices, options)
        feature_indices = [index for index in feature_indices if index not in row_number_indices]
        if options.classes:
            keep_requested_classes(table, label_index, options.classes)
        dropped_rows = _handle_missing_values(table, feature_indices, label_index, options.missing)
        label_notes = [] if options.label else _check_constant_label(table, label_index)
        classes = select_classes(table, label_index, options)
        sources, feature_notes = define_features(
            table, feature_indices, categorical_indices, fill_missing=options.missing == "fill"
        )
    except InputError as error:
        if not error.field:
            raise
        raise _build_selection_error(error, layout, label_index) from None

    names = list(layout.column_names)
    if not (layout.header and layout.header[label_index]) and "y" not in names:
        names[label_index] = "y"
    schema = Schema(
        features=tuple(source.feature for source in sources),
        label=names[label_index],
        classes=classes,
        columns=tuple(names[index] for index in layout.data_columns),
    )
    id_indices = [*layout.id_columns, *row_number_indices]
    notes = [
        *label_notes,
        *describe_merged_spellings(table, label_index),
        *describe_excluded_columns(layout, options, id_indices, [*feature_indices, label_index]),
        *feature_notes,
    ]
    imputed_mask = _find_imputed_cells(table, sources, options)
    labels = encode_labels(table, label_index, classes)
    dataset = assemble_dataset(
        name, schema, table, sources, labels=labels, dropped_rows=dropped_rows, notes=notes
    )
    if imputed_mask is not None:
        dataset = replace(dataset, imputed_mask=imputed_mask)
    all_notes = (describe_classes(schema.label, classes), *dataset.notes, describe_imputation(dataset))
    return replace(dataset, notes=tuple(filter(None, all_notes)))


def _build_dataset_without_classes(
    name: str, layout: ColumnLayout, options: TableOptions, parse_columns: ParseColumns
) -> Dataset:
    """Return what `build_training_dataset` does, for `options` with numeric targets or with no label."""
    feature_indices, target_indices = select_target_columns(layout, options)
    used_indices = [*feature_indices, *target_indices]
    categorical_indices = find_columns(layout, options.words, "words")
    try:
        parsers = _create_feature_parsers(layout, feature_indices, categorical_indices)
        table = parse_columns(parsers | create_target_parsers(layout, target_indices))
        dropped_rows = _handle_missing_values(table, feature_indices, used_indices[-1], options.missing)
        sources, feature_notes = define_features(
            table, feature_indices, categorical_indices, fill_missing=options.missing == "fill"
        )
    except InputError as error:
        if not error.field:
            raise
        raise _build_selection_error(error, layout, used_indices[-1]) from None

    names = list(layout.column_names)
    last_index = layout.data_columns[-1]
    if last_index in target_indices and not layout.header:
        names[last_index] = "y"
    schema = Schema(
        features=tuple(source.feature for source in sources),
        label="",
        classes=ClassLabels(),
        columns=tuple(names[index] for index in layout.data_columns),
        target_columns=tuple(names[index] for index in target_indices),
    )
    notes = [*describe_excluded_columns(layout, options, layout.id_columns, used_indices), *feature_notes]
    imputed_mask = _find_imputed_cells(table, sources, options)
    target_values = extract_target_values(table, target_indices)
    dataset = assemble_dataset(
        name, schema, table, sources, labels=bytes(table.row_count), dropped_rows=dropped_rows, notes=notes
    )
    dataset = replace(dataset, imputed_mask=imputed_mask, target_values=target_values)
    return replace(dataset, notes=tuple(filter(None, (*dataset.notes, describe_imputation(dataset)))))


def _find_imputed_cells(
    table: ParsedColumns, sources: Sequence[FeatureSource], options: TableOptions
) -> Array | None:
    """Return a mask of the missing cells of `sources` in `table` if `options` fills them, or else None."""
    if options.missing != "fill":
        return None
    return np.isnan(table.values)[:, [table.positions[source.column_index] for source in sources]]


def assemble_dataset(
    name: str,
    schema: Schema,
    table: ParsedColumns,
    sources: Sequence[FeatureSource],
    *,
    labels: bytes,
    dropped_rows: DroppedRows,
    notes: Sequence[str],
) -> Dataset:
    """Return a dataset of the features `sources` in the rows of `table`, which can't be used afterwards."""
    matrix, source_digits = build_matrix(table, sources)
    return Dataset(
        name=sanitize_text(name),
        schema=schema,
        matrix=matrix,
        labels=labels,
        notes=(*table.notes, *dropped_rows.notes, *notes),
        dropped_row_count=dropped_rows.row_count,
        incomplete_columns=tuple(dropped_rows.missing_counts),
        source_digits=source_digits,
        line_numbers=table.line_numbers,
    )


def _create_feature_parsers(
    layout: ColumnLayout, feature_indices: Sequence[int], categorical_indices: Sequence[int]
) -> ColumnParsers:
    """Return the parsers of the columns `feature_indices`, of which `categorical_indices` hold categories."""
    return {
        index: create_feature_parser(layout, index, force_categorical=index in categorical_indices)
        for index in feature_indices
    }


def _create_parsers(
    layout: ColumnLayout, feature_indices: Sequence[int], label_index: int, categorical_indices: Sequence[int]
) -> ColumnParsers:
    """Return the parsers of the feature columns, followed by that of the label column."""
    parsers = _create_feature_parsers(layout, feature_indices, categorical_indices)
    parsers[label_index] = CategoricalParser(
        layout.column_names[label_index],
        is_label=True,
        match_exactly=label_index in categorical_indices,
        declared_type=layout.get_declared_type(label_index),
    )
    return parsers


def _find_row_number_column(
    table: ParsedColumns, feature_indices: Sequence[int], options: TableOptions
) -> list[int]:
    """Return a list of the first column's index if that column is a row number, or else an empty list."""
    index = table.layout.row_number_candidate
    if index is None or index not in feature_indices or len(feature_indices) == 1 or options.features:
        return []
    parser = table.parsers[index]
    if not isinstance(parser, NumericParser) or parser.unit or table.row_count <= MAX_SMALL_TABLE_ROWS:
        return []
    return [index] if is_row_counter(table.get_column(index)) else []


def _handle_missing_values(
    table: ParsedColumns, feature_indices: Sequence[int], label_index: int, strategy: str
) -> DroppedRows:
    """Drop the incomplete rows that `strategy` ("drop", "fill" or "") doesn't fill, and summarize them.

    Raises InputError if no row would be left or, with no `strategy`, under half of them.
    """
    if empty_names := find_empty_columns(table, label_index, labelled_rows_only=strategy == "fill"):
        raise InputError(
            f"no row can be used: {format_list(empty_names)} has no values; exclude it with "
            + mention_option("ignore"),
            "ignore",
        )
    dropped_rows = drop_incomplete_rows(table, feature_indices if strategy == "fill" else ())
    if table.row_count and (strategy or not dropped_rows.error_message):
        return dropped_rows
    alternatives = []
    if dropped_rows.missing_counts:
        alternatives.append("exclude columns with " + mention_option("ignore"))
        alternatives.append("fill the missing values with " + mention_option("missing", "fill"))
    if table.row_count:
        alternatives.append("drop those rows with " + mention_option("missing", "drop"))
    message = dropped_rows.error_message or "no row can be used"
    if alternatives:
        message += "; " + join_messages(alternatives, ", ", " or ")
    raise ColumnSelectionError(
        message, table.layout, label_index, incomplete_columns=tuple(dropped_rows.missing_counts)
    )


def _check_constant_label(table: ParsedColumns, label_index: int) -> list[str]:
    """Return a notice if the default label of a small table is constant. Raises for a larger table."""
    values = list(table.count_categories(label_index))
    if len(values) != 1:
        return []
    layout = table.layout
    name = quote_text(layout.column_names[label_index])
    if table.row_count <= MAX_SMALL_TABLE_ROWS:
        return [
            f"The label, {name}, is {values[0]} in every row; "
            + mention_option("label")
            + " chooses another."
        ]
    candidates = find_label_candidates(layout, label_index)
    raise ColumnSelectionError(
        f"the last column, {name}, is {quote_text(values[0])} in all {table.row_count:,} rows, "
        + "so it is probably not the label; "
        + suggest_label_columns(layout, candidates)
        + ", or confirm this one with "
        + mention_option("label", label_index + 1),
        layout,
        candidates[0] if candidates else label_index,
    )


def _build_selection_error(error: InputError, layout: ColumnLayout, label_index: int) -> ColumnSelectionError:
    """Return `error`, which the option `error.field` could resolve, as a ColumnSelectionError."""
    message = error.message
    if error.field == "words":
        message += (
            "; exclude the column with "
            + mention_option("ignore")
            + ", or treat its cells as categories with "
            + mention_option("words")
        )
    return ColumnSelectionError(message, layout, label_index)
