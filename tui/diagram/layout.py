"""Where the layers and units of a network go in a pane, at the most detail that fits.

Vertical positions are in half lines, since an image has two pixels in each cell.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

# "full": an image or a box, with a weight beside it for each edge, and all its numbers.
# "thumbnail": an image with one line of text on its right. "line": a dot with that text.
UnitStyle = Literal["full", "thumbnail", "line"]
NUMBER_WIDTH = 5
MIN_GAP = 5
MAX_GAP = 26
LABELED_GAP = 9  # has room for a weight on each edge
WIDE_GAP = 12  # also has room for the curves to spread
MAX_FULL_UNITS = 3  # more units with all their numbers would crowd out the edges
MIN_FULL_LINES = 4
MAX_BODY_LINES = 8
MAX_SLOT_LINES = 14
MIN_IMAGE_HEIGHT = 3  # half lines
FULL_CAPTION_WIDTH = len("target ") + NUMBER_WIDTH
DELTA_WIDTH = len("δ ") + NUMBER_WIDTH + 2
BOX_WIDTH = NUMBER_WIDTH + 2


class LayerSpec(NamedTuple):
    """What one layer has to show."""

    unit_count: int
    name_width: int
    has_maps: bool = False  # each unit has an image that can be drawn at any size
    image_size: tuple[int, int] | None = None  # each unit has an image of this many pixels
    is_input: bool = False
    is_output: bool = False


@dataclass(frozen=True)
class Column:
    """The place of one layer's units.

    Attributes:
        tops: The top of each visible unit's body, in half lines. A last line counts any other units.
        body_width: The width of a unit's image, box or dot.
        body_height: Its height in half lines.
        caption_width: The width of the text on the right of the body; 0 if there is none.
        footer_count: The lines of text below a full unit that has no text on its right.
    """

    style: UnitStyle
    tops: tuple[int, ...]
    body_width: int
    body_height: int
    caption_width: int = 0
    footer_count: int = 0
    has_images: bool = False
    x: int = 0

    @property
    def width(self) -> int:
        return self.body_width + (self.caption_width + 1 if self.caption_width else 0)

    def get_center_line(self, slot: int) -> int:
        """Return the line through the middle of the body of the visible unit `slot`."""
        return (self.tops[slot] + (self.body_height - 1) // 2) // 2


@lru_cache(maxsize=16)
def arrange_columns(layers: tuple[LayerSpec, ...], width: int, height: int) -> tuple[Column, ...]:
    """Return a column for each of `layers`, the inputs first, in `width` × `height` cells from (0, 0)."""
    gap_count = len(layers) - 1
    body_sizes = range(MAX_BODY_LINES, 3, -1)
    options = [  # the most lines for a body, the least gap, and the reduction
        *((body_lines, WIDE_GAP, -1) for body_lines in body_sizes),
        *((body_lines, WIDE_GAP, 0) for body_lines in body_sizes),
        (3, LABELED_GAP, 0),
        *((3, MIN_GAP, reduction) for reduction in range(4)),
    ]
    for body_lines, min_gap, reduction in options:
        columns = [
            _arrange_layer(
                layer,
                height,
                body_lines,
                min(0, reduction) if layer.is_output and reduction < 3 else reduction,
            )
            for layer in layers
        ]
        spare_width = width - sum(column.width for column in columns)
        if spare_width >= min_gap * gap_count:
            break
    gap = max(1, min(MAX_GAP, spare_width // gap_count))
    x = max(0, (spare_width - gap * gap_count) // 2)
    for index, column in enumerate(columns):
        columns[index] = replace(column, x=x)
        x += column.width + gap
    return tuple(columns)


def _arrange_layer(layer: LayerSpec, height: int, max_body_lines: int, reduction: int) -> Column:
    """Return the column of `layer` in `height` lines, with bodies of at most `max_body_lines`.

    A `reduction` of -1 puts a full unit's numbers on its right, and 0 above and below it. 1 drops the text
    beside the other bodies, 2 also narrows them, and 3 leaves only dots.
    """
    slot_lines = min(MAX_SLOT_LINES, height // layer.unit_count) if layer.unit_count <= MAX_FULL_UNITS else 0
    if layer.image_size and reduction < 3 and (column := _arrange_fixed_images(layer, height, reduction)):
        return column
    if layer.is_input:
        return _arrange_inputs(layer, height, reduction)
    if slot_lines >= MIN_FULL_LINES + 1 and reduction < 0:
        body_lines = min(slot_lines - 1, max_body_lines if layer.has_maps else 5)
        tops = _spread_units(layer.unit_count, body_lines, height, MAX_SLOT_LINES)
        caption_width = max(
            FULL_CAPTION_WIDTH if layer.is_output else DELTA_WIDTH, layer.name_width + 1 + NUMBER_WIDTH
        )
        size = 2 * body_lines
        body_width = size if layer.has_maps else BOX_WIDTH + 2
        tops = tuple(2 * top for top in tops)
        return Column("full", tops, body_width, size, caption_width, has_images=layer.has_maps)
    min_slot_lines = MIN_FULL_LINES + (0 if layer.has_maps and layer.unit_count <= 2 else 1)
    if slot_lines >= min_slot_lines and reduction < 2:
        return _arrange_stacked(layer, height, slot_lines, max_body_lines)
    caption_width = 0 if reduction > 0 else layer.name_width + 1 + NUMBER_WIDTH
    image_height = min(2 * max_body_lines, (2 * height + 1) // layer.unit_count - 1)
    if layer.has_maps and image_height >= MIN_IMAGE_HEIGHT and reduction < 3:
        image_height = min(image_height, 4) if reduction == 2 else image_height
        image_width = 4 if reduction == 2 else max(8 if reduction < 0 else 6, image_height)
        tops = _spread_units(layer.unit_count, image_height, 2 * height, max_pitch=2 * MAX_SLOT_LINES)
        return Column("thumbnail", tops, image_width, image_height, caption_width, has_images=True)
    return Column("line", _spread_lines(layer.unit_count, 1, height), 1, 2, caption_width)


def _arrange_stacked(layer: LayerSpec, height: int, slot_lines: int, max_body_lines: int) -> Column:
    """Return the column of `layer` in `height` lines, with `slot_lines` for each unit and its captions."""
    min_body_lines = 2 if layer.has_maps else 3
    footer_count = min(2 if slot_lines < 8 else 3, slot_lines - 1 - min_body_lines)
    free_lines = slot_lines - 1 - footer_count - (1 if slot_lines >= 7 else 0)
    body_lines = min(free_lines, max_body_lines) if layer.has_maps else 3
    block_tops = _spread_units(layer.unit_count, 1 + body_lines + footer_count, height, MAX_SLOT_LINES)
    return Column(
        style="full",
        tops=tuple(2 * (top + 1) for top in block_tops),
        body_width=max(6, 2 * body_lines) if layer.has_maps else BOX_WIDTH,
        body_height=2 * body_lines,
        footer_count=footer_count,
        has_images=layer.has_maps,
    )


def _arrange_inputs(layer: LayerSpec, height: int, reduction: int) -> Column:
    """Return the column of the inputs `layer` in `height` lines: each name above its value, or beside it."""
    name_width = min(layer.name_width, 3 if reduction >= 2 else layer.name_width)
    if height >= 2 * layer.unit_count:
        # The value is the body, with the name above it. Where there is room, the value is centered.
        block_lines = 2 if height < 3 * layer.unit_count else 3
        tops = _spread_units(layer.unit_count, block_lines, height, MAX_SLOT_LINES)
        return Column(
            "full",
            tuple(2 * (top + 1) for top in tops),
            max(NUMBER_WIDTH if reduction <= 0 else 4, name_width),
            2,
        )
    width = name_width if reduction > 0 else name_width + 1 + NUMBER_WIDTH
    return Column("line", _spread_lines(layer.unit_count, 1, height), width, 2)


def _arrange_fixed_images(layer: LayerSpec, height: int, reduction: int) -> Column | None:
    """Return the column of as many images of `layer` as fit `height` lines, or None if too few would."""
    assert layer.image_size
    image_width, image_height = layer.image_size
    visible_count = (2 * height + 1) // (image_height + 1)
    if visible_count < layer.unit_count:
        height -= 1  # for the count of the others
        visible_count = (2 * height + 1) // (image_height + 1)
    if visible_count < min(2, layer.unit_count):
        return None
    tops = _spread_units(min(visible_count, layer.unit_count), image_height, 2 * height, 2 * MAX_SLOT_LINES)
    caption_width = 0 if reduction > 0 or layer.is_input else layer.name_width + 1 + NUMBER_WIDTH
    return Column("thumbnail", tops, image_width, image_height, caption_width, has_images=True)


def _spread_lines(unit_count: int, unit_lines: int, height: int) -> tuple[int, ...]:
    """Return the tops, in half lines, of as many of `unit_count` units of `unit_lines` as fit `height`."""
    if unit_count * unit_lines > height:
        return tuple(range(0, 2 * max(1, height - 1), 2 * unit_lines))
    return tuple(2 * top for top in _spread_units(unit_count, unit_lines, height, max_pitch=5))


def _spread_units(count: int, size: int, extent: int, max_pitch: int) -> tuple[int, ...]:
    """Return the starts of `count` equally spaced items of `size`, centered in `extent`."""
    pitch = min(max_pitch, max(extent // count, min(size + 1, (extent - size) // max(1, count - 1))))
    start = (extent - size - pitch * (count - 1)) // 2
    return tuple(start + pitch * index for index in range(count))
