"""The loss surface view. Its geometry and drawing are imported on first use, for a quick first screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

if TYPE_CHECKING:
    from tui.plot.loss_surface import SurfaceLayout

TITLE = "Loss surface"


class LossSurfaceView(ViewPane):
    """The loss over two weights as shaded contours, with the path of the run."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._surface_layout: SurfaceLayout | None = None

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        from tui.plot.loss_surface import compute_surface_layout

        self._surface_layout = compute_surface_layout(
            self.buffer, state.snapshot, state.view_state.viewport, self._surface_layout
        )

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        from tui.plot.loss_surface import SurfacePlot

        if not self._surface_layout:
            self.draw_placeholder(state, TITLE, "These numbers are too large to draw.")
            return
        plot = SurfacePlot(buffer, state.snapshot, self._surface_layout)
        plot.draw_plot()
        loss_note = None if state.view_state.is_quiz_active else plot.format_current_loss()
        self.draw_border(state, TITLE, plot.format_legend(buffer.width - 4), loss_note)
