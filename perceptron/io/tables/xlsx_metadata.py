"""What python-calamine doesn't report about an xlsx file: sheet sizes, formulas and percentage formats."""

import re
from collections.abc import Iterator
from functools import cached_property
from xml.etree import ElementTree
from zipfile import ZipFile

from perceptron.errors import InputError
from perceptron.io.tables.limits import MAX_SHEET_CELLS, check_byte_count

CellPosition = tuple[int, int]  # row and column, from 1

_BLOCK_SIZE = 1 << 22
_CELL_START = rb'[<:]c (?=[^>]*?\br="([A-Z]{1,3})(\d+)")'
_NONEMPTY_CELL = re.compile(_CELL_START + rb"[^>/]*>")
_STYLED_CELL = re.compile(_CELL_START + rb'[^>]*?\bs="(\d+)"')
# Groups: column, row, the cell's attributes, and its stored value.
_FORMULA_CELL = re.compile(
    _CELL_START + rb"([^>/]*)>\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_BUILTIN_PERCENT_FORMAT_IDS = ("9", "10")
# Quoted, escaped, padding and bracketed parts of a number format, in which % doesn't scale the value.
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


class XlsxMetadata:
    """Reads the XML parts of the workbook `archive`. Other zip-based workbooks have none of these parts."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def check_size(self, max_bytes: int | None = None) -> None:
        """Raise InputError if the workbook unpacks to over `max_bytes`, or a sheet spans too many cells."""
        unpacked_size = sum(member.file_size for member in self._archive.infolist())
        check_byte_count(unpacked_size, "unpacked, the workbook", max_bytes)
        for path in self._sheet_paths:
            row_count = column_count = 0
            for block in self._iter_blocks(path):
                if cells := _NONEMPTY_CELL.findall(block):
                    row_count = max(row_count, int(cells[-1][1]))
                    column_count = max(column_count, *map(_parse_column, {column for column, _ in cells}))
            # calamine allocates the whole rectangle, so one distant cell could exhaust memory.
            if row_count * max(1, column_count - 1) > MAX_SHEET_CELLS:
                raise InputError(
                    f"a sheet spans {row_count:,} rows and {column_count:,} columns, "
                    f"over the limit of {MAX_SHEET_CELLS:,} cells for a sheet"
                )

    def find_uncomputed_cells(self, sheet_name: str) -> list[CellPosition]:
        """Return the formula cells of the sheet `sheet_name` whose results were never computed.

        Scripts store either no value, or 0 together with the workbook's `fullCalcOnLoad` flag. Under that
        flag a stored 0 is trusted only if another formula in its column stores something else.
        """
        empty_cells, zero_cells, computed_columns = [], [], set()
        for block in self._iter_sheet_blocks(sheet_name):
            if b"<f" not in block and b":f" not in block:
                continue
            for column, row, attributes, value in _FORMULA_CELL.findall(block):
                position = (int(row), _parse_column(column))
                if value == b"0" and self._needs_recalculation:
                    zero_cells.append(position)
                elif value or b't="str"' in attributes:
                    computed_columns.add(position[1])
                else:
                    empty_cells.append(position)
        return empty_cells + [(row, column) for row, column in zero_cells if column not in computed_columns]

    def iter_percent_cells(self, sheet_name: str) -> Iterator[CellPosition]:
        """Yield the cells of the sheet `sheet_name` that are formatted as percentages."""
        if not self._percent_styles:
            return
        for block in self._iter_sheet_blocks(sheet_name):
            for column, row, style in _STYLED_CELL.findall(block):
                if int(style) in self._percent_styles:
                    yield int(row), _parse_column(column)

    @cached_property
    def _sheet_paths(self) -> list[str]:
        return [path for path in self._archive.namelist() if "worksheets/" in path]

    @cached_property
    def _paths_by_sheet_name(self) -> dict[str, str]:
        links = self._parse_part("xl/_rels/workbook.xml.rels").iterfind(".//{*}Relationship")
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        paths = {}
        for sheet in self._workbook_part.iterfind(".//{*}sheet"):
            link_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            target = targets.get(link_id, "")
            paths[sheet.get("name", "")] = target[1:] if target.startswith("/") else f"xl/{target}"
        return paths

    @cached_property
    def _workbook_part(self) -> ElementTree.Element:
        return self._parse_part("xl/workbook.xml")

    @cached_property
    def _needs_recalculation(self) -> bool:
        properties = self._workbook_part.find("{*}calcPr")
        return properties is not None and properties.get("fullCalcOnLoad") in ("1", "true")

    @cached_property
    def _percent_styles(self) -> set[int]:
        """The indices of the cell styles that display a value multiplied by 100."""
        styles = self._parse_part("xl/styles.xml")
        is_percent = dict.fromkeys(_BUILTIN_PERCENT_FORMAT_IDS, True)
        for number_format in styles.iterfind("{*}numFmts/{*}numFmt"):
            code = _FORMAT_LITERAL.sub("", number_format.get("formatCode", ""))
            is_percent[number_format.get("numFmtId", "")] = "%" in code
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        return {index for index, style in cell_styles if is_percent.get(style.get("numFmtId", ""))}

    def _parse_part(self, path: str) -> ElementTree.Element:
        """Return the root element of the member `path`, or an empty element if there is no such member."""
        if path not in self._archive.namelist():
            return ElementTree.Element("missing")
        return ElementTree.fromstring(self._archive.read(path))

    def _iter_sheet_blocks(self, sheet_name: str) -> Iterator[bytes]:
        path = self._paths_by_sheet_name.get(sheet_name, "")
        if path in self._sheet_paths:
            yield from self._iter_blocks(path)

    def _iter_blocks(self, path: str) -> Iterator[bytes]:
        """Yield the XML of the member `path` in blocks that end between rows, so that no cell is split."""
        remainder = b""
        with self._archive.open(path) as member:
            while block := member.read(_BLOCK_SIZE):
                rows, row_end, remainder = (remainder + block).rpartition(b"row>")
                yield rows + row_end
        yield remainder


def _parse_column(letters: bytes) -> int:
    """Return the number, from 1, of the column named `letters`: 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
