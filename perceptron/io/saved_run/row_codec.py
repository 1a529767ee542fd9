"""Lossless encoding of a dataset's rows in a saved run: editable text, or packed binary for a large table."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron.data.dataset import Dataset, Schema, SourceDigits
from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.io.saved_run.schema import PackedRows
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.numeric_targets import check_target_range
from perceptron.number_format import MAX_NUMBER_LENGTH, count_decimal_places, format_exact, to_fraction
from perceptron.text_format import format_count, quote_text

MAX_TEXT_CELLS = 300_000
FLOAT64_DIGITS = 15  # every decimal of this many digits survives a round trip through float64
MAX_CELL_LENGTH = 2 * MAX_NUMBER_LENGTH  # the longest input number, written without its exponent


def encode_rows(dataset: Dataset) -> str | PackedRows:
    """Return the rows of `dataset` packed if it is large and packing is lossless, and otherwise as text."""
    matrix = dataset.matrix
    is_large = matrix.array.size > MAX_TEXT_CELLS
    if is_large and matrix.array.dtype.kind == "i" and dataset.source_digits is None:
        return _pack_rows(matrix, dataset.labels)
    if dataset.source_digits is not None or not _fits_float64(matrix):
        return _format_rows(map(dataset.format_exact_row, range(len(dataset))), dataset.labels)
    if is_large:
        return _pack_rows(matrix.float_matrix, dataset.labels)
    return _format_rows((map(repr, row) for row in matrix.float_matrix.array.tolist()), dataset.labels)


def decode_rows(encoded: str | PackedRows, schema: Schema, row_count: int, *, uses_floats: bool) -> Dataset:
    """Return the unnamed dataset that `encoded` holds, in float64 if `uses_floats` and otherwise exact.

    `row_count` gives the shape of packed rows; text has its own.
    """
    if isinstance(encoded, str):
        return _parse_rows(encoded, schema, uses_floats=uses_floats)
    dataset = _unpack_rows(encoded, schema, row_count)
    return replace(
        dataset, matrix=dataset.matrix.float_matrix if uses_floats else dataset.matrix.exact_matrix
    )


def encode_targets(target_values: Array) -> str:
    """Return one comma-separated line for each row of `target_values`."""
    return "".join(", ".join(map(format_exact, row)) + "\n" for row in target_values.tolist())


def decode_targets(text: str, row_count: int, target_count: int) -> Array:
    """Return the targets in `text`, which must have `row_count` lines of `target_count` numbers."""
    rows = [line.split(",") for line in _list_data_lines(text)]
    if len(rows) != row_count or any(len(row) != target_count for row in rows):
        raise InputError(f"the targets must be {row_count:,} lines of {format_count(target_count, 'number')}")
    values = np.array([[_parse_cell(cell, index) for cell in row] for index, row in enumerate(rows)])
    check_target_range(values)
    return values.reshape(row_count, target_count)


def _list_data_lines(text: str) -> list[str]:
    """Return the stripped lines of `text` that are neither blank nor comments."""
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


def _fits_float64(matrix: Matrix) -> bool:
    """Return whether every cell of `matrix` is the shortest decimal of some float64."""
    if matrix.scale is None:
        return True
    places = count_decimal_places(Fraction(1, matrix.scale)) or 0
    if max(matrix.column_max_abs) * 10**places < matrix.scale * 10**FLOAT64_DIGITS:
        return True
    values = map(matrix.unscale_cell, set(matrix.array.flat))
    return all(to_fraction(float(value)) == value for value in values)


def _format_rows(rows: Iterable[Iterable[str]], labels: bytes) -> str:
    """Return one comma-separated line for each of `rows`, ending in its class index from `labels`."""
    lines = (f"{', '.join(row)}, {label}\n" for row, label in zip(rows, labels, strict=True))
    return "".join(lines).replace(".0,", ",")


def _pack_rows(matrix: Matrix, labels: bytes) -> PackedRows:
    """Return the cells of `matrix`, which must not be Python objects, and `labels` in packed form."""
    type_code = matrix.array.dtype.str[1:]
    compressor = zlib.compressobj(1)
    data = compressor.compress(np.ascontiguousarray(matrix.array, f"<{type_code}").data)
    data += compressor.compress(labels) + compressor.flush()
    return PackedRows(type_code, str(matrix.scale or ""), b64encode(data).decode())  # type: ignore[arg-type]


def _unpack_rows(packed: PackedRows, schema: Schema, row_count: int) -> Dataset:
    """Return the `row_count` rows in `packed`. No more than their size is decompressed."""
    feature_count = len(schema.features)
    check_shape(row_count, feature_count)
    cell_type = np.dtype(f"<{packed.cell_type}")
    cells_size = row_count * feature_count * cell_type.itemsize
    try:
        data = zlib.decompressobj().decompress(b64decode(packed.payload), cells_size + row_count + 1)
    except (zlib.error, ValueError) as error:
        raise InputError(f"the packed rows are damaged ({error})") from None
    if len(data) != cells_size + row_count:
        raise InputError(f"the packed rows are damaged: their size doesn't match 'rows' = {row_count}")
    cells, labels = np.frombuffer(data[:cells_size], cell_type), data[cells_size:]
    if not np.isfinite(cells).all() or max(labels, default=0) >= len(schema.classes.names):
        raise InputError("the packed rows are damaged: a cell or a class index is out of range")
    scale = None if packed.cell_type == "f8" else int(packed.scale or 1)
    return Dataset("", schema, Matrix.from_array(cells.reshape(-1, feature_count), scale), labels)


def _parse_rows(text: str, schema: Schema, *, uses_floats: bool) -> Dataset:
    """Parse the rows in `text`. The table reader is not used, so its rules can't change a saved run."""
    feature_count = len(schema.features)
    lines = _list_data_lines(text)
    check_shape(len(lines), feature_count)
    table = np.empty((len(lines), feature_count + 1))
    has_long_cells = False
    for index, line in enumerate(lines):
        cells = line.split(",")
        if len(cells) != feature_count + 1:
            raise InputError(
                f"row {index + 1} has {len(cells)} cells, not {feature_count} features and a label"
            )
        try:
            table[index] = list(map(float, cells))
        except ValueError:
            table[index] = [_parse_cell(cell, index) for cell in cells]
        has_long_cells = has_long_cells or max(map(len, cells)) > FLOAT64_DIGITS
    _check_values(table, lines, len(schema.classes.names))

    def read_long_cells(row_number: int) -> Sequence[str]:
        """Return the cells of the 1-based `row_number` that float64 may not hold, and "" for the rest."""
        cells = map(str.strip, lines[row_number - 1].split(",")[:-1])
        return [
            cell if FLOAT64_DIGITS < len(cell) <= MAX_CELL_LENGTH and float(cell) else "" for cell in cells
        ]

    labels = table[:, -1].astype(np.uint8).tobytes()
    dataset = Dataset("", schema, Matrix.from_array(table[:, :-1], None), labels)
    if not has_long_cells:
        return dataset if uses_floats else replace(dataset, matrix=dataset.matrix.exact_matrix)
    dataset = replace(dataset, source_digits=SourceDigits(np.arange(1, len(lines) + 1), read_long_cells))
    if uses_floats:
        return dataset
    exact_matrix = Matrix.from_rows(map(dataset.get_exact_row, range(len(lines))), feature_count)
    return replace(dataset, matrix=exact_matrix, source_digits=None)


def _parse_cell(cell: str, row_index: int) -> float:
    try:
        return float(cell)
    except ValueError:
        raise InputError(f"row {row_index + 1}: {quote_text(cell.strip())} is not a number") from None


def _check_values(table: Array, lines: Sequence[str], class_count: int) -> None:
    """Raise InputError for the first row of `table` with a non-finite cell or an invalid class index."""
    is_valid = np.isfinite(table).all(axis=1) & np.isin(table[:, -1], range(class_count))
    if not is_valid.all():
        index = int(is_valid.argmin())
        raise InputError(
            f"row {index + 1}, {quote_text(lines[index])}, must have finite numbers "
            f"and a class index from 0 to {class_count - 1}"
        )
