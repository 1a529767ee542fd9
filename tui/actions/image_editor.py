"""Drawing an image for the model to classify, and browsing the misclassified images."""

from fractions import Fraction

import numpy as np

from perceptron.training.presentation import get_image_size
from tui.app_state import AppState
from tui.plot.image_grid import compute_intensity_range
from tui.state.render_state import PenState

PIXELS_PER_BRUSH_PIXEL = 12  # the brush widens with the image


def start_drawing(state: AppState) -> None:
    """Show a blank image. The pen stays where it is, or starts raised at the centre."""
    state.playback.pause()
    width, height = _get_canvas_size(state)
    state.clear_overlays(
        focused_pane="pictures",
        pen=state.view_state.pen or PenState(width // 2, height // 2),
        what_if=(_get_pixel_value(state, is_inked=False),) * (width * height),
    )


def move_pen(state: AppState, dx: int, dy: int) -> None:
    """Move the pen by `dx` and `dy` pixels within the image, and paint there if it is down."""
    width, height = _get_canvas_size(state)
    pen = state.view_state.pen
    assert pen is not None
    x, y = max(0, min(width - 1, pen.x + dx)), max(0, min(height - 1, pen.y + dy))
    state.update_view(pen=pen._replace(x=x, y=y))
    if pen.is_down:
        paint_pixel(state, x, y, is_inked=True)


def toggle_pen(state: AppState) -> None:
    """Raise the pen, or lower it and paint."""
    if pen := state.view_state.pen:
        state.update_view(pen=pen._replace(is_down=not pen.is_down))
        move_pen(state, 0, 0)


def erase_pixel(state: AppState) -> None:
    """Raise the pen, and erase the pixel under it."""
    if pen := state.view_state.pen:
        state.update_view(pen=pen._replace(is_down=False))
        paint_pixel(state, pen.x, pen.y, is_inked=False)


def paint_pixel(state: AppState, x: int, y: int, *, is_inked: bool) -> None:
    """Paint or erase at (`x`, `y`) in a copy of the displayed image. The dataset doesn't change."""
    state.playback.pause()
    width, height = _get_canvas_size(state)
    pixels = list(state.build_render_state().displayed_image.pixels)
    brush_size = max(1, min(width, height) // PIXELS_PER_BRUSH_PIXEL)
    value = _get_pixel_value(state, is_inked=is_inked)
    for row in range(y, min(height, y + brush_size)):
        for column in range(x, min(width, x + brush_size)):
            pixels[row * width + column] = value
    old_pen = state.view_state.pen
    pen = PenState(x, y, is_down=old_pen is not None and old_pen.is_down)
    state.clear_overlays(focused_pane="pictures", pen=pen, what_if=tuple(pixels))


def select_misclassified_image(state: AppState, direction: int) -> None:
    """Select the next (`direction` 1) or previous (-1) misclassified image. Test rows follow the others."""
    state.playback.pause()
    snapshot, view_state, problem = state.run.take_snapshot(), state.view_state, state.problem
    if not snapshot.has_evaluations:
        state.show_message("Still counting: try again in a moment.")
        return
    masks = [
        evaluator.evaluate_model(snapshot.model).is_misclassified
        for evaluator in (problem.evaluator, problem.test_evaluator)
        if evaluator
    ]
    misclassified_rows = np.flatnonzero(np.concatenate(masks))
    if not len(misclassified_rows):
        state.show_message("No picture is misclassified.")
        return

    training_count = len(problem.dataset)
    if view_state.test_row is not None:
        current_row = training_count + view_state.test_row
    else:
        current_row = -1 if view_state.selected_row is None else view_state.selected_row
    if direction > 0:
        index = np.searchsorted(misclassified_rows, current_row, side="right")
    else:
        index = np.searchsorted(misclassified_rows, current_row, side="left") - 1
    index %= len(misclassified_rows)
    row = int(misclassified_rows[index])
    if row < training_count:
        state.clear_overlays(focused_pane="pictures", selected_row=row)
    else:
        state.clear_overlays(focused_pane="pictures", test_row=row - training_count)
    state.show_message(f"Misclassified picture {index + 1:,} of {len(misclassified_rows):,}.")


def _get_canvas_size(state: AppState) -> tuple[int, int]:
    return get_image_size(state.problem) or (1, 1)


def _get_pixel_value(state: AppState, *, is_inked: bool) -> Fraction:
    """Return the dataset's intensity for ink if `is_inked`, or else for the background."""
    background, ink = compute_intensity_range(state.problem.dataset.matrix)
    return Fraction(repr(ink if is_inked else background))
