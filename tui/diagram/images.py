"""A column of small images, which may start on half lines."""

import numpy as np

from perceptron.data.matrix import Array
from perceptron.formatting.palette import MAX_SHADE, get_class_role
from tui.diagram.layout import Column
from tui.rendering.cell_buffer import CellBuffer

SHADE_CHARACTERS = "▒▒▒∙∙∙▓▓▓"  # without hues, from -MAX_SHADE to MAX_SHADE


def draw_thumbnails(buffer: CellBuffer, column: Column, images: Array, color_prefix: str = "weight") -> None:
    """Draw `images`, with values from -1 to 1, as the bodies of `column` in the `color_prefix` shades."""
    shades = np.rint(np.clip(images, -1, 1) * MAX_SHADE).astype(int).tolist()
    if not buffer.theme.supports_hues:
        _draw_characters(buffer, column, shades)
        return
    rows = {
        top + y: row for top, image in zip(column.tops, shades, strict=True) for y, row in enumerate(image)
    }
    for line in {half_line // 2 for half_line in rows}:
        upper_row, lower_row = rows.get(2 * line), rows.get(2 * line + 1)
        for offset in range(column.body_width):
            upper, lower = (f"{color_prefix}{row[offset]}" if row else "" for row in (upper_row, lower_row))
            if upper == lower:
                character, style = " ", f"text/{lower}"
            else:
                character, style = ("▀", f"{upper}/{lower}") if upper else ("▄", lower)
            buffer.write_text(column.x + offset, line, character, style)


def _draw_characters(buffer: CellBuffer, column: Column, shades: list[list[list[int]]]) -> None:
    """Draw the images `shades` at `column` with one character a cell, on the lines that they wholly cover."""
    for top, image in zip(column.tops, shades, strict=True):
        for y in range(top % 2, len(image) - 1, 2):
            for offset, pair in enumerate(zip(image[y], image[y + 1], strict=True)):
                shade = round(sum(pair) / 2)
                role = get_class_role(int(shade > 0), 2) if abs(shade) > 1 else "faint"
                buffer.put_character(
                    column.x + offset, (top + y) // 2, SHADE_CHARACTERS[shade + MAX_SHADE], role
                )
