"""Placing labels inside a plot without covering its points. A label that fits nowhere is omitted."""

from collections.abc import Iterable
from typing import Literal

from rich.cells import cell_len

from perceptron.data.matrix import Array
from perceptron.geometry.viewport import Point
from tui.plot.axes import NON_BLANK_PATTERN, TINT_CHARACTER, PlotArea

ARROWS = ("↙↓↘", "← →", "↖↑↗")  # indexed [dy + 1][dx + 1]

LabelSide = Literal["any", "above", "below"]


def label_region(area: PlotArea, region_mask: Array, text: str, role: str) -> bool:
    """Write `text` on free cells within `region_mask`, near a corner of `area`. Return whether it fitted."""
    padded_width = cell_len(text) + 2
    if padded_width > area.width:
        return False
    pattern = b"\1" * padded_width
    for line in sorted(range(area.height), key=lambda y: min(y, area.height - 1 - y)):
        cells = region_mask[line].tobytes()
        columns = {cells.find(pattern), cells.rfind(pattern)} - {-1}
        for column in sorted(columns, key=lambda x: (min(x, area.width - padded_width - x), x)):
            if area.is_free(area.left + column, area.top + line, padded_width):
                area.write_text(area.left + column + 1, area.top + line, text, role)
                return True
    return False


def draw_edge_pointer(area: PlotArea, dx: int, dy: int) -> None:
    """Point from the edge of `area` to a boundary in the direction (`dx`, `dy`), each -1, 0 or 1."""
    arrow = ARROWS[dy + 1][dx + 1]
    text = f"line {arrow}" if dx > 0 else f"{arrow} line"
    column = area.left + (area.width - len(text)) * (dx + 1) // 2
    preferred_line = (area.height - 1) * (1 - dy) // 2
    for line in sorted(range(area.height), key=lambda y: abs(y - preferred_line)):
        if area.width > len(text) and area.is_free(column, area.top + line, len(text)):
            area.write_text(column, area.top + line, text, "accent")
            return


def label_line(area: PlotArea, layer: list[str], text: str, role: str, start_fraction: float) -> None:
    """Write `text` on the line in `layer`, at the first cell from `start_fraction` that covers no point."""
    last_column = area.width - len(text)
    cells = [
        (min(match.start(), last_column), y)
        for y, line in enumerate(layer)
        for match in NON_BLANK_PATTERN.finditer(line)
    ]
    start = int(len(cells) * start_fraction)
    for x, y in cells[start:] + cells[:start]:
        if x >= 0 and not area.has_point(area.left + x, area.top + y, len(text)):
            area.draw_label(area.left + x, area.top + y, text, role)
            return


def label_point(
    area: PlotArea, candidates: Iterable[Point], text: str, role: str, side: LabelSide = "any"
) -> None:
    """Write `text` on blank cells beside the first of `candidates` that has room, preferably on `side`."""
    width = len(text)
    offsets = {
        "any": [(2, 0), (-1 - width, 0), (1 - width // 2, -1), (1 - width // 2, 1)],
        "above": [(-1 - width, -1), (-1, -1), (2, 0)],
        "below": [(1, 1), (2, 0)],
    }[side]
    for point in candidates:
        column, line = area.locate_cell(*point)
        for dx, dy in offsets:
            x, y = column + dx, line + dy
            is_inside = area.locate_point(x, y) and area.locate_point(x + width - 1, y)
            if is_inside and set(area.buffer.characters[y][x - 1 : x + width + 1]) <= {
                " ",
                "│",
                TINT_CHARACTER,
            }:
                area.draw_label(x, y, text, role)
                return
