"""The one-line bar of view tabs.

Textual's `Tabs` is not used: its child widgets add too much to the cost of each key (docs/performance.md).
"""

from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import Pane
from tui.widgets.messages import ActionRequested, BindingClicked

MARGIN_WIDTH = 4  # the key hint on the left, and a space at each end
LEFT_MARKER, RIGHT_MARKER = "…", "+{} more"


class TabBar(Pane):
    """Shows the tabs that fit around the selected one, and counts those that follow."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._first_index = 0
        self._view_by_x: dict[int, str] = {}

    def draw_content(self, buffer: CellBuffer, render_state: RenderState) -> None:
        names, labels = list(render_state.tabs), list(render_state.tabs.values())
        selected_name = render_state.view_state.view
        gap = 2 if len("  ".join(labels)) + MARGIN_WIDTH <= buffer.width else 1
        start, stop = self._find_visible_range(labels, names.index(selected_name), gap, buffer.width)
        self._first_index = start

        tabs = [
            (name, render_state.tabs[name], "text" if name in render_state.visible_panes else "dim")
            for name in names[start:stop]
        ]
        if start > 0:
            tabs.insert(0, (names[start - 1], LEFT_MARKER, "faint"))
        if stop < len(names):
            tabs.append((names[stop], RIGHT_MARKER.format(len(names) - stop), "faint"))
        self._view_by_x = {}
        x = buffer.write_text(1, 0, "v ", "key")
        for name, label, style in tabs:
            end_x = buffer.write_text(x, 0, label, "title/pick" if name == selected_name else style)
            self._view_by_x |= dict.fromkeys(range(x, end_x), name)
            x = end_x + gap

    def _find_visible_range(
        self, labels: list[str], selected_index: int, gap: int, width: int
    ) -> tuple[int, int]:
        """Return the slice of `labels` to show. It scrolls only to show the selection's neighbours."""

        def can_fit(start: int, stop: int) -> bool:
            parts = labels[start:stop]
            if start > 0:
                parts.insert(0, LEFT_MARKER)
            if stop < len(labels):
                parts.append(RIGHT_MARKER.format(len(labels) - stop))
            return len((" " * gap).join(parts)) + MARGIN_WIDTH <= width

        start = 0 if can_fit(0, len(labels)) else min(self._first_index, max(0, selected_index - 1))
        while start < selected_index and not can_fit(start, min(len(labels), selected_index + 2)):
            start += 1
        stops = [stop for stop in range(selected_index + 1, len(labels) + 1) if can_fit(start, stop)]
        return start, max(stops, default=selected_index + 1)

    def handle_click(
        self, render_state: RenderState, x: int, y: int, button: int, is_double_click: bool
    ) -> None:
        if x in self._view_by_x:
            self.post_message(ActionRequested("show_view", (self._view_by_x[x],)))
        elif x < 2:
            self.post_message(BindingClicked("v"))
