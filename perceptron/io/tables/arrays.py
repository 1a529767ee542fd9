"""Datasets from lists, NumPy arrays and DataFrames, which keep their types and are never read as a file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from math import isfinite, isnan, sqrt
from typing import Any

import numpy as np

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import is_number, normalize_text
from perceptron.io.tables.column_layout import ColumnLayout
from perceptron.io.tables.column_parsers import CategoricalParser, ColumnParsers, NumericParser, infer_parser
from perceptron.io.tables.dataset_builder import build_training_dataset
from perceptron.io.tables.id_columns import ID_SAMPLE_ROW_COUNT, is_id_column, may_name_numeric_id
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.parsed_columns import ParsedColumns
from perceptron.io.tables.schema_rows import build_dataset_for_schema, match_columns
from perceptron.io.tables.significant_digits import has_long_floats
from perceptron.io.tables.typed_columns import NUMERIC, TypedColumn, convert_numeric_array
from perceptron.io.tables.typed_columns import format_cell as format_cell
from perceptron.messages import mention_option
from perceptron.number_format import MAX_EXPONENT
from perceptron.text_format import format_count, quote_text

DATASET_NAME = "rows"
_SAMPLE_ROW_COUNT = 200
_STACKED_BLOCK_SIZE = 1 << 16  # cells; small enough to stay in the CPU cache
_MIN_STACKED_ROWS = 1024
_FLOAT32 = np.finfo(np.float32)


@dataclass(frozen=True, eq=False)
class InMemoryTable:
    """A table given in Python.

    Attributes:
        columns: Every column, including the labels or targets, which are last if `output_names` is set.
        names: A DataFrame's column names. Empty for an array or a list.
        output_names: The name of the labels or of each numeric target, if they were given separately.
        numbers: The numbers of the first `columns` as one array, if they were given that way.
    """

    columns: list[TypedColumn]
    names: tuple[str, ...] = ()
    output_names: tuple[str, ...] = ()
    numbers: Array | None = None

    @classmethod
    def from_data(cls, data: Any, target_names: tuple[str, ...] = ()) -> InMemoryTable:
        """Return the table for `data`: a DataFrame, or a pair `(rows, labels)`.

        With `target_names`, the second of a pair holds numeric targets, and those names are its columns'.
        """
        if hasattr(data, "columns"):
            return cls.from_rows(data)
        if not (isinstance(data, tuple | list) and len(data) == 2 and all(map(_is_collection, data))):
            raise InputError("the data must be a built-in name, a path, rows and labels, or a DataFrame")
        table = cls.from_rows(data[0])
        if target_names:
            output_columns, output_names = cls.from_rows(data[1]).columns, target_names
        else:
            labels, label_name = _convert_labels(data[1])
            output_columns, output_names = [labels], (label_name,)
        if len(output_columns) != len(output_names):
            raise InputError(
                mention_option("target")
                + f" has {format_count(len(output_names), 'name')}, "
                + f"but the targets have {format_count(len(output_columns), 'column')}"
            )
        if table.row_count != len(output_columns[0].values):
            raise InputError(
                f"there are {format_count(table.row_count, 'row')} "
                f"and {format_count(len(output_columns[0].values), 'label')}"
            )
        return cls([*table.columns, *output_columns], table.names, output_names, table.numbers)

    @classmethod
    def from_rows(cls, rows: Any) -> InMemoryTable:
        """Return the table for `rows`: a DataFrame, an array, or an iterable of rows or of single values."""
        if not _is_collection(rows):
            raise InputError("the rows must be lists, an array, a DataFrame or a path")
        if hasattr(rows, "columns"):
            columns = [TypedColumn.from_series(series) for _, series in rows.items()]
            table = cls(columns, tuple(normalize_text(str(name)) for name in rows.columns))
        elif isinstance(rows, np.ndarray) and rows.ndim == 2:
            columns, numbers = _split_array(rows)
            table = cls(columns, numbers=numbers)
        elif (array := _convert_float_rows(rows)) is not None:
            return cls.from_rows(array)
        else:
            table = cls(_split_rows(rows))
        if not table.row_count:
            raise InputError("there are no rows of data")
        return table

    @property
    def row_count(self) -> int:
        """The number of rows."""
        return len(self.columns[0].values) if self.columns else 0

    @property
    def _input_count(self) -> int:
        """The number of columns before any that were given separately."""
        return len(self.columns) - len(self.output_names)

    def to_dataset(self, options: TableOptions) -> Dataset:
        """Return a training dataset of the columns that `options` selects."""
        layout = self._training_layout
        if self.output_names and options.target:
            options = replace(options, target=layout.column_names[-len(self.output_names) :])
        elif self.output_names and not options.label:
            options = replace(options, label=layout.column_names[-1])
        is_plain = not (options.target or options.unlabelled or options.missing == "fill")
        parse_columns = layout.parse_labelled_columns if is_plain else layout.parse_columns
        return build_training_dataset(DATASET_NAME, layout, options, parse_columns)

    def to_test_dataset(self, schema: Schema, *, allow_mostly_dropped: bool) -> Dataset:
        """Return the labelled rows encoded by `schema`. `allow_mostly_dropped` lets most be incomplete."""
        return self._apply_schema(schema, with_label=True, allow_mostly_dropped=allow_mostly_dropped)

    def to_inference_dataset(self, schema: Schema) -> Dataset:
        """Return the usable rows encoded by `schema`, with labels of 0 and row numbers as `line_numbers`."""
        return self._apply_schema(schema, with_label=False, allow_mostly_dropped=True)

    def get_original_labels(self, schema: Schema) -> dict[str, Any]:
        """Return the caller's own value for each class name of `schema`, the schema of `to_dataset`."""
        if schema.target_columns:
            return {}
        column = self.columns[self._training_layout.column_names.index(schema.label)]
        names = schema.classes.label_values
        parser = CategoricalParser(
            schema.label, is_label=True, declared_type=column.declared_type, trained_categories=names
        )
        values_by_code: dict[float, Any] = {}
        for cell, value in column.list_distinct_values():
            values_by_code.setdefault(parser[cell], value)
        return {name: values_by_code[code] for code, name in enumerate(names) if code in values_by_code}

    @cached_property
    def _training_layout(self) -> InMemoryLayout:
        return self._build_layout(None)

    def _apply_schema(self, schema: Schema, *, with_label: bool, allow_mostly_dropped: bool) -> Dataset:
        layout = self._build_layout(schema)
        indices = match_columns(layout, schema, with_label=with_label)
        if self.output_names:
            indices |= zip(schema.output_columns, range(self._input_count, len(self.columns)), strict=True)
        return build_dataset_for_schema(
            DATASET_NAME,
            layout,
            schema,
            indices,
            layout.parse_columns,
            allow_mostly_dropped=allow_mostly_dropped,
        )

    def _build_layout(self, schema: Schema | None) -> InMemoryLayout:
        """Return the table's layout. Unnamed columns take their names from `schema`, or are x1, x2, ..."""
        count = self._input_count
        names: Sequence[str] = self.names
        # pandas numbers the columns from 0 when it has no names for them.
        is_unnamed = not names or names == tuple(map(str, range(count)))
        if schema and is_unnamed and set(names).isdisjoint(schema.columns):
            names = _match_names_by_position(schema, count, may_include_label=not self.output_names)
        names = names or [f"x{number}" for number in range(1, count + 1)]
        if self.output_names:
            names = [*names, *(schema.output_columns if schema else self.output_names)]
        return InMemoryLayout(self.columns, tuple(names), self.numbers, is_dataframe=bool(self.names))


