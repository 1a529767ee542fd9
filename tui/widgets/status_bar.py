"""The bar at the top, with the dataset, the settings and the state of the run."""

from tui.formatting.status import format_run_state, format_status_lines
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import Pane


class StatusBar(Pane):
    """Its first line shows the message instead, if no other pane is visible to show it."""

    base_style = "text/bar"

    def draw_content(self, buffer: CellBuffer, render_state: RenderState) -> None:
        first_line, *other_lines = format_status_lines(render_state, buffer.width)
        if render_state.message and not render_state.lesson and "step" not in render_state.visible_panes:
            buffer.write_line(1, 0, render_state.message, buffer.width - 1, "bar")
        else:
            run_state = format_run_state(render_state)
            buffer.write_line(1, 0, first_line, buffer.width - run_state.cell_len - 3, "bar")
            buffer.write_line(max(0, buffer.width - 1 - run_state.cell_len), 0, run_state, background="bar")
        for y, line in enumerate(other_lines, 1):
            buffer.write_line(1, y, line, buffer.width - 1, "bar")
