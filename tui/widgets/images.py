"""The pictures view: a row as an image, beside the weights of each unit as images."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from rich.text import Text
from textual import events

from perceptron.data.matrix import Array
from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.palette import MAX_SHADE, get_class_role
from perceptron.geometry.weight_images import compute_weight_images
from perceptron.models.network import NetworkModel, apply_activation
from perceptron.number_format import Number, format_compact
from perceptron.text_width import truncate_name
from perceptron.training.presentation import get_image_size
from tui.plot import image_grid
from tui.plot.image_grid import ImageGridLayout, ImageScale
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys, measure_line
from tui.state.render_state import RenderState
from tui.widgets.base import RIGHT_BUTTON, ViewPane, get_displayed_row
from tui.widgets.messages import ActionRequested, RowSelected

TITLE = "Pictures"
# For terminals without hues: the character of each shade, from the lowest.
WEIGHT_CHARACTERS, INTENSITY_CHARACTERS = "==--.++##", ".:+*#"


class ImagePlacement(NamedTuple):
    """A layout, centered in the pane."""

    layout: ImageGridLayout
    image_size: tuple[int, int]  # in pixels
    left: int
    top: int
    row_pitch: int  # lines from the caption of one weight image to that of the one below


class WeightTile(NamedTuple):
    caption: Text
    score: Text  # follows the caption if it fits
    image: Array  # in which ±1 gets the strongest shade


class ImagesView(ViewPane):
    """The displayed row or the user's drawing, and the weight images."""

    accepts_arrow_keys = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._placement: ImagePlacement | None = None

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        self._placement = _place_images(state, width, height)

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        if not self._placement:
            self.draw_placeholder(state, TITLE, "There is no room for the pictures: make the window larger.")
            return
        layout, _, left, top, row_pitch = self._placement
        _draw_input_image(buffer, state, self._placement)
        for index, tile in enumerate(_list_weight_tiles(state)):
            row, column = divmod(index, layout.column_count)
            x, y = left + layout.weights_left + column * layout.column_pitch, top + row * row_pitch
            caption = Text.assemble(tile.caption, tile.score)
            if measure_line(caption) >= layout.column_pitch:
                caption = tile.caption
            buffer.write_line(x, y, caption, layout.column_pitch - 1)
            _draw_image(buffer, x, y + 1, layout.weight_scale, tile.image, is_signed=True)
        self.draw_border(state, TITLE, _format_legend(state), _format_corner_note(state, layout))

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        if state.view_state.pen:
            self.post_message(ActionRequested("move_pen", (dx, dy)))
        elif dx:
            self.post_message(ActionRequested("select_misclassified_image", (dx,)))
        else:
            last_row = len(state.snapshot.problem.dataset) - 1
            self.post_message(RowSelected(max(0, min(last_row, get_displayed_row(state) + dy))))

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        self._edit_pixels(x, y, button)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._edit_pixels(event.x, event.y, event.button)

    def _edit_pixels(self, x: int, y: int, button: int) -> None:
        """Request that the input's pixels in cell (`x`, `y`) be painted, or erased by the right `button`."""
        if not self._placement:
            return
        layout, (pixel_width, pixel_height), left, top, _ = self._placement
        cell_width, cell_height = layout.input_scale.measure_cells(pixel_width, pixel_height)
        column, line = x - left, y - top - 1
        if not (0 <= column < cell_width and 0 <= line < cell_height):
            return
        # A line may show several rows of pixels, which the mouse cannot address separately.
        first_row, last_row = (
            line * pixel_height // cell_height,
            ((line + 1) * pixel_height - 1) // cell_height,
        )
        action_name = "erase_at" if button == RIGHT_BUTTON else "paint_at"
        for row in range(first_row, last_row + 1):
            self.post_message(ActionRequested(action_name, (column * pixel_width // cell_width, row)))


def _place_images(state: RenderState, width: int, height: int) -> ImagePlacement | None:
    """Return the position of the images of `state` in a pane of `width` × `height`, or None if none fit."""
    problem = state.snapshot.problem
    image_size = get_image_size(problem)
    layout = image_grid.choose_pane_layout(problem, width, height, uses_half_blocks=state.theme.supports_hues)
    if not (image_size and layout):
        return None
    inner_width, inner_height = width - 4, height - 2
    weight_width, weight_height = layout.weight_scale.measure_cells(*image_size)
    _, input_height = layout.input_scale.measure_cells(*image_size)
    row_count = ceil(image_grid.count_weight_images(problem) / layout.column_count)
    row_gap = 1 if (weight_height + 2) * row_count - 1 <= inner_height else 0
    row_pitch = weight_height + 1 + row_gap
    used_height = max(row_pitch * row_count - row_gap, input_height + 2)
    spare_width = inner_width - layout.weights_left - layout.column_count * layout.column_pitch + 1
    left = 2 + min(spare_width, (spare_width + layout.column_pitch - weight_width) // 2)
    return ImagePlacement(layout, image_size, left, 1 + (inner_height - used_height) // 2, row_pitch)


def _draw_input_image(buffer: CellBuffer, state: RenderState, placement: ImagePlacement) -> None:
    """Draw the displayed image of `state` at `placement`, with its name, its prediction and any pen."""
    layout, (pixel_width, pixel_height), left, top, _ = placement
    low, high = image_grid.compute_intensity_range(state.snapshot.problem.dataset.matrix)
    pixels = np.array(state.displayed_image.pixels, float).reshape(pixel_height, pixel_width)
    cell_width, cell_height = layout.input_scale.measure_cells(pixel_width, pixel_height)
    caption_width = layout.weights_left - image_grid.INPUT_GAP
    buffer.write_line(left, top, Text(state.displayed_image.name), caption_width)
    intensities = ((pixels - low) / (high - low)).clip(0)
    _draw_image(buffer, left, top + 1, layout.input_scale, intensities, is_signed=False)
    buffer.write_line(left, top + 1 + cell_height, _format_prediction(state, caption_width), caption_width)
    if pen := state.view_state.pen:
        x, y = left + pen.x * cell_width // pixel_width, top + 1 + pen.y * cell_height // pixel_height
        for offset in range(layout.input_scale.cells_per_pixel):
            buffer.put_character(x + offset, y, "◆" if pen.is_down else "○", "key")


def _list_weight_tiles(state: RenderState) -> list[WeightTile]:
    """Return a tile for each first-layer unit or, for a single unit, for before and after the step."""
    model, problem, displayed = state.snapshot.model, state.snapshot.problem, state.displayed_image
    if len(model.scaled_weights) == 1:
        models, captions = [model], [Text.assemble(_format_update_marker(state, 0), ("weights now", "title"))]
        if displayed.step:
            models, captions = [displayed.step.before, model], [Text("weights before", "dim"), *captions]
        images = compute_weight_images(problem, *models)
        images = images / image_grid.compute_saturation_weight(images)
        return [WeightTile(caption, Text(), image) for caption, image in zip(captions, images, strict=True)]

    images = compute_weight_images(problem, model)
    names = tuple(name for name, _ in problem.learner.list_unit_inputs())
    prediction, is_quiz = displayed.prediction, state.view_state.is_quiz_active
    outputs: Sequence[Number] = prediction.scores
    if isinstance(model, NetworkModel) and model.hidden_count:
        outputs = model.propagate_row(list(map(float, prediction.inputs))).activations
    tiles = []
    for unit_index, image in enumerate(images / image_grid.compute_saturation_weight(images)):
        is_predicted = unit_index == prediction.label and not (model.hidden_count or is_quiz)
        name = (truncate_name(names[unit_index], 8, names), "title/pick" if is_predicted else "title")
        score = "" if is_quiz else f" {format_compact(outputs[unit_index], 6)}"
        caption = Text.assemble(_format_update_marker(state, unit_index), name)
        tiles.append(WeightTile(caption, Text(score, "text" if is_predicted else "dim"), image))
    return tiles


def _format_update_marker(state: RenderState, unit_index: int) -> Text:
    """Return ▲ or ▼ if the displayed step added or subtracted the image at `unit_index`, or no text."""
    step = state.displayed_image.step
    if step is None or step.problem.learner.settings.batch:
        return Text()
    error = next((update.error for update in step.unit_updates if update.unit_index == unit_index), 0)
    if error > 0:
        return Text("▲", "one")
    return Text("▼", "zero") if error < 0 else Text()


def _format_prediction(state: RenderState, width: int) -> Text:
    """Return the displayed image's true and predicted class, or only the first if both exceed `width`."""
    problem, displayed, is_quiz = (
        state.snapshot.problem,
        state.displayed_image,
        state.view_state.is_quiz_active,
    )

    def format_class(label: int | None) -> Text:
        if label is None:
            return Text("?", "title")
        return Text(
            truncate_name(format_class_label(problem, label), width - 10, problem.class_names), "title"
        )

    predicted_class = format_class(None if is_quiz else displayed.prediction.label)
    prediction = Text.assemble(("predicted " if displayed.step else "predicts ", "dim"), predicted_class)
    if displayed.label is None:
        model = state.snapshot.model
        if isinstance(model, NetworkModel) and model.architecture.output == "softmax" and not is_quiz:
            probability = apply_activation("softmax", np.array(displayed.prediction.scores)).max()
            with_probability = Text.assemble(prediction, (f", {probability:.0%}", "dim"))
            return with_probability if measure_line(with_probability) <= width else prediction
        return prediction
    target, flag = Text.assemble(("target ", "dim"), format_class(displayed.label)), Text()
    if not is_quiz:
        flag = Text(" ✓", "good") if displayed.prediction.label == displayed.label else Text(" ✗", "bad")
    full_line = Text.assemble(target, (", ", "dim"), prediction, flag)
    short_line = Text.assemble(format_class(displayed.label), (" → ", "dim"), predicted_class, flag)
    lines = [full_line, Text.assemble(target, (", pred. ", "dim"), predicted_class, flag), short_line]
    return next((line for line in lines if measure_line(line) <= width), Text.assemble(target, flag))


def _format_legend(state: RenderState) -> Text:
    """Return the legend of the weights' signs, and of the update markers if `state` shows any."""
    problem = state.snapshot.problem
    positive, negative = ("█", "█") if state.theme.supports_hues else ("+#", "-=")
    subject = "it"
    if len(problem.class_names) == 2 and not (
        state.snapshot.model.hidden_count or problem.learner.is_multiclass
    ):
        subject = truncate_name(format_class_label(problem, 1), 10)
    legend = Text.assemble(
        (positive, "one"), f" ink counts for {subject}  ", (negative, "zero"), " against", style="dim"
    )
    if any(_format_update_marker(state, index) for index in range(image_grid.count_weight_images(problem))):
        legend.append("  ▲", "one").append(" picture added  ").append("▼", "zero").append(" taken away")
    return legend


def _format_corner_note(state: RenderState, layout: ImageGridLayout) -> Text:
    """Return notes on the downsampling of `layout` and on the scores of `state`, and the keys that apply."""
    notes = []
    if layout.weight_scale.downsampling > 1:
        notes.append(f"1/{layout.weight_scale.downsampling} size")
    if state.displayed_image.step and image_grid.count_weight_images(state.snapshot.problem) > 2:
        notes.append("scores from before this step")
    notes.append("arrows move the pen" if state.view_state.pen else "`[` `]` misclassified")
    return highlight_keys(" · ".join(notes), "dim")


def _draw_image(
    buffer: CellBuffer, x: int, y: int, scale: ImageScale, image: Array, *, is_signed: bool
) -> None:
    """Draw `image` at `scale` from cell (`x`, `y`): as weights if it `is_signed`, or else in grays."""
    shades = scale.quantize_image(image).tolist()
    if scale.uses_half_blocks:
        _draw_half_blocks(buffer, x, y, shades, color_prefix="weight" if is_signed else "gray")
        return
    for line, row in enumerate(shades, y):
        for column, shade in enumerate(row, x):
            if is_signed:
                character, role = WEIGHT_CHARACTERS[shade + MAX_SHADE], get_class_role(int(shade > 0), 2)
            else:
                character, role = INTENSITY_CHARACTERS[shade], "title"
            buffer.put_character(column, line, character, role if shade else "edge")


def _draw_half_blocks(buffer: CellBuffer, x: int, y: int, shades: list[list[int]], color_prefix: str) -> None:
    """Draw two rows of `shades` per line from cell (`x`, `y`), in the palette's `color_prefix` colors."""
    width = len(shades[0])
    colors = [[f"{color_prefix}{shade}" for shade in row] for row in shades]
    if len(colors) % 2:
        colors.append([""] * width)  # the default background
    for line, (upper_row, lower_row) in enumerate(zip(colors[::2], colors[1::2], strict=True), y):
        pairs = list(zip(upper_row, lower_row, strict=True))
        buffer.characters[line][x : x + width] = [" " if upper == lower else "▀" for upper, lower in pairs]
        buffer.styles[line][x : x + width] = [
            f"{'text' if upper == lower else upper}/{lower}" for upper, lower in pairs
        ]
