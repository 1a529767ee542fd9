"""Conversion of Weka's ARFF, dense or sparse, to comma-separated text with declared column types."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.io.tables.declared_types import DeclaredType
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.line_reader import TableText, encode_lines, quote_cell
from perceptron.text_format import format_count, format_list, quote_text

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_NEEDS_TOKENIZING = re.compile(r"""['"%{\t]""")
_ESCAPES = {"n": " ", "r": " ", "t": " "}  # every row must stay on one line
_MISSING = "?"
_TYPES = {
    **dict.fromkeys(("numeric", "real", "integer"), DeclaredType("numeric")),
    "string": DeclaredType("string"),
    "date": DeclaredType("date"),
}


class _Attribute(NamedTuple):
    name: str
    type: DeclaredType

    @property
    def sparse_default(self) -> str:
        """The value of a cell that a sparse row omits."""
        if self.type.kind == "nominal":
            return self.type.categories[0]
        return "0" if self.type.kind == "numeric" else ""


def is_arff(start: str) -> bool:
    """Return whether a file that begins with `start` is ARFF."""
    return _START.match(start) is not None


def convert_arff(text: TableText) -> TableText:
    """Return the @data section of `text` as a table, with each row on its original line number."""
    lines = enumerate(map(str.strip, text.iter_lines()), 1)
    attributes, data_line = _parse_header(lines)
    check_shape(0, len(attributes) - 1)
    converter = _RowConverter(attributes)
    rows = encode_lines(converter.convert_row(line, number) for number, line in lines)
    return TableText(
        b" \n" * data_line + rows,
        delimiter=",",
        header="no",
        column_names=tuple(attribute.name for attribute in attributes),
        column_types=tuple(attribute.type for attribute in attributes),
    )


def _parse_header(lines: Iterator[tuple[int, str]]) -> tuple[list[_Attribute], int]:
    """Consume the numbered `lines` up to @data. Return the attributes and the line number of @data."""
    attributes: list[_Attribute] = []
    for line_number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes, line_number
        if match := _ATTRIBUTE.match(line):
            name = _unquote_token(match[1])
            attributes.append(_Attribute(name, _parse_type(match[2], name, line_number)))
    raise InputError("an ARFF file needs @attribute lines followed by a @data line")


def _parse_type(declaration: str, name: str, line_number: int) -> DeclaredType:
    """Return the type that `declaration` gives to the attribute `name`."""
    tokens = _split_tokens(declaration)
    if tokens[:1] == ["{"] and "}" in tokens[2:]:
        values = tokens[1 : tokens.index("}")]
        fields = _split_fields(values) if "," in values else [[token] for token in values]
        if categories := tuple(dict.fromkeys(_join_tokens(field) for field in fields if field)):
            return DeclaredType("nominal", categories)
    elif tokens and tokens[0].lower() in _TYPES:
        return _TYPES[tokens[0].lower()]
    raise InputError(
        f"line {line_number}: the attribute {quote_text(name)} has the type {quote_text(declaration)}; "
        f"the supported types are {format_list([*_TYPES, '{values}'])}"
    )


class _RowConverter:
    """Rewrites the lines of a @data section as comma-separated lines, with an empty cell for `?`."""

    def __init__(self, attributes: list[_Attribute]) -> None:
        self._attributes = attributes
        self._sparse_defaults = [quote_cell(attribute.sparse_default) for attribute in attributes]
        self._sparse_row_count = 0

    def convert_row(self, line: str, line_number: int) -> str:
        """Return `line` as a comma-separated line; an empty one if it is blank or a comment."""
        column_count = len(self._attributes)
        if line.count(",") == column_count - 1 and not _NEEDS_TOKENIZING.search(line):
            if _MISSING not in line:
                return line
            return ",".join("" if cell.strip() == _MISSING else cell for cell in line.split(","))
        tokens = _strip_instance_weight(_split_tokens(line), line_number)
        if tokens[:1] == ["{"]:
            return ",".join(self._expand_sparse_row(tokens, line_number))
        fields = _split_fields(tokens)
        values = [token for token in tokens if token != ","]
        # Blanks separate cells too, unless commas already give every attribute its cell.
        if len(fields) < column_count and len(values) >= column_count:
            fields = [[token] for token in values]
        return ",".join(map(_format_cell, fields))

    def _expand_sparse_row(self, tokens: list[str], line_number: int) -> list[str]:
        """Return every cell of the row `{index value, ...}` whose tokens are `tokens`."""
        self._sparse_row_count += 1
        check_shape(self._sparse_row_count, len(self._attributes) - 1)
        if tokens[-1] != "}":
            raise InputError(f"line {line_number}: a sparse row must end with '}}'")
        cells = self._sparse_defaults.copy()
        for index, *value in filter(None, _split_fields(tokens[1:-1])):
            if not (re.fullmatch(r"[0-9]{1,9}", index) and int(index) < len(cells)):
                raise InputError(
                    f"line {line_number}: there is no attribute number {quote_text(index)}; "
                    f"the file declares {format_count(len(cells), 'attribute')}, numbered from 0"
                )
            cells[int(index)] = _format_cell(value)
        return cells


def _strip_instance_weight(tokens: list[str], line_number: int) -> list[str]:
    """Return `tokens` without a trailing `{1}`. Raises InputError for any other instance weight."""
    if len(tokens) <= 3 or (tokens[-3], tokens[-1]) != ("{", "}"):
        return tokens
    if not re.fullmatch(r"1(?:\.0*)?", tokens[-2]):
        raise InputError(
            f"line {line_number} has the instance weight {quote_text(tokens[-2])}: "
            "instance weights other than 1 are not supported"
        )
    return tokens[:-4] if tokens[-4] == "," else tokens[:-3]


def _split_tokens(line: str) -> list[str]:
    """Return the quoted strings, bare words, braces and commas of `line`, without its % comment."""
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _split_fields(tokens: list[str]) -> list[list[str]]:
    """Return the groups of `tokens` between commas."""
    fields: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            fields.append([])
        else:
            fields[-1].append(token)
    return fields


def _format_cell(field: list[str]) -> str:
    return "" if field == [_MISSING] else quote_cell(_join_tokens(field))


def _join_tokens(field: list[str]) -> str:
    return " ".join(map(_unquote_token, field))


def _unquote_token(token: str) -> str:
    if token[0] not in "'\"" or not re.fullmatch(_QUOTED, token):
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
