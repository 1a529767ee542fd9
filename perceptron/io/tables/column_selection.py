"""Selection of a table's label column and feature columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import MISSING_MARKERS, normalize_category
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.id_columns import is_id_name
from perceptron.io.tables.limits import MAX_CLASSES
from perceptron.messages import Message, mention_option
from perceptron.text_format import format_list, quote_text

LABEL_COLUMN_NAMES = ("label", "class", "target")


class ColumnSelectionError(InputError):
    """The table can't be read until the user makes a choice about its columns.

    Attributes:
        layout: The table's columns.
        label_index: The most likely label column.
        label_values: The values of that column, if the choice is among its classes.
        incomplete_columns: The columns with missing values, most first, if the choice is how to treat those.
    """

    def __init__(
        self,
        message: str,
        layout: ColumnLayout,
        label_index: int,
        label_values: Sequence[str] = (),
        incomplete_columns: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.layout = layout
        self.label_index = label_index
        self.label_values = label_values
        self.incomplete_columns = incomplete_columns


def find_column(layout: ColumnLayout, requested: str, option: str) -> int:
    """Return the index of the column with the name or number `requested`, which is a value of `option`."""
    names = layout.column_names
    if requested in names:
        return names.index(requested)
    for index, name in enumerate(names):
        if normalize_category(name) == normalize_category(requested):
            return index
    if requested == "y" and not layout.header:  # the default name of the label
        return layout.data_columns[-1]
    if requested.isdecimal() and len(requested) < 9 and int(requested) - 1 in layout.nonempty_columns:
        return int(requested) - 1
    available_names = format_list([names[index] for index in layout.data_columns], 20)
    raise InputError(
        mention_option(option)
        + f": there is no column {quote_text(requested)}; the columns are {available_names}"
    )


def find_columns(layout: ColumnLayout, requested: Iterable[str], option: str) -> list[int]:
    """Return the distinct indices of the columns in `requested`, which is the value of `option`."""
    return list(dict.fromkeys(find_column(layout, name, option) for name in requested))


def select_columns(layout: ColumnLayout, options: TableOptions) -> tuple[list[int], int]:
    """Return the indices of the feature columns and of the label column.

    Unless `options` names them, the label is the last column, and the features are the other columns that
    are not identifiers. Raises ColumnSelectionError if another column is as likely to be the label.
    """
    names = layout.column_names
    ignored_indices = set(find_columns(layout, options.ignore, "ignore"))
    named_features = find_columns(layout, options.features, "features")
    id_indices = set(layout.id_columns).difference(find_columns(layout, options.words, "words"))
    candidates = [index for index in layout.data_columns if index not in ignored_indices]
    if len(layout.data_columns) < 2 or not candidates:
        raise InputError("a table needs at least two columns, a feature and a label, but this one has fewer")
    if options.label:
        label_index = find_column(layout, options.label, "label")
    else:
        label_index = _find_default_label(layout, options, candidates, id_indices)
    if label_index in named_features:
        raise InputError(
            f"{quote_text(names[label_index])} is the label, so it can't be a feature too; "
            + "choose another label with "
            + mention_option("label")
        )
    other_indices = [index for index in candidates if index != label_index]
    feature_indices = named_features or [index for index in other_indices if index not in id_indices]
    if not other_indices and not feature_indices:
        raise InputError("no feature columns are left")
    if not feature_indices:
        raise ColumnSelectionError(
            f"no feature is left, since {_describe_id_columns(layout, other_indices, ' ')}; "
            + "include a column anyway with "
            + mention_option("features"),
            layout,
            label_index,
        )
    if not options.label:
        _reject_mostly_empty_label(layout, label_index)
        unassigned_indices = [index for index in other_indices if index not in named_features]
        _reject_competing_label(layout, options, label_index, unassigned_indices)
    return feature_indices, label_index


def find_binary_columns(layout: ColumnLayout) -> list[int]:
    """Return the indices of the columns that have exactly two values in the sample rows."""
    return [index for index in layout.data_columns if _count_sample_values(layout, index) == 2]


def find_label_candidates(layout: ColumnLayout, rejected_index: int) -> list[int]:
    """Return the columns other than `rejected_index` that could be the label, the most likely first.

    Columns named label, class or target come first. Of the rest, those with 2 to `MAX_CLASSES` values
    qualify: the first column, then the others by their number of values.
    """
    indices = [index for index in layout.data_columns if index != rejected_index]
    named_indices = [index for index in indices if _has_label_name(layout, index)]
    value_counts = {
        index: _count_sample_values(layout, index)
        for index in indices
        if index not in named_indices and index not in layout.id_columns
    }
    discrete_indices = [index for index, count in value_counts.items() if 2 <= count <= MAX_CLASSES]
    discrete_indices.sort(key=lambda index: (index != indices[0], value_counts[index]))
    return named_indices + discrete_indices


def suggest_label_columns(layout: ColumnLayout, indices: Sequence[int]) -> Message:
    """Return advice to choose another label column, with the columns `indices` as examples."""
    advice = "choose another column with " + mention_option("label")
    if indices:
        advice += f", such as {format_list([layout.column_names[index] for index in indices[:4]], 4, 'or')}"
    return Message(advice)


def describe_excluded_columns(
    layout: ColumnLayout, options: TableOptions, id_indices: Iterable[int], used_indices: Sequence[int]
) -> list[str]:
    """Return notices for the index columns, and for those `id_indices` that were excluded automatically."""
    notes: list[str] = []
    skipped_indices = {*used_indices, *find_columns(layout, options.ignore, "ignore")}
    excluded_indices = sorted(set(id_indices) - skipped_indices)
    if excluded_indices and not options.features:
        notes.append(
            f"Left out {_describe_id_columns(layout, excluded_indices, ', which ')}; "
            + mention_option("features")
            + " brings a column back."
        )
    if layout.index_columns:
        notes.append("The unnamed first column is an index, and is not used.")
    return notes


def _find_default_label(
    layout: ColumnLayout, options: TableOptions, candidates: Sequence[int], id_indices: set[int]
) -> int:
    """Return the last of `candidates`, or the binary column before it if the last is an identifier."""
    last_index = candidates[-1]
    # With many classes, the labels themselves may all differ, as when each row is one letter of an alphabet.
    expects_many_classes = options.positive or options.classes or options.multiclass
    if last_index not in id_indices or (
        expects_many_classes and not is_id_name(layout.column_names[last_index])
    ):
        return last_index
    if len(candidates) > 1 and _count_sample_values(layout, candidates[-2]) == 2:
        return candidates[-2]
    return last_index


def _reject_mostly_empty_label(layout: ColumnLayout, label_index: int) -> None:
    """Raise ColumnSelectionError if column `label_index` is mostly missing and another one is binary."""
    cells = layout.get_sample_column(label_index)
    declared_type = layout.get_declared_type(label_index)
    markers = {""} if declared_type and declared_type.kind != "numeric" else MISSING_MARKERS
    missing_count = sum(normalize_category(cell) in markers for cell in cells)
    if not 2 * missing_count >= len(cells) > 2:
        return
    if alternatives := [index for index in find_binary_columns(layout) if index != label_index]:
        raise ColumnSelectionError(
            f"the last column, {quote_text(layout.column_names[label_index])}, is mostly empty; "
            + suggest_label_columns(layout, alternatives)
            + ", and exclude this one with "
            + mention_option("ignore"),
            layout,
            label_index,
        )


def _reject_competing_label(
    layout: ColumnLayout, options: TableOptions, label_index: int, other_indices: Sequence[int]
) -> None:
    """Raise ColumnSelectionError if one of `other_indices` is named like a label and `label_index` is not."""
    names = layout.column_names
    if _has_label_name(layout, label_index) or names[label_index].lower() == "y":
        return
    for index in other_indices:
        if not _has_label_name(layout, index):
            continue
        if options.positive and normalize_category(options.positive) not in _collect_sample_keys(
            layout, index
        ):
            continue  # the requested class shows that the user means another column
        raise ColumnSelectionError(
            f"the label could be {quote_text(names[index])} or the last column, "
            + f"{quote_text(names[label_index])}; choose one with "
            + mention_option("label"),
            layout,
            index,
        )


def _has_label_name(layout: ColumnLayout, index: int) -> bool:
    return layout.column_names[index].lower() in LABEL_COLUMN_NAMES


def _collect_sample_keys(layout: ColumnLayout, index: int) -> set[str]:
    """Return the distinct normalized values of column `index` in the sample rows."""
    return set(map(normalize_category, set(layout.get_sample_column(index)))) - MISSING_MARKERS


def _count_sample_values(layout: ColumnLayout, index: int) -> int:
    """Return the number of distinct values in the sample of column `index`; approximate if it is large."""
    cell_count = len(set(layout.get_sample_column(index)))
    return cell_count if cell_count > 2 * MAX_CLASSES else len(_collect_sample_keys(layout, index))


def _describe_id_columns(layout: ColumnLayout, indices: Sequence[int], connective: str) -> str:
    """Return the names of the columns `indices`, then `connective`, then "only names the rows"."""
    names = [quote_text(layout.column_names[index]) for index in indices]
    return f"{format_list(names)}{connective}only {'names' if len(names) == 1 else 'name'} the rows"
