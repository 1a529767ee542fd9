"""Typesetting Markdown worksheets as PDF with Typst.

The Markdown is parsed into blocks, which reach the template as JSON data. Nothing that a user wrote is
ever part of the Typst source, so names stay text.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from perceptron.errors import InputError
from perceptron.io.export.pdf_fonts import choose_fonts, load_fonts
from perceptron.io.export.worksheet_axes import WorksheetAxes
from perceptron.number_format import format_compact, format_exact

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

TEMPLATE_PATH = Path(__file__).with_name("worksheet.typ")
PAGE_WIDTH = 102  # in characters of a table
MIN_BLANK_WIDTH = 6
SHEETS_PER_BATCH = 10  # Typst takes several megabytes for each sheet of a document
MAX_TABLE_CELLS = 20_000  # in one exported sheet
MAX_NUMBER_LENGTH, ROUNDED_NUMBER_LENGTH = 15, 8

Block = dict[str, Any]


class PdfSheet(NamedTuple):
    """One sheet, which starts on a new page."""

    markdown: str
    axes: WorksheetAxes | None = None
    closing_markdown: str = ""  # follows the axes
    footer: str = ""


def join_markdown(chunks: Iterable[str]) -> str:
    """Return `chunks` joined. Raises InputError as soon as they have too many table cells to typeset."""
    parts, cell_count = [], 0
    for chunk in chunks:
        parts.append(chunk)
        cell_count += chunk.count(" | ")
        if cell_count > MAX_TABLE_CELLS:
            raise InputError(f"the worksheet is over the limit of {MAX_TABLE_CELLS:,} table cells for a PDF")
    return "".join(parts)


def render_pdf(sheets: Sequence[PdfSheet]) -> bytes:
    """Return a PDF of `sheets`. The same sheets and fonts always give the same bytes."""
    if len(sheets) <= SHEETS_PER_BATCH:
        return _typeset_sheets(sheets)
    from pypdf import PdfWriter

    writer, output = PdfWriter(), BytesIO()
    for start in range(0, len(sheets), SHEETS_PER_BATCH):
        writer.append(BytesIO(_typeset_sheets(sheets[start : start + SHEETS_PER_BATCH])))
    writer.write(output)
    return output.getvalue()


def _typeset_sheets(sheets: Sequence[PdfSheet]) -> bytes:
    import typst

    data = json.dumps([_convert_sheet(sheet) for sheet in sheets], ensure_ascii=False)
    inputs = {"sheets": data, "fonts": json.dumps(choose_fonts(data).families)}
    return typst.compile(
        TEMPLATE_PATH.read_bytes(), font_paths=load_fonts(), sys_inputs=inputs, pdf_tags=False
    )


def _convert_sheet(sheet: PdfSheet) -> dict[str, Any]:
    blocks = list(_parse_blocks(sheet.markdown))
    if sheet.axes:
        blocks.append(_convert_axes(sheet.axes))
    blocks += _parse_blocks(sheet.closing_markdown)
    return {"blocks": blocks, "footer": sheet.footer}


def _parse_blocks(markdown: str) -> Iterator[Block]:
    """Yield the headings, paragraphs, lists and tables of `markdown`."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for node in SyntaxTreeNode(parser.parse(markdown)).children:
        if node.type == "heading":
            yield {"kind": "heading", "level": int(node.tag[1]), "text": _extract_text(node)}
        elif node.type == "bullet_list":
            yield {"kind": "list", "items": [_extract_spans(item) for item in node.children]}
        elif node.type == "table":
            yield from _convert_table(node)
        else:
            yield {"kind": "paragraph", "spans": _extract_spans(node)}


def _extract_spans(node: "SyntaxTreeNode") -> list[tuple[str, bool]]:
    """Return each run of text in `node`, with whether it is inline code."""
    leaves = (leaf for leaf in node.walk() if leaf.type in ("text", "code_inline", "softbreak"))
    return [
        (" " if leaf.type == "softbreak" else leaf.content, leaf.type == "code_inline") for leaf in leaves
    ]


def _extract_text(node: "SyntaxTreeNode") -> str:
    return "".join(text for text, _ in _extract_spans(node))


def _convert_table(node: "SyntaxTreeNode") -> Iterator[Block]:
    """Yield the table `node`, in several parts if it is too wide for a page."""
    row_nodes = [row for section in node.children for row in section.children]
    header, *rows = ([_shorten_number(_extract_text(cell)) for cell in row.children] for row in row_nodes)
    is_numeric = "right" in str(row_nodes[0].children[0].attrs.get("style", ""))
    widths = [_estimate_width(heading, cells) for heading, *cells in zip(header, *rows, strict=True)]
    repeated = [0] if len(rows) > 1 else []
    for part in _split_columns(widths, repeated) if is_numeric else [list(range(len(header)))]:
        yield {
            "kind": "table",
            "numeric": is_numeric,
            "header": [header[column] for column in part],
            "widths": [widths[column] for column in part],
            "rows": [[row[column] for column in part] for row in rows],
        }


def _estimate_width(heading: str, cells: list[str]) -> int:
    """Return a column's width in characters, with its padding. A heading wraps at spaces, arrows and (."""
    heading_width = max(map(len, re.split(r" |(?=[→(])", heading)))
    return 2 + max(heading_width, max(map(len, cells), default=0) or MIN_BLANK_WIDTH)


def _split_columns(widths: list[int], repeated: list[int]) -> list[list[int]]:
    """Return the column indices of the fewest parts that fit the page, about equally wide.

    Each part starts with the columns in `repeated`.
    """
    part_count = len(_fill_parts(widths, repeated, PAGE_WIDTH))
    candidates = (
        _fill_parts(widths, repeated, max_width) for max_width in range(PAGE_WIDTH // 2, PAGE_WIDTH + 1)
    )
    return next(parts for parts in candidates if len(parts) == part_count)


def _fill_parts(widths: list[int], repeated: list[int], max_width: int) -> list[list[int]]:
    """Return the column indices of each part, filling one up to `max_width` before starting the next."""
    parts = [list(repeated)]
    for column in range(len(repeated), len(widths)):
        if parts[-1] != repeated and sum(widths[index] for index in (*parts[-1], column)) > max_width:
            parts.append(list(repeated))
        parts[-1].append(column)
    return parts


def _shorten_number(cell: str) -> str:
    """Return `cell`, rounded and marked with ≈ if it is a number too long for a column."""
    if len(cell) <= MAX_NUMBER_LENGTH:
        return cell
    try:
        return "≈" + format_compact(float(cell), ROUNDED_NUMBER_LENGTH)
    except ValueError:
        return cell


def _convert_axes(axes: WorksheetAxes) -> Block:
    """Return `axes` with every coordinate as a fraction of the plot's width or height."""
    (left, *_, right), (bottom, *_, top) = axes.x_ticks, axes.y_ticks
    return {
        "kind": "axes",
        "instruction": axes.instruction,
        "x_name": axes.x_name,
        "y_name": axes.y_name,
        "x_ticks": list(map(format_exact, axes.x_ticks)),
        "y_ticks": list(map(format_exact, axes.y_ticks)),
        "class_labels": axes.class_labels,
        "points": [
            (float((x - left) / (right - left)), float((y - bottom) / (top - bottom)), label)
            for x, y, label in axes.points
        ],
    }
