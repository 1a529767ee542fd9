"""CSV output that a spreadsheet can't mistake for formulas."""

import re
from collections.abc import Sequence

from perceptron.io.tables.cell_parser import is_number
from perceptron.text_format import sanitize_text

# Tab-separated cells that need no escaping: negative numbers, and words or numbers with no punctuation.
_SAFE_LINE = re.compile(r"(?:(?:-[\d.]++|\w[\w.]*+)(?:\t|\Z))*+", re.ASCII)
_NEEDS_QUOTING = re.compile(r'[,";]')


def escape_csv_cell(cell: str) -> str:
    """Return `cell` sanitized and quoted for CSV. An apostrophe precedes a formula's =, +, - or @."""
    cell = sanitize_text(cell).strip()
    if cell[:1] in ("=", "+", "-", "@") and not is_number(cell):
        cell = f"'{cell}"
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTING.search(cell) else cell


def format_csv_line(cells: Sequence[str]) -> str:
    """Return `cells` as one CSV line that ends in a newline, each escaped by `escape_csv_cell`."""
    line = "\t".join(cells)  # one match over the whole line is faster than escaping each cell
    if _SAFE_LINE.fullmatch(line) and line.count("\t") == len(cells) - 1:
        return line.replace("\t", ",") + "\n"
    return ",".join(map(escape_csv_cell, cells)) + "\n"
