"""Standard output and standard error: their encoding, notices and JSON."""

from __future__ import annotations

import errno
import json
import sys
from array import array
from collections.abc import Iterable
from fractions import Fraction
from io import TextIOWrapper
from math import isfinite

from perceptron.messages import render_message
from perceptron.number_format import format_exact
from perceptron.text_format import sanitize_text
from tui.formatting.options import format_as_flag
from tui.rendering.ascii_fallback import ASCII_ERROR_HANDLER

IS_WINDOWS = sys.platform == "win32"
JSON_CHUNK_SIZE = 10_000  # array items converted to Python integers at a time


def configure_streams() -> None:
    """Make standard output and error write UTF-8 to pipes and files.

    A terminal keeps its own encoding, and gets an ASCII fallback for each character outside it.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors=ASCII_ERROR_HANDLER
            )


def is_broken_pipe(error: OSError) -> bool:
    """Return whether `error` came from writing to a closed pipe, which Windows reports as EINVAL."""
    is_windows_pipe_error = IS_WINDOWS and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_pipe_error


def print_notice(message: str) -> None:
    """Print `message` to standard error, with options worded as flags and control characters removed."""
    print(sanitize_text(render_message(message, format_as_flag)), file=sys.stderr)


def write_utf8(chunks: Iterable[str]) -> None:
    """Write `chunks` of a file's contents to standard output as UTF-8, even on a terminal."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    sys.stdout.writelines(chunks)


def format_json(value: object) -> str:
    """Return `value` as JSON. Exact numbers keep every digit, and non-finite floats become null."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {format_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, array):
        chunks = (value[start : start + JSON_CHUNK_SIZE] for start in range(0, len(value), JSON_CHUNK_SIZE))
        return "[" + ", ".join(json.dumps(chunk.tolist()).strip("[]") for chunk in chunks) + "]"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(format_json, value)) + "]"
    if isinstance(value, float) and not isfinite(value):
        return "null"
    if isinstance(value, Fraction | float | int) and not isinstance(value, bool):
        return format_exact(value)
    return json.dumps(value)
