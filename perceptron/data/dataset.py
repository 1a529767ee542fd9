"""A dataset: a feature matrix, a class index for each row, and the schema that relates them to a table."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.number_format import Number, format_exact, to_fraction

MAX_FEATURES = 1_000
MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Feature:
    """One column of a feature matrix, and how it is computed from the table's column `column`."""

    column: str
    category: str = ""  # if set, the feature is one-hot: 1 where the column has this category
    unit: str = ""  # the unit that every number in the column has, such as % or kg
    fill_value: Number | None = None  # replaces a missing value; if None, the row is dropped

    @property
    def name(self) -> str:
        """The column's name, followed by `=category` for a one-hot feature."""
        return f"{self.column}={self.category}" if self.category else self.column


@dataclass(frozen=True)
class ClassLabels:
    """The values of the label column that belong to each class."""

    positive: str = "1"
    negatives: tuple[str, ...] = ("0",)
    multiclass_names: tuple[str, ...] = ()  # if set, every class in sorted order, in place of the two above
    is_subset: bool = False  # the user excluded the rows with any other label, so test rows are filtered too

    @property
    def is_bipolar(self) -> bool:
        """Whether the labels are -1 and +1, however they are spelled."""
        return re.fullmatch(r"[-−]1([.,]0*)? \+?1([.,]0*)?", " ".join(self.names)) is not None

    @property
    def names(self) -> tuple[str, ...]:
        """The display name of each class, by class index."""
        negative_name = self.negatives[0] if len(self.negatives) == 1 else f"not {self.positive}"
        return self.multiclass_names or (negative_name, self.positive)

    @property
    def label_values(self) -> tuple[str, ...]:
        """Every value of the label column that belongs to a class."""
        return self.multiclass_names or (*self.negatives, self.positive)


@dataclass(frozen=True)
class Schema:
    """How a table's columns map to features and classes, so that new rows are encoded the same way."""

    features: tuple[Feature, ...]
    label: str  # the name of the label column
    classes: ClassLabels
    columns: tuple[str, ...]  # the names of all of the table's columns, used or not
    target_columns: tuple[str, ...] = ()  # the numeric targets; if set, `label` and `classes` are unused

    @classmethod
    def from_feature_names(cls, names: Sequence[str], label: str = "y") -> Schema:
        """Return the schema of the numeric columns `names`, followed by a column `label` of 0 and 1."""
        return cls(tuple(map(Feature, names)), label, ClassLabels(), (*names, label))

    @property
    def output_columns(self) -> tuple[str, ...]:
        """The names of the columns that a model learns: the numeric targets, or else the label."""
        return self.target_columns or (self.label,)

    @property
    def feature_columns(self) -> tuple[str, ...]:
        """The distinct names of the columns that the features are computed from."""
        return tuple(dict.fromkeys(feature.column for feature in self.features))


@dataclass(frozen=True)
class TableOptions:
    """The user's options for reading a table. A column is given by its name, or by its number from 1."""

    label: str = ""  # the label column; by default, the last
    positive: str = ""  # the label value that is class 1
    target: tuple[str, ...] = ()  # columns to learn as numbers, instead of a label
    features: tuple[str, ...] = ()  # the feature columns; by default, all others but identifiers
    ignore: tuple[str, ...] = ()  # columns to exclude
    header: str = ""  # "yes" or "no" to override header detection
    missing: str = ""  # "drop" or "fill"
    words: tuple[str, ...] = ()  # columns to treat as categorical
    classes: tuple[str, ...] = ()  # the label values whose rows are kept; by default, all
    sheet: str = ""
    encoding: str = ""
    multiclass: bool = False  # the learner takes more than two classes, so `positive` is not required
    unlabelled: bool = False  # there is nothing to learn, and every column is a feature


