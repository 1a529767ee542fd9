"""The bytes of an input file, and their conversion to text or to a table."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.archives import WORKBOOK_SIGNATURES as WORKBOOK_SIGNATURES
from perceptron.io.tables.archives import extract_table_bytes
from perceptron.io.tables.decoding import decode_bytes, detect_encoding
from perceptron.io.tables.formats import convert_to_table, normalize_delimited_text
from perceptron.io.tables.limits import (
    MARKER_SEARCH_BYTES,
    MAX_BYTES,
    MAX_SAVED_RUN_BYTES,
    check_byte_count,
    check_lines,
    has_saved_run_marker,
)
from perceptron.io.tables.line_reader import TableText as TableText
from perceptron.messages import mention_option
from perceptron.text_format import quote_text

_BINARY_CHECK_LENGTH = 1024


@dataclass(frozen=True)
class TableSource:
    """The contents of a file, a pipe or an upload.

    Attributes:
        name: The name to use in messages.
        data: The raw bytes.
        path: The resolved path, if `data` came from a regular file.
        table_text: The table, if the caller has already converted `data`.
    """

    name: str
    data: bytes
    path: Path | None = None
    table_text: TableText | None = None

    @classmethod
    def from_path(cls, path: str) -> TableSource:
        """Read the file at `path`, or standard input if `path` is "-".

        Raises InputError if it can't be read, or is over the size limit.
        """
        try:
            if path != "-":
                return cls._read_file(Path(path).expanduser())
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"can't read {path}: {getattr(error, 'strerror', None) or error}") from None
        check_byte_count(len(data), "standard input", MAX_BYTES)
        return cls("standard input", data)

    @classmethod
    def _read_file(cls, path: Path) -> TableSource:
        with path.open("rb") as file:
            is_saved_run = has_saved_run_marker(file.peek(MARKER_SEARCH_BYTES))
            max_bytes = MAX_SAVED_RUN_BYTES if is_saved_run else MAX_BYTES
            size = path.stat().st_size
            check_byte_count(size, path.name, max_bytes)
            # A pipe or a device has no size to check in advance.
            data = file.read() if size and path.is_file() else file.read(max_bytes + 1)
        check_byte_count(len(data), path.name, max_bytes)
        return cls(path.name, data, path.resolve() if path.is_file() else None)

    @cached_property
    def sha256(self) -> str:
        """The SHA-256 digest of `data`, in hexadecimal."""
        from hashlib import sha256

        return sha256(self.data).hexdigest()

    def decode_text(self) -> str:
        """Return `data` decoded from its detected encoding."""
        try:
            return decode_bytes(self.data, detect_encoding(self.data))
        except InputError as error:
            raise InputError(f"{self.name}: " + error.message) from None

    @cached_property
    def plain_table(self) -> TableText:
        """The result of `read_plain_table` under the default size limit."""
        return self.read_plain_table()

    def read_plain_table(self, max_bytes: int | None = None) -> TableText:
        """Return the sheet or the delimited text in the file, without interpreting ARFF, libsvm or JSON.

        Raises InputError if the file is over `max_bytes`, packed or unpacked.
        """
        check_byte_count(len(self.data), "the file", max_bytes)
        return self._convert_bytes(_convert_plain_text, max_bytes=max_bytes)

    def read_table(self, options: TableOptions, expected_columns: Sequence[str] = ()) -> TableText:
        """Return the table in the file, using the sheet and the encoding in `options`. Results are cached.

        `expected_columns` are a trained model's columns, some of which a sparse file may omit.
        """
        if self.table_text:
            return self.table_text
        key = (options.sheet, options.encoding, *expected_columns)
        if key not in self._table_cache:
            convert_text = partial(convert_to_table, expected_columns=expected_columns)
            self._table_cache[key] = self._convert_bytes(convert_text, options.sheet, options.encoding)
        return self._table_cache[key]

    @cached_property
    def _table_cache(self) -> dict[tuple[str, ...], TableText]:
        return {}

    def _convert_bytes(
        self,
        convert_text: Callable[[bytes], TableText],
        sheet_name: str = "",
        encoding: str = "",
        max_bytes: int | None = None,
    ) -> TableText:
        """Unpack the file, and return the workbook's sheet or the result of `convert_text` on its UTF-8."""
        data, member_name = extract_table_bytes(self.data, max_bytes)
        notes = [f"Read {quote_text(member_name)} from the zip archive."] if member_name else []
        if data.startswith(WORKBOOK_SIGNATURES):
            from perceptron.io.tables.workbook import convert_workbook

            text = convert_workbook(data, sheet_name, max_bytes)
        elif sheet_name:
            raise InputError(mention_option("sheet") + ": it is not a workbook, so it has no sheets")
        else:
            used_encoding = encoding or detect_encoding(data)
            text = convert_text(_transcode_to_utf8(data, used_encoding))
            if not encoding and not used_encoding.lower().startswith("utf"):
                notes.append(
                    f"Read as {used_encoding}; if letters look wrong, name another with "
                    + mention_option("encoding")
                    + "."
                )
        return replace(text, notes=(*notes, *text.notes))


def _transcode_to_utf8(data: bytes, encoding: str) -> bytes:
    """Return `data`, which is text in `encoding`, as UTF-8. Raises InputError if it is binary."""
    text = decode_bytes(data, encoding)
    if "\0" in text[:_BINARY_CHECK_LENGTH]:
        raise InputError(
            "it is neither text nor a workbook: it has NUL bytes. For UTF-16 without a byte order mark, use "
            + mention_option("encoding", "utf-16-le")
        )
    # Reusing `data` avoids holding a second copy of a large file.
    return data.removeprefix(codecs.BOM_UTF8) if encoding == "utf-8" else text.encode(errors="replace")


def _convert_plain_text(data: bytes) -> TableText:
    """Return the UTF-8 `data` as delimited text, after checking the limits on its lines."""
    check_lines(data)
    return normalize_delimited_text(data)
