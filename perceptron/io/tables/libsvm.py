"""Conversion of libsvm (SVMlight) rows, `label index:value ...`, to comma-separated text."""

import re
from collections.abc import Sequence

from perceptron.errors import InputError
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.line_reader import TableText, encode_lines
from perceptron.text_format import quote_text

_ROW = re.compile(
    r"(?:(?:[-+]?\d++(?:,[-+]?\d++)++|[^\s:,;]++)\s++)?(?:(?:qid|\d++):[-+.\deE]++\s*+)++(?:#.*)?"
)


def is_libsvm_row(line: str) -> bool:
    """Return whether `line` is an optional label followed by index:value pairs."""
    return _ROW.fullmatch(line) is not None


def convert_libsvm(text: TableText, expected_columns: Sequence[str]) -> TableText:
    """Return `text` as a dense table, with 0 for each omitted pair and the label last.

    The table also has every x1, x2, ... in `expected_columns`, which a test file may never mention.
    """
    rows = [line.partition("#")[0] for line in text.iter_lines()]
    used_indices = {int(index) for row in rows for index in set(re.findall(r"(?<!\S)(\d{1,18}):", row))}
    used_indices |= {int(name[1:]) for name in expected_columns if re.fullmatch(r"x\d{1,4}", name)}
    indices = range(min({1, *used_indices}), max({1, *used_indices}) + 1)
    check_shape(sum(map(bool, rows)), len(indices))
    zero_cells = dict.fromkeys(map(str, indices), "0")
    data = encode_lines(_densify_row(row, number, zero_cells) for number, row in enumerate(rows, 1))
    return TableText(
        data, delimiter=",", header="no", column_names=(*(f"x{index}" for index in indices), "y")
    )


def _densify_row(row: str, line_number: int, zero_cells: dict[str, str]) -> str:
    """Return `row` as a comma-separated line, with a cell for each index in `zero_cells`."""
    pairs = row.split()
    if not pairs:
        return ""
    label = "" if ":" in pairs[0] else pairs.pop(0)
    if "," in label:
        raise InputError(
            f"line {line_number} has the labels {quote_text(label)}: multilabel libsvm is not supported"
        )
    cells = zero_cells.copy()
    for pair in pairs:
        index, _, value = pair.partition(":")
        if index == "qid":  # groups rows for ranking; not a feature
            continue
        if index not in cells or not value:
            raise InputError(f"line {line_number}: {quote_text(pair)} is not a libsvm index:value pair")
        cells[index] = value
    return ",".join([*cells.values(), label])