@dataclass(frozen=True, eq=False)
class SourceDigits:
    """Access to the source's own digits, for a matrix of floats that may have rounded them.

    Attributes:
        line_numbers: Each row's line in the source; 0 for a row that was added later.
        read_cells: Returns a decimal for each feature at a line number, or "" where the float is exact.
    """

    line_numbers: Array
    read_cells: Callable[[int], Sequence[str]]

    def __getitem__(self, selection: Any) -> SourceDigits:
        """Return the digits of the rows that the NumPy index `selection` picks."""
        return replace(self, line_numbers=self.line_numbers[selection])


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled rows. It is immutable: each edit returns a new dataset."""

    name: str
    schema: Schema
    matrix: Matrix
    labels: bytes  # each row's class index
    description: str = ""
    initial_bias: Fraction = Fraction(0)
    true_weights: tuple[Fraction, ...] = ()  # the weights and bias that generated the labels, if known
    default_positive: str = ""  # if there are many classes, the one that a binary learner takes as class 1
    image_size: str = ""  # such as "8x8", if the features are pixels
    notes: tuple[str, ...] = ()  # notices of what the reader decided or dropped
    dropped_row_count: int = 0
    incomplete_columns: tuple[str, ...] = ()  # the columns whose missing values dropped rows, most first
    source_digits: SourceDigits | None = None
    line_numbers: Array | None = None  # each row's line in its file; None once the rows are edited
    imputed_mask: Array | None = None  # True for each cell of `matrix` that was missing and is filled
    input_paths: tuple[Path, ...] = ()  # the files that it was read from, which no output may replace
    target_values: Array | None = None  # floats, for each of `schema.target_columns`; `labels` are then all 0

    @classmethod
    def from_rows(cls, name: str, schema: Schema, rows: Sequence[Sequence[Number]]) -> Dataset:
        """Return a dataset of `rows`, each of which has its features and then its class index."""
        matrix = Matrix.from_rows((row[:-1] for row in rows), len(schema.features))
        return cls(name, schema, matrix, bytes(int(row[-1]) for row in rows))

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each column of `matrix`."""
        return tuple(feature.name for feature in self.schema.features)

    def get_exact_row(self, index: int) -> tuple[Fraction, ...]:
        """Return the features of row `index` with every digit that the source gave."""
        if self.source_digits is None:
            return tuple(map(to_fraction, self.matrix.get_row(index)))
        return tuple(map(Fraction, self.format_exact_row(index)))

    def format_exact_row(self, index: int) -> list[str]:
        """Return the features of row `index` as decimals, with every digit that the source gave."""
        row = self.matrix.get_row(index)
        line_number = int(self.source_digits.line_numbers[index]) if self.source_digits else 0
        if not (self.source_digits and line_number):
            return list(map(format_exact, row))
        # A value that has been edited no longer equals its source cell.
        return [
            cell if cell and float(cell) == value else format_exact(value)
            for cell, value in zip(self.source_digits.read_cells(line_number), row, strict=True)
        ]

    def select_rows(self, mask: Array) -> Dataset:
        """Return the rows for which `mask` is True. Their filled values are fixed from then on."""
        return replace(
            self,
            matrix=self.matrix.select_rows(mask),
            labels=np.frombuffer(self.labels, np.uint8)[mask].tobytes(),
            source_digits=None if self.source_digits is None else self.source_digits[mask],
            line_numbers=None if self.line_numbers is None else self.line_numbers[mask],
            imputed_mask=None,
            target_values=None if self.target_values is None else self.target_values[mask],
        )

    def to_one_vs_rest(self, positive: str) -> Dataset:
        """Return this multiclass dataset with the class `positive` as 1 and all others as 0."""
        names = self.schema.classes.multiclass_names
        negatives = tuple(name for name in names if name != positive)
        classes = ClassLabels(positive, negatives, is_subset=self.schema.classes.is_subset)
        translation = bytes(name == positive for name in names).ljust(256)
        return replace(
            self, schema=replace(self.schema, classes=classes), labels=self.labels.translate(translation)
        )

    def with_row(self, index: int, inputs: Sequence[Number], label: int) -> Dataset:
        """Return a copy with `inputs` and `label` in row `index`, which is appended if it is `len(self)`."""
        return self._splice_row(index, [inputs], bytes([label]))

    def with_numeric_row(self, index: int, inputs: Sequence[Number], targets: Sequence[Number]) -> Dataset:
        """Return what `with_row` does, for a row that has numeric `targets` instead of a label."""
        assert self.target_values is not None
        parts = (self.target_values[:index], np.array([targets], float), self.target_values[index + 1 :])
        return replace(self.with_row(index, inputs, 0), target_values=np.concatenate(parts))

    def without_row(self, index: int) -> Dataset:
        """Return a copy with row `index` removed."""
        target_values = None if self.target_values is None else np.delete(self.target_values, index, axis=0)
        return replace(self._splice_row(index, [], b""), target_values=target_values)

    def with_next_label(self, index: int) -> Dataset:
        """Return a copy in which row `index` has the next class, wrapping around to class 0."""
        label = (self.labels[index] + 1) % len(self.schema.classes.names)
        return self._apply_edit(index, self.matrix, bytes([label]))

    def _splice_row(self, index: int, rows: list[Sequence[Number]], labels: bytes) -> Dataset:
        """Return a copy with row `index` replaced by `rows` (one or none) and their `labels`."""
        matrix = self.matrix.splice_rows(index, index + 1, Matrix.from_rows(rows, self.matrix.column_count))
        digits = self.source_digits
        if digits and not rows:
            digits = digits[np.arange(len(self)) != index]
        elif digits and index == len(self):
            digits = replace(digits, line_numbers=np.append(digits.line_numbers, 0))
        return replace(self._apply_edit(index, matrix, labels), source_digits=digits, imputed_mask=None)

    def _apply_edit(self, index: int, matrix: Matrix, new_labels: bytes) -> Dataset:
        """Return a copy with `matrix`, `new_labels` in place of label `index`, and no outdated metadata."""
        labels = self.labels[:index] + new_labels + self.labels[index + 1 :]
        return replace(
            self, matrix=matrix, labels=labels, description="", true_weights=(), notes=(), line_numbers=None
        )
