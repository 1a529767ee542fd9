"""A table as UTF-8 text, with sequential and random access to its lines."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from perceptron.io.tables.declared_types import DeclaredType
from perceptron.io.tables.limits import MAX_LINE_BYTES

ProgressCallback = Callable[[float], None]
# Matches up to a quote that opens a cell and is never closed. A quote inside a cell, as in 12", is text.
_BALANCED_QUOTES = re.compile(r'(?:[^"]++|(?<=[^\n,;\t| ])"|"(?:[^"]++|"")*+")*+')


@dataclass(frozen=True)
class TableText:
    """Delimited UTF-8 text, and what its source format says about it. Lines are numbered from 1.

    Attributes:
        data: The text.
        delimiter: The delimiter, or None if it has to be detected.
        header: "yes" or "no" if the format says whether there is a header row.
        column_names: The names, if the format declares them outside the rows. Every record is then a row.
        column_types: The declared type of each column, if the format has types.
        notes: Notices about how the file was converted.
        detect_pandas_index: Whether a header one name short may be pandas' rather than only R's.
    """

    data: bytes
    delimiter: str | None = None
    header: str = ""
    column_names: tuple[str, ...] = ()
    column_types: tuple[DeclaredType | None, ...] = ()
    notes: tuple[str, ...] = ()
    detect_pandas_index: bool = True

    def iter_chunks(
        self, chunk_size: int, first_line: int = 1, progress: ProgressCallback | None = None
    ) -> Iterator[tuple[int, list[str]]]:
        """Yield (first line number, lines) for chunks of about `chunk_size` characters, from `first_line`.

        A chunk doesn't end inside a quoted cell. `progress` is called with the fraction that has been read.
        """
        stream = io.BytesIO(self.data)
        lines = io.TextIOWrapper(stream, "utf-8")
        for _ in islice(lines, first_line - 1):
            pass
        while chunk := lines.readlines(chunk_size):
            is_quote_open, extra_length = _has_open_quote("".join(chunk)), 0
            while is_quote_open and extra_length < MAX_LINE_BYTES and (line := lines.readline()):
                chunk.append(line)
                extra_length += len(line)
                is_quote_open = _has_open_quote(f'"{line}')
            if not chunk[-1].endswith("\n"):
                chunk[-1] += "\n"
            yield first_line, chunk
            first_line += len(chunk)
            if progress:
                progress(stream.tell() / len(self.data))

    def iter_lines(self) -> Iterator[str]:
        """Yield every physical line, without its line ending."""
        return (line.removesuffix("\n") for line in io.TextIOWrapper(io.BytesIO(self.data), "utf-8"))

    def iter_lines_from(self, line_number: int) -> Iterator[str]:
        """Yield the lines from `line_number` on. After the first call, seeking takes constant time."""
        stream = io.BytesIO(self.data)
        stream.seek(self._line_offsets[line_number - 1])
        return io.TextIOWrapper(stream, "utf-8")

    @cached_property
    def _line_offsets(self) -> NDArray[np.int64]:
        return np.cumsum([0, *map(len, self.data.splitlines(keepends=True))])


def encode_lines(lines: Iterable[str]) -> bytes:
    """Return `lines` as UTF-8 text, each followed by a line feed."""
    output = io.BytesIO()
    output.writelines(f"{line}\n".encode(errors="replace") for line in lines)
    return output.getvalue()


def quote_cell(cell: str) -> str:
    """Return `cell` as a CSV field: in double quotes if it contains a quote, a comma or a bar."""
    if '"' in cell or "," in cell or "|" in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell


def _has_open_quote(text: str) -> bool:
    """Return whether `text` ends inside a quoted cell."""
    return '"' in text and not _BALANCED_QUOTES.fullmatch(text)