class InMemoryLayout(ColumnLayout):
    """The layout of typed columns. Their cells are formatted as text only when a rule asks for a sample."""

    row_noun = "row"

    def __init__(
        self,
        columns: list[TypedColumn],
        header: tuple[str, ...],
        numbers: Array | None,
        *,
        is_dataframe: bool,
    ) -> None:
        self._numbers = numbers
        self._columns = columns
        self._is_dataframe = is_dataframe
        self.delimiter = "\t"
        self.column_count = len(columns)
        self.header = header
        self.column_types = tuple(column.declared_type for column in columns)

    @cached_property
    def id_columns(self) -> tuple[int, ...]:  # type: ignore[override]
        """The columns that only identify the rows."""
        return tuple(
            index
            for index, (name, column) in enumerate(zip(self.header, self._columns, strict=True))
            if index not in self.index_columns
            and (column.declared_type is not NUMERIC or may_name_numeric_id(name))
            and is_id_column(name, column.format_cells(ID_SAMPLE_ROW_COUNT), column.declared_type)
        )

    @cached_property
    def sample_rows(self) -> list[list[str]]:  # type: ignore[override]
        """The first rows, as text."""
        return list(map(list, zip(*map(self.get_sample_column, range(self.column_count)), strict=True)))

    @property
    def row_number_candidate(self) -> int | None:
        """A DataFrame's first column. In an array or a list, the caller has already chosen the features."""
        return super().row_number_candidate if self._is_dataframe else None

    def get_sample_column(self, index: int) -> list[str]:
        """Return the first cells of column `index` as text."""
        return self._columns[index].format_cells(_SAMPLE_ROW_COUNT)

    def parse_labelled_columns(self, parsers: ColumnParsers) -> ParsedColumns:
        """Return `parse_columns(parsers)`, with the features apart if they are all numbers with none missing.

        The last of `parsers` is the label's.
        """
        *feature_indices, label_index = parsers
        feature_parsers = [parsers[index] for index in feature_indices]
        numeric_parsers = [parser for parser in feature_parsers if isinstance(parser, NumericParser)]
        label_parser, row_count = parsers[label_index], len(self._columns[0].values)
        check_shape(row_count, len(feature_indices))
        is_numeric = len(numeric_parsers) == len(feature_parsers)
        numbers = self._copy_numbers(feature_indices) if is_numeric else None
        if numbers is None or label_parser is None or any(map(isnan, numbers.column_max_abs)):
            return self.parse_columns(parsers)
        if numbers.scale is None and has_long_floats(numbers.array):
            for parser in numeric_parsers:
                parser.has_long_numbers = True
        return ParsedColumns(
            self,
            parsers,
            values=self._columns[label_index].encode_values(label_parser)[:, None],
            line_numbers=np.arange(1, row_count + 1),
            complete_numbers=numbers,
        )

    def _copy_numbers(self, indices: list[int]) -> Matrix | None:
        """Return a copy of the columns `indices`, or None unless all are arrays of numbers."""
        columns = [numbers for index in indices if (numbers := self._columns[index].numbers) is not None]
        if len(columns) < len(indices):
            return None
        row_count, dtype = len(columns[0]), np.result_type(*{column.dtype for column in columns})
        rows_per_block = max(_STACKED_BLOCK_SIZE // len(columns), _MIN_STACKED_ROWS)
        slices = [slice(start, start + rows_per_block) for start in range(0, row_count, rows_per_block)]
        if self._numbers is not None and indices == list(range(self._numbers.shape[1])):
            blocks = (self._numbers[rows] for rows in slices)
        else:
            blocks = (np.array([column[rows] for column in columns], dtype).T for rows in slices)
        if dtype.kind == "f":
            return Matrix.from_float_blocks(blocks, row_count, len(columns))
        return Matrix.from_array(np.concatenate(list(blocks)), 1)

    def parse_columns(self, parsers: ColumnParsers) -> ParsedColumns:
        """Return the columns in `parsers`, each encoded by its parser or by an inferred one."""
        row_count = len(self._columns[0].values)
        check_shape(row_count, len(parsers) - 1)
        arrays = []
        text_cells: dict[int, list[str]] = {}
        for index, parser in parsers.items():
            column = self._columns[index]
            if parser is None:
                parser = parsers[index] = infer_parser(self, index, column.format_cells())
                assert parser is not None
            arrays.append(column.encode_values(parser))
            if column.numbers is None and isinstance(parser, NumericParser) and parser.has_long_numbers:
                text_cells[index] = column.format_cells()
        return ParsedColumns(
            self,
            parsers,
            values=np.column_stack(arrays),
            line_numbers=np.arange(1, row_count + 1),
            notes=tuple(self._describe_numeric_text(parsers)),
            read_row_cells=partial(_get_row_cells, text_cells, self.column_count) if text_cells else None,
        )

    def _describe_numeric_text(self, parsers: ColumnParsers) -> Iterable[str]:
        """Yield a notice for each column of numbers that is not numeric, only because of its text dtype."""
        for index, declared_type in enumerate(self.column_types):
            parser = parsers.get(index)
            is_label = index == next(reversed(parsers))
            if (
                not declared_type
                or declared_type.kind != "string"
                or is_label
                or isinstance(parser, NumericParser)
            ):
                continue
            cells = self.get_sample_column(index)
            if 2 * sum(map(is_number, cells)) > len(cells):
                name = quote_text(self.column_names[index])
                yield f"{name} has a text dtype, so it is not read as numbers; pandas.to_numeric converts it."


def encode_rows(rows: Any, schema: Schema) -> tuple[Matrix, list[bool] | None]:
    """Return the feature matrix of the usable `rows`, and for each row whether it is usable (None: all are).

    A complete numeric array with a column for each feature of `schema` is used as it is.
    """
    array = _get_feature_array(rows, schema)
    if array is not None:
        check_shape(*array.shape)
        if array.dtype == float:
            # One pass finds any NaN or huge value, and bounds the rounding error of the scores.
            values = array.ravel("K")
            norm = sqrt(np.vdot(values, values))
            if 10.0**-MAX_EXPONENT < norm < 10.0**MAX_EXPONENT:
                return Matrix(array, None, max_abs_bound=norm), None
        numbers = convert_numeric_array(array)
        if numbers is not None and not np.isnan(numbers).any():
            return Matrix.from_array(numbers, None if numbers.dtype.kind == "f" else 1), None
    table = InMemoryTable.from_rows(rows)
    dataset = table.to_inference_dataset(schema)
    if len(dataset) == table.row_count:
        return dataset.matrix, None
    assert dataset.line_numbers is not None
    return dataset.matrix, np.isin(np.arange(1, table.row_count + 1), dataset.line_numbers).tolist()


def approximate_rows(rows: Any, schema: Schema) -> tuple[Matrix, float] | None:
    """Return the features of the complete float32 `rows` by a plain cast, and the cast's relative error.

    The error is that from `encode_rows`, which finds each value's shortest decimal and is many times slower.
    Returns None for any other `rows`.
    """
    dtypes = rows.dtypes if hasattr(rows, "columns") else [getattr(rows, "dtype", None)]
    if not all(dtype == _FLOAT32.dtype for dtype in dtypes):
        return None
    if (array := _get_feature_array(rows, schema)) is None:
        return None
    check_shape(*array.shape)
    max_abs = float(max(array.max(), -array.min()))
    if not isfinite(max_abs):
        return None
    # A subnormal value has the absolute error of the smallest normal one.
    max_abs_bound = max(max_abs, float(_FLOAT32.smallest_normal))
    return Matrix(array.astype(float), None, max_abs_bound=max_abs_bound), float(_FLOAT32.eps)


def _get_feature_array(rows: Any, schema: Schema) -> Array | None:
    """Return `rows` as one array, if it has a single NumPy dtype and exactly the features of `schema`.

    Returns None if a feature has a category or a unit, which needs parsing.
    """
    if any(feature.category or feature.unit for feature in schema.features):
        return None
    if hasattr(rows, "columns") and list(rows.columns) == [feature.column for feature in schema.features]:
        dtype, *other_dtypes = set(rows.dtypes)
        return rows.to_numpy() if isinstance(dtype, np.dtype) and not other_dtypes else None
    array = rows if type(rows) is np.ndarray else _convert_float_rows(rows)
    return array if array is not None and array.shape[1:] == (len(schema.features),) else None


def _convert_float_rows(rows: Any) -> Array | None:
    """Return `rows` as an array if it is a list of equally long lists of Python floats, or else None."""
    if type(rows) is not list or set(map(type, rows)) != {list} or len(set(map(len, rows))) != 1:
        return None
    values = list(chain.from_iterable(rows))
    if set(map(type, values)) != {float}:
        return None
    return np.fromiter(values, float, len(values)).reshape(len(rows), -1)


def parse_label(name: str) -> Any:
    """Return the class name `name` as an int, a float or a bool if Python spells one that way, or as text."""
    for number_type in (int, float):
        with suppress(ValueError):
            if str(number_type(name)) == name.removeprefix("+") and name[-1].isdigit():
                return number_type(name)
    return {"true": True, "false": False}.get(name.lower(), name)


def _split_array(array: Array) -> tuple[list[TypedColumn], Array | None]:
    """Return the columns of the two-dimensional `array`, and if it is numeric, the numbers that they view."""
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    if (numbers := convert_numeric_array(array)) is None:
        return [TypedColumn.from_array(column) for column in array.T], None
    pairs = zip(array.T, numbers.T, strict=True)
    return [TypedColumn(values, NUMERIC, column) for values, column in pairs], numbers


def _split_rows(rows: Iterable[Any]) -> list[TypedColumn]:
    """Return the columns of `rows`, each of which is a flat collection or a single value."""
    if hasattr(rows, "to_numpy"):
        return [TypedColumn.from_series(rows)]
    if isinstance(rows, np.ndarray) and rows.ndim == 1 and rows.dtype.kind not in "OV":
        return [TypedColumn.from_array(rows)]
    table = [row if type(row) in (list, tuple) else _list_values(row) for row in rows]
    for value in table[0] if table else ():
        if isinstance(value, Mapping) or (_is_collection(value) and np.size(value) > 1):
            raise InputError(
                f"each row must be a flat list of values, and one holds a {type(value).__name__}"
            )
    for number, row in enumerate(table, 1):
        if len(row) != len(table[0]):
            raise InputError(
                f"row {number:,} has {format_count(len(row), 'value')}, and row 1 has {len(table[0])}"
            )
    return [TypedColumn.from_list(list(column)) for column in zip(*table, strict=True)]


def _convert_labels(labels: Any) -> tuple[TypedColumn, str]:
    """Return the column and the name of `labels`, which are flat or one column wide. A tuple is a label."""
    if getattr(labels, "ndim", 1) == 2:
        if labels.shape[1] != 1:
            raise InputError(f"each label must be one value, not {labels.shape[1]}")
        labels = labels.iloc[:, 0] if hasattr(labels, "columns") else np.ravel(labels)
    name = getattr(labels, "name", None)
    name = (normalize_text(name) if isinstance(name, str) else "") or "y"
    if hasattr(labels, "to_numpy"):
        column = TypedColumn.from_series(labels)
    elif isinstance(labels, np.ndarray) and labels.ndim == 1 and labels.dtype != object:
        column = TypedColumn.from_array(labels)
    else:
        values = list(labels)
        if any(issubclass(label_type, list | np.ndarray) for label_type in set(map(type, values))):
            values = list(map(_unwrap_label, values))
        column = TypedColumn.from_list(values)
    return column, name


def _unwrap_label(label: Any) -> Any:
    """Return the single value in `label`, if it is a list or an array; otherwise `label` itself."""
    values = _list_values(label) if isinstance(label, list | np.ndarray) else [label]
    if len(values) != 1:
        raise InputError(f"each label must be one value, not {len(values)}")
    return values[0]


def _match_names_by_position(schema: Schema, count: int, *, may_include_label: bool) -> Sequence[str]:
    """Return the names in `schema` of `count` unnamed columns: its feature columns, or all of its columns."""
    candidates = [
        schema.feature_columns,
        tuple(name for name in schema.columns if name not in schema.output_columns),
    ]
    if may_include_label:
        candidates.append(schema.columns)
    for names in candidates:
        if len(names) == count:
            return names
    raise InputError(f"each row needs {format_count(len(schema.feature_columns), 'value')}, not {count}")


def _get_row_cells(text_cells: dict[int, list[str]], column_count: int, row_number: int) -> list[str]:
    """Return the cells of row `row_number` for the columns in `text_cells`, and "" for the others."""
    return [text_cells[index][row_number - 1] if index in text_cells else "" for index in range(column_count)]


def _is_collection(value: Any) -> bool:
    """Return whether `value` is an iterable of values, and not text, a mapping or a scalar array."""
    return (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) > 0
    )


def _list_values(row: Any) -> list[Any]:
    """Return the values in `row`, or a list of `row` alone if it is a single value."""
    if isinstance(row, np.void):  # a record of a structured array
        return [row[name] for name in row.dtype.names or ()]
    if not _is_collection(row):
        return [row]
    # Iterating over an array keeps float32 values, which `tolist` would widen to 0.10000000149011612.
    return list(row.to_numpy() if hasattr(row, "to_numpy") else row)
