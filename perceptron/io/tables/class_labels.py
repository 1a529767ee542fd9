"""The mapping from the values of a label column to classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from perceptron.data.dataset import ClassLabels, TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import (
    BOOLEAN_PAIRS,
    BOOLEAN_VALUES,
    is_boolean_pair,
    normalize_category,
)
from perceptron.io.tables.column_selection import (
    ColumnSelectionError,
    find_binary_columns,
    suggest_label_columns,
)
from perceptron.io.tables.limits import MAX_CLASSES
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.messages import join_messages, mention_option
from perceptron.text_format import format_count, format_list, quote_text

_LABEL_PAIRS = (*BOOLEAN_PAIRS, ("1", "-1"), ("+", "-"))
_LABEL_TRUTH_VALUES = BOOLEAN_VALUES | {"-1": 0, "-": 0, "+": 1}
_UNSEEN_NEGATIVES = ("other",)  # stands for class 0 when every training row is in class 1


def sort_categories(categories: Iterable[str]) -> list[str]:
    """Return `categories` in numeric order if all are numbers, and otherwise in alphabetical order."""
    keys = {category: normalize_category(category) for category in categories}
    if all(map(_is_decimal, keys.values())):
        return sorted(keys, key=lambda category: (Decimal(keys[category]), category))
    return sorted(keys, key=lambda category: (keys[category], category))


def get_truth_value(label: str) -> int | None:
    """Return 1 for a `label` such as yes, true or +, 0 for one such as no or -1, and otherwise None."""
    return _LABEL_TRUTH_VALUES.get(normalize_category(label))


def keep_requested_classes(table: ParsedColumns, label_index: int, requested: Sequence[str]) -> None:
    """Remove the rows of `table` whose label is not in `requested`. Rows with no label stay."""
    if len(requested) == 1:
        raise InputError(
            mention_option("classes")
            + " needs at least two classes; for one class against the rest, use "
            + mention_option("positive")
        )
    values = sort_categories(table.count_categories(label_index))
    kept_values = {_find_label_value(table, label_index, values, name, "classes") for name in requested}
    table.filter_rows(~table.match_categories(label_index, [*set(values) - kept_values]))


def select_classes(table: ParsedColumns, label_index: int, options: TableOptions) -> ClassLabels:
    """Return the classes of column `label_index`. Raises ColumnSelectionError if `options` must choose them.

    Of two values, class 1 is the one that means true, or else the larger number or the later text.
    """
    values = sort_categories(table.count_categories(label_index))
    is_subset = bool(options.classes)
    if options.positive:
        positive = _find_label_value(table, label_index, values, options.positive, "positive")
        negatives = tuple(value for value in values if value != positive)
        return ClassLabels(positive, negatives or _UNSEEN_NEGATIVES, is_subset=is_subset)
    if options.multiclass and 2 < len(values) <= MAX_CLASSES:
        return ClassLabels(multiclass_names=tuple(values), is_subset=is_subset)
    if len(values) == 1 and get_truth_value(values[0]) == 1:
        return ClassLabels(positive=values[0], is_subset=is_subset)
    if len(values) == 1 and get_truth_value(values[0]) == 0:
        return ClassLabels(negatives=(values[0],), is_subset=is_subset)
    if len(values) != 2:
        raise _build_class_count_error(table, label_index, values, options)
    if not all(_is_decimal(normalize_category(value)) for value in values):
        ranks = {0: 0, None: 1, 1: 2}
        values.sort(key=lambda value: ranks[get_truth_value(value)])
    return ClassLabels(positive=values[1], negatives=(values[0],), is_subset=is_subset)


def map_label_values(
    values: Sequence[str], classes: ClassLabels, *, allow_mixed_booleans: bool = False
) -> dict[str, int]:
    """Return the class index of each of the distinct `values` that belongs to one of `classes`.

    If the classes are one yes/no pair and `values` another, yes maps to yes. `allow_mixed_booleans` extends
    that to `values` from several pairs.
    """
    if classes.multiclass_names:
        return {name: index for index, name in enumerate(classes.multiclass_names) if name in values}
    indices = dict.fromkeys(classes.negatives, 0) | {classes.positive: 1}
    is_one_vs_rest = len(classes.negatives) > 1 or classes.negatives == _UNSEEN_NEGATIVES
    has_boolean_classes = get_truth_value(classes.positive) is not None and (
        is_one_vs_rest
        or get_truth_value(classes.negatives[0]) == 1 - (get_truth_value(classes.positive) or 0)
    )
    if has_boolean_classes and (allow_mixed_booleans or is_boolean_pair(values, _LABEL_PAIRS)):
        for value in values:
            if (truth_value := get_truth_value(value)) is not None:
                indices.setdefault(value, int(truth_value == get_truth_value(classes.positive)))
    if is_one_vs_rest and not classes.is_subset:
        return {value: indices.get(value, 0) for value in values}
    return {value: indices[value] for value in values if value in indices}


def encode_labels(
    table: ParsedColumns, label_index: int, classes: ClassLabels, *, allow_mixed_booleans: bool = False
) -> bytes:
    """Return each row's class index. Raises InputError for a label that is not one of `classes`."""
    values = list(table.count_categories(label_index))
    indices = map_label_values(values, classes, allow_mixed_booleans=allow_mixed_booleans)
    for value in values:
        if value not in indices:
            if classes.multiclass_names:
                expected = f"none of {format_list(classes.multiclass_names)}"
            else:
                expected = f"neither {classes.positive} nor {classes.names[0]}"
            location = table.locate_category(label_index, value)
            raise InputError(f"{location}: the label {quote_text(value)} is {expected}")
    categories = table.get_categorical_parser(label_index).categories
    indices_by_code = np.array([indices.get(category, 0) for category in categories], np.uint8)
    return indices_by_code.take(table.get_column(label_index).astype(int)).tobytes()


