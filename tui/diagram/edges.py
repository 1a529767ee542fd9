"""The edges of the diagram: Braille curves whose color and thickness show their weights."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from perceptron.formatting.palette import MAX_SHADE
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.theme import DisplayTheme

BRAILLE_BLANK = 0x2800
BRAILLE_BITS = ((1, 8), (2, 16), (4, 32), (64, 128))  # indexed by a dot's row and column in its cell
DOTS_PER_LINE = 4
Dot = tuple[int, int]  # a cell has 2 × 4 of these


class EdgeStyle(NamedTuple):
    role: str
    is_thick: bool = False
    is_dashed: bool = False
    ascii_stroke: str = "."  # converted Braille would not read as a line


class Edge(NamedTuple):
    """A curve from the dot `start` to the dot `end`. One with a higher `priority` is drawn over it."""

    start: Dot
    end: Dot
    style: EdgeStyle
    priority: float


DIMMED_STYLE = EdgeStyle("edge")
SELECTED_STYLE = EdgeStyle("accent", is_thick=True, ascii_stroke="*")


def choose_edge_style(weight: float, full_scale: float, theme: DisplayTheme) -> EdgeStyle:
    """Return the style of `weight`, where a magnitude of `full_scale` is the strongest.

    Orange is positive and blue negative. Without reliable hues in `theme`, a negative edge is also dashed.
    """
    shade = min(MAX_SHADE, ceil(abs(weight) / full_scale * MAX_SHADE))
    if not shade:
        return EdgeStyle("edge", is_dashed=True)
    if theme.supports_hues:
        return EdgeStyle(f"weight{shade if weight > 0 else -shade}", is_thick=shade == MAX_SHADE)
    role = "faint" if shade == 1 else "one" if weight > 0 else "zero"
    if theme.ascii:
        return EdgeStyle(role, ascii_stroke="+" if weight > 0 else "~")
    return EdgeStyle(role, is_thick=shade == MAX_SHADE, is_dashed=weight < 0)


def draw_edges(buffer: CellBuffer, edges: Iterable[Edge]) -> None:
    """Draw `edges` into `buffer`. A cell has one color, so it takes only the dots of its top edge's style."""
    cells: dict[tuple[int, int], tuple[int, EdgeStyle]] = {}
    for start, end, style, _ in sorted(edges, key=lambda edge: edge.priority):
        for cell, bits in _rasterize_curve(start, end, style.is_thick, style.is_dashed):
            old_bits, old_style = cells.get(cell, (0, style))
            cells[cell] = (bits | old_bits if old_style.role == style.role else bits, style)
    for (x, y), (bits, style) in cells.items():
        character = style.ascii_stroke if buffer.theme.ascii else chr(BRAILLE_BLANK + bits)
        buffer.put_character(x, y, character, style.role)


@lru_cache(maxsize=4096)
def _rasterize_curve(
    start: Dot, end: Dot, is_thick: bool, is_dashed: bool
) -> tuple[tuple[tuple[int, int], int], ...]:
    """Return each cell of an S-curve from `start` to `end`, with its Braille bits."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    fractions = np.linspace(0, 1, 2 * (abs(dx) + abs(dy)) + 2)
    eased_fractions = (fractions + fractions**2 * (3 - 2 * fractions)) / 2
    xs, ys = (
        np.rint(start[0] + dx * fractions).astype(int),
        np.rint(start[1] + dy * eased_fractions).astype(int),
    )
    bits_by_cell: dict[tuple[int, int], int] = {}
    last_dot = None
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        is_steep = abs(dy) > abs(dx)
        if (
            last_dot
            and (last_dot[1] == y if is_steep else last_dot[0] == x)
            and max(abs(last_dot[0] - x), abs(last_dot[1] - y)) < 2
        ):
            continue  # one dot for each step along the longer axis keeps the curve thin
        last_dot = (x, y)
        thick_dot = (x + 1, y) if is_steep else (x, y + 1)
        for dot_x, dot_y in (last_dot, thick_dot) if is_thick else (last_dot,):
            cell = (dot_x // 2, dot_y // DOTS_PER_LINE)
            bits_by_cell[cell] = bits_by_cell.get(cell, 0) | BRAILLE_BITS[dot_y % DOTS_PER_LINE][dot_x % 2]
    return tuple(bits_by_cell.items())[:: 2 if is_dashed else 1]
