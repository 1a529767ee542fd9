"""The bar of keys at the bottom.

Textual's `Footer` is not used: it mounts a widget for each key, which is too slow (docs/performance.md).
"""

from collections.abc import Sequence

from tui.rendering.ascii_fallback import ARROW_KEY_NAMES
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import FooterEntry, RenderState
from tui.widgets.base import Pane
from tui.widgets.messages import BindingClicked

ENTRY_GAP = 2
ASCII_KEY_LABELS = {"delete": "del", "escape": "esc"}  # the fallback for ↓ would read as the key v
KEY_LABELS = ASCII_KEY_LABELS | {name: arrow for arrow, name in ARROW_KEY_NAMES.items()}


class FooterBar(Pane):
    """Shows the footer entries that fit. A click on one presses its key."""

    base_style = "text/bar"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._key_by_x: dict[int, str] = {}

    def draw_content(self, buffer: CellBuffer, render_state: RenderState) -> None:
        key_labels = ASCII_KEY_LABELS if render_state.theme.ascii else KEY_LABELS
        self._key_by_x = {}
        x = 1
        for entry in _fit_entries(render_state.footer_entries, key_labels, buffer.width):
            spans = [(key, f"{key_labels.get(key, key)} ", "key/bar") for key in entry.keys]
            for key, text, style in (*spans, (entry.keys[0], entry.label, "dim/bar")):
                end_x = buffer.write_text(x, 0, text, style)
                self._key_by_x |= dict.fromkeys(range(x, end_x), key)
                x = end_x
            x += ENTRY_GAP

    def handle_click(
        self, render_state: RenderState, x: int, y: int, button: int, is_double_click: bool
    ) -> None:
        if x in self._key_by_x:
            self.post_message(BindingClicked(self._key_by_x[x]))


def _fit_entries(entries: Sequence[FooterEntry], key_labels: dict[str, str], width: int) -> list[FooterEntry]:
    """Return the `entries` that fit in `width`, dropping the last of the highest rank first."""

    def measure_entry(entry: FooterEntry) -> int:
        return sum(len(key_labels.get(key, key)) + 1 for key in entry.keys) + len(entry.label) + ENTRY_GAP

    fitted = list(entries)
    while fitted and 1 + sum(map(measure_entry, fitted)) - ENTRY_GAP > width:
        fitted.remove(max(reversed(fitted), key=lambda entry: entry.rank))
    return fitted