def describe_classes(label_name: str, classes: ClassLabels) -> str:
    """Return a notice of which values of the column `label_name` are which of `classes`."""
    if names := classes.multiclass_names:
        return f"The {len(names)} classes are {label_name} = {format_list(names, 6)}."
    negatives = format_list(classes.negatives, 4, "or")
    return f"Class 1 is {label_name} = {classes.positive}; class 0 is {negatives}."


def _find_label_value(
    table: ParsedColumns, label_index: int, values: Sequence[str], requested: str, option: str
) -> str:
    """Return the one of `values` that the user means by `requested`, which is a value of `option`."""
    if requested in values:
        return requested
    key = normalize_category(requested)
    matches = [value for value in values if normalize_category(value) == key]
    if not matches and key in BOOLEAN_VALUES:
        # true may stand for 1 or yes, but one letter never stands for another.
        matches = [
            value
            for value in values
            if BOOLEAN_VALUES.get(normalize_category(value)) == BOOLEAN_VALUES[key]
            and max(len(key), len(normalize_category(value))) > 1
        ]
    if len(matches) == 1:
        return matches[0]
    name = quote_text(table.layout.column_names[label_index])
    raise ColumnSelectionError(
        mention_option(option)
        + f": {name} never holds {quote_text(requested)}; its values are {format_list(values, 12)}",
        table.layout,
        label_index,
        values,
    )


def _build_class_count_error(
    table: ParsedColumns, label_index: int, values: Sequence[str], options: TableOptions
) -> ColumnSelectionError:
    """Return the error for a label column whose `values` are too few or too many for the learner."""
    layout, counts = table.layout, table.count_categories(label_index)
    # Among a few values, one that occurs once is probably a typo.
    descriptions = [
        f"{value} (only on {table.locate_category(label_index, value)})"
        if counts[value] == 1 and len(values) < 6
        else value
        for value in values
    ]
    alternatives = ["choose class 1 with " + mention_option("positive")]
    if len(values) > MAX_CLASSES:
        alternatives.append("keep a few classes with " + mention_option("classes"))
    elif len(values) > 1:
        alternatives.append("keep two classes with " + mention_option("classes"))
        alternatives.append("learn them all with " + mention_option("learner", "multiclass"))
    binary_indices = [index for index in find_binary_columns(layout) if index != label_index]
    alternatives.append(suggest_label_columns(layout, binary_indices))
    exceeds_limit = options.multiclass and len(values) > MAX_CLASSES
    limit = f"a learner takes at most {MAX_CLASSES} classes, so " if exceeds_limit else ""
    return ColumnSelectionError(
        f"the label column {quote_text(layout.column_names[label_index])} has "
        + f"{format_count(len(values), 'value')}, {format_list(descriptions)}; {limit}"
        + join_messages(alternatives, ", ", ", or "),
        layout,
        label_index,
        values,
    )


def _is_decimal(key: str) -> bool:
    """Return whether `key`, a result of `normalize_category`, is a decimal number."""
    return key.removeprefix("-").replace(".", "", 1).isdecimal()
