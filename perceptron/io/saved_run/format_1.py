"""What only saved runs of format 1 need: their implicit settings, and the tables that they refer to."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.errors import InputError
from perceptron.io.saved_run.schema import DataSection, Format1ColumnChoice, TableSection
from perceptron.io.tables.archives import WORKBOOK_SIGNATURES
from perceptron.io.tables.decoding import decode_bytes
from perceptron.io.tables.inference_rows import read_rows_at_columns
from perceptron.io.tables.layout_detection import TableLayout, detect_layout
from perceptron.io.tables.limits import MAX_BYTES
from perceptron.io.tables.line_reader import TableText
from perceptron.io.tables.reader import prefix_errors
from perceptron.io.tables.schema_rows import match_columns
from perceptron.io.tables.source import TableSource
from perceptron.text_format import format_list, mask_unprintable, quote_text

# These learners always had these settings, and the network ignored the user's start and bias.
IMPLICIT_SETTINGS: dict[str, dict[str, Any]] = {
    "logistic": {"ease": 5000},
    "network": {"ease": 5000, "close-enough": "0.2", "start": "zero", "bias": None},
}


def migrate_settings(stored_settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `[settings]` of a format 1 run, with the values that its learner used implicitly."""
    learner_name = str(stored_settings.get("learner")).lower()
    return {**stored_settings, **IMPLICIT_SETTINGS.get(learner_name, {})}


def read_referenced_table(
    section: TableSection,
    schema: Schema,
    saved_run_path: Path | None,
    on_read: Callable[[float], None] | None,
) -> Dataset:
    """Read the table at `section.path`, relative to `saved_run_path`, with the columns of `schema`.

    Raises InputError if its checksum is not `section.sha256`. `on_read` reports progress.
    """
    path = saved_run_path.parent / section.path if saved_run_path else section.path
    source = TableSource.from_path(str(path))
    if source.sha256 != section.sha256:
        raise InputError(f"{source.name} has changed since the run was saved (its checksum differs)")
    columns = None
    if isinstance(section, DataSection):
        columns = TableOptions(**asdict(section.column_choice or Format1ColumnChoice()))
    dataset = read_format_1_dataset(source, schema, columns, on_read)
    matrix = dataset.matrix.float_matrix if section.uses_floats else dataset.matrix
    return replace(dataset, matrix=matrix, input_paths=(source.path,) if source.path else ())


def read_format_1_dataset(
    source: TableSource,
    schema: Schema,
    options: TableOptions | None,
    on_read: Callable[[float], None] | None = None,
) -> Dataset:
    """Return the rows of `source` as a saved run of format 1 with `schema` read them.

    `options` is the run's saved choice of columns, or None if `source` holds its test rows.
    """
    with prefix_errors(source.name):
        text = _convert_to_text(source.data)
        if options is None:
            layout = detect_layout(text, expected_names=schema.feature_columns)
            column_indices = match_columns(layout, schema, with_label=True)
        else:
            layout = detect_layout(text, options.header)
            column_indices = _find_training_columns(layout, schema)
        rows = read_rows_at_columns(
            source.name,
            text,
            layout,
            column_indices,
            schema,
            allow_mostly_dropped=True,
            allow_mixed_booleans=True,
            progress=on_read,
        )
    return rows.dataset


def _find_training_columns(layout: TableLayout, schema: Schema) -> dict[str, int]:
    """Return the index in `layout` of each feature column and the label of `schema`, by position or name."""
    indices = {mask_unprintable(name): index for index, name in enumerate(layout.column_names)}
    indices.update(zip(schema.columns, layout.data_columns, strict=False))
    required_names = [*schema.feature_columns, schema.label]
    if missing_names := [quote_text(name) for name in required_names if name not in indices]:
        raise InputError(f"the table has no column {format_list(missing_names)}")
    return {name: indices[name] for name in required_names}


def _convert_to_text(data: bytes) -> TableText:
    """Return the file `data` as the text that format 1 trained on, including its misreadings."""
    if not data.startswith(WORKBOOK_SIGNATURES):
        return TableText(decode_bytes(data, _detect_encoding(data)).encode(), detect_pandas_index=False)
    from perceptron.io.tables.workbook import encode_tsv, list_sheet_names, load_sheet, open_workbook

    with open_workbook(data) as (workbook, _):
        sheets = (load_sheet(workbook, name) for name in list_sheet_names(workbook, include_hidden=False))
        largest_sheet = max(sheets, key=lambda sheet: sheet.height * (sheet.width - 1))
        rows = largest_sheet.to_python(skip_empty_area=False)
    return TableText(encode_tsv(rows), delimiter="\t", detect_pandas_index=False)


def _detect_encoding(data: bytes) -> str:
    """Return the encoding that format 1 chose: UTF-8 if valid, or else chardet's for the whole of `data`."""
    with suppress(UnicodeError):
        if "\0" not in data.decode()[: 1 << 20]:
            return "utf-8"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    result = chardet.detect(data, encoding_era=era, max_bytes=MAX_BYTES, prefer_superset=True)
    return result["encoding"] or "utf-8"
