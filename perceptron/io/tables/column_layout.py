"""What is known about a table's columns before its rows are parsed, for a file or an in-memory table."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

from perceptron.io.tables.cell_parser import NumberNotation, is_number, split_unit
from perceptron.io.tables.declared_types import DeclaredType

UNNAMED_COLUMN = re.compile(r"(unnamed: ?\d+|\.\.\.\d+)?", re.IGNORECASE)


class ColumnLayout(ABC):
    """The names, declared types and first cells of a table's columns. Columns are indexed from 0."""

    row_noun: ClassVar[str] = "line"  # how messages refer to a row's position
    delimiter: str
    column_count: int
    header: tuple[str, ...]  # empty if there is none
    column_types: tuple[DeclaredType | None, ...]  # empty if none is declared
    id_columns: tuple[int, ...]  # the columns that only identify the rows
    sample_rows: list[list[str]]  # the first complete rows

    @abstractmethod
    def get_sample_column(self, index: int) -> list[str]:
        """Return the cells of column `index` in the sample rows."""

    def get_declared_type(self, index: int) -> DeclaredType | None:
        """Return the declared type of column `index`, or None if its type has to be inferred."""
        return self.column_types[index] if self.column_types else None

    @property
    def row_number_candidate(self) -> int | None:
        """The column that is excluded from the features if it turns out to count the rows."""
        return self.data_columns[0]

    @cached_property
    def nonempty_columns(self) -> list[int]:
        """The columns that have a name or any value."""
        return [
            index
            for index in range(self.column_count)
            if (self.header and self.header[index].strip())
            or any(cell.strip() for cell in self.get_sample_column(index))
        ]

    @cached_property
    def index_columns(self) -> list[int]:
        """The unnamed leading columns in which R and pandas write a row index."""
        indices = []
        for index in self.nonempty_columns[:-1] if self.header else ():
            if not UNNAMED_COLUMN.fullmatch(self.header[index]):
                break
            if any(is_number(cell) and not cell.strip().isdigit() for cell in self.get_sample_column(index)):
                break
            indices.append(index)
        return indices

    @cached_property
    def data_columns(self) -> list[int]:
        """The columns that can be a feature or the label."""
        return [index for index in self.nonempty_columns if index not in self.index_columns]

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """A distinct name for every column: its header, or x1, x2, ... if it has none."""
        names_by_key: dict[str, str] = {}
        default_names = {index: f"x{number}" for number, index in enumerate(self.data_columns, 1)}
        for index in range(self.column_count):
            name = self.header[index] if self.header else ""
            name = name or default_names.get(index, f"column {index + 1}")
            while name.casefold() in names_by_key:
                name = f"{name} ({index + 1})"
            names_by_key[name.casefold()] = name
        return tuple(names_by_key.values())

    @cached_property
    def notation(self) -> NumberNotation:
        """The notation of the numbers that have no unit."""
        columns = [self.get_sample_column(index) for index in self.nonempty_columns]
        return NumberNotation.infer_from_columns(columns, self.delimiter)

    @cached_property
    def unit_notation(self) -> NumberNotation:
        """The notation of all numbers, including those that have a unit."""
        columns = [
            [split_unit(cell.strip())[0] for cell in self.get_sample_column(index)]
            for index in self.nonempty_columns
        ]
        return NumberNotation.infer_from_columns(columns, self.delimiter)
