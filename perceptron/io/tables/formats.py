"""Detection of a text file's format from its first lines, and conversion to delimited text.

Every conversion keeps each row on its original line, so that messages can give the file's line numbers.
"""

import re
from collections.abc import Iterable, Sequence

from perceptron.io.tables.arff import convert_arff, is_arff
from perceptron.io.tables.cell_parser import is_number
from perceptron.io.tables.json_records import convert_json_records, is_json
from perceptron.io.tables.libsvm import convert_libsvm, is_libsvm_row
from perceptron.io.tables.limits import check_lines
from perceptron.io.tables.line_reader import TableText, encode_lines, quote_cell

_SAMPLE_BYTES = 100_000
_SAMPLE_LINE_COUNT = 100
_MARKDOWN_ALIGNMENT_ROW = re.compile(r"(?=.*\|)\|?(?: *+:?-++:? *+(?:\||$))++")
_QUOTED_ROW = re.compile(r'"((?:[^"]++|"")*+)"[,;]*+')
_SINGLE_QUOTED_CELL = re.compile(r""""[^"]*+"|(?<![^,;\t| ])'((?:[^']|'(?![,;\t| ]|$))*+)'""")


def convert_to_table(data: bytes, expected_columns: Sequence[str] = ()) -> TableText:
    """Return the table in the UTF-8 `data`, whichever supported text format it has.

    `expected_columns` are a trained model's columns, some of which a sparse file may omit.
    """
    start = data[:_SAMPLE_BYTES].decode(errors="ignore").replace("\r", "\n")
    if is_json(start):
        text = convert_json_records(data.decode())
        check_lines(text.data)
        return text
    check_lines(data)
    if is_arff(start):
        return convert_arff(TableText(data))
    if _is_majority(map(is_libsvm_row, _get_sample_lines(data))):
        return convert_libsvm(TableText(data), expected_columns)
    return normalize_delimited_text(data)


def normalize_delimited_text(data: bytes) -> TableText:
    """Return the UTF-8 `data` with Markdown borders, quoted rows and single quotes rewritten as CSV."""
    text, sample = TableText(data), _get_sample_lines(data)
    if any(map(_MARKDOWN_ALIGNMENT_ROW.fullmatch, sample[1:])):
        return TableText(
            encode_lines(map(_convert_markdown_row, text.iter_lines())), delimiter="|", header="yes"
        )
    if _has_quoted_rows(sample):
        return TableText(encode_lines(map(_unquote_row, text.iter_lines())))
    if _is_majority("'" in line and any(_SINGLE_QUOTED_CELL.findall(line)) for line in sample):
        return TableText(
            encode_lines(_SINGLE_QUOTED_CELL.sub(_requote_cell, line) for line in text.iter_lines())
        )
    return text


def _get_sample_lines(data: bytes) -> list[str]:
    """Return the first lines of `data` that are neither blank nor comments."""
    start = data[:_SAMPLE_BYTES].decode(errors="ignore").replace("\r", "\n")
    lines = map(str.strip, start.split("\n", _SAMPLE_LINE_COUNT)[:_SAMPLE_LINE_COUNT])
    return [line for line in lines if line and not line.startswith("#")]


def _is_majority(results: Iterable[object]) -> bool:
    """Return whether over half of `results` are true."""
    flags = list(map(bool, results))
    return 2 * sum(flags) > len(flags)


def _has_quoted_rows(sample: list[str]) -> bool:
    """Return whether most lines of `sample` are a whole row inside one pair of quotes."""
    contents = [match[1] for match in map(_QUOTED_ROW.fullmatch, sample) if match]
    # A single column of numbers with decimal commas is quoted too, but its header is not.
    if len(contents) == len(sample) - 1 and all(map(is_number, contents)) and "," not in sample[0]:
        return False
    return 2 * sum(bool(re.search(r"[,;\t]|\d +[-\d]", row)) for row in contents) > len(sample)


def _unquote_row(line: str) -> str:
    match = _QUOTED_ROW.fullmatch(line.strip())
    return match[1].replace('""', '"') if match else line


def _requote_cell(match: re.Match[str]) -> str:
    """Return a match of `_SINGLE_QUOTED_CELL` in double quotes."""
    return match[0] if match[1] is None else '"' + match[1].replace('"', '""') + '"'


def _convert_markdown_row(line: str) -> str:
    """Return the cells of a Markdown row, separated by bars; "" for the alignment row and for prose."""
    line = line.strip()
    if "|" not in line or _MARKDOWN_ALIGNMENT_ROW.fullmatch(line):
        return ""
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return "|".join(quote_cell(cell.strip().strip("*`").replace(r"\|", "|")) for cell in cells)
