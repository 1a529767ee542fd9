"""The entry points for reading a table file: as training rows, as test rows, or as rows to predict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.dataset_builder import build_training_dataset
from perceptron.io.tables.inference_rows import InferenceRows as InferenceRows
from perceptron.io.tables.inference_rows import read_rows_for_schema
from perceptron.io.tables.layout_detection import detect_layout as detect_layout
from perceptron.io.tables.line_reader import ProgressCallback, TableText
from perceptron.io.tables.row_parser import RowParser
from perceptron.io.tables.source import TableSource
from perceptron.text_format import sanitize_text

DEFAULT_OPTIONS = TableOptions()


def read_dataset(
    source: TableSource, options: TableOptions, progress: ProgressCallback | None = None
) -> Dataset:
    """Return the training dataset that `options` selects from `source`.

    `progress` is called with the fraction that has been read. Every InputError starts with the file's name.
    """
    with prefix_errors(source.name):
        dataset = parse_dataset(source.name, source.read_table(options), options, progress)
    return _record_input_path(dataset, source)


def parse_dataset(
    name: str, text: TableText, options: TableOptions, progress: ProgressCallback | None = None
) -> Dataset:
    """Return the training dataset `name` that `options` selects from the decoded table `text`."""
    layout = detect_layout(text, options.header)
    return build_training_dataset(
        name, layout, options, lambda parsers: RowParser(text, layout, parsers).parse_rows(progress)
    )


def read_test_dataset(
    source: TableSource,
    schema: Schema,
    progress: ProgressCallback | None = None,
    options: TableOptions = DEFAULT_OPTIONS,
) -> Dataset:
    """Return the labelled rows of `source`, encoded by `schema`.

    Of `options`, only `sheet`, `encoding` and `missing` apply. With `missing`, most rows may be dropped.
    """
    with prefix_errors(source.name):
        rows = read_rows_for_schema(
            source.name,
            source.read_table(options, schema.columns),
            schema,
            with_label=True,
            allow_mostly_dropped=bool(options.missing),
            progress=progress,
        )
    return _record_input_path(rows.dataset, source)


def read_inference_rows(
    source: TableSource,
    schema: Schema,
    progress: ProgressCallback | None = None,
    options: TableOptions = DEFAULT_OPTIONS,
) -> InferenceRows:
    """Return the rows of `source` to predict, encoded by `schema`.

    Of `options`, only `sheet` and `encoding` apply.
    """
    with prefix_errors(source.name):
        text = source.read_table(options, schema.columns)
        return read_rows_for_schema(
            source.name, text, schema, with_label=False, allow_mostly_dropped=True, progress=progress
        )


def _record_input_path(dataset: Dataset, source: TableSource) -> Dataset:
    """Return `dataset` with the file behind `source`, if there is one, as its `input_paths`."""
    if source.path is None and source.name == "standard input":
        return replace(dataset, input_paths=(Path("/dev/stdin").resolve(),))  # it may be a redirected file
    return replace(dataset, input_paths=(source.path,) if source.path else ())


@contextmanager
def prefix_errors(file_name: str) -> Iterator[None]:
    """Put `file_name` before the message of any InputError that is raised in the context."""
    try:
        yield
    except InputError as error:
        error.args = (f"{sanitize_text(file_name)}: " + error.message,)
        raise
