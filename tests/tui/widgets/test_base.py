import pytest

from tests.tui.widgets.pane_helpers import create_state
from tui.rendering.cell_buffer import CellBuffer
from tui.widgets.epochs import ComparisonPane, EpochsPane
from tui.widgets.step_panel import StepPanel
from tui.widgets.table import TablePane
from tui.widgets.views import VIEW_WIDGETS
from tui.widgets.weights import WeightsPane

PANE_CLASSES = [*VIEW_WIDGETS.values(), ComparisonPane, EpochsPane, StepPanel, TablePane, WeightsPane]


@pytest.mark.parametrize("pane_class", PANE_CLASSES)
def test_drawing_is_repeatable_and_sets_no_attribute(pane_class, monkeypatch):
    state = create_state(
        "letters", learner="network" if pane_class is VIEW_WIDGETS["hidden"] else "perceptron"
    )
    state.run.seek(15)
    render_state, pane = state.build_render_state(), pane_class("pane")
    pane.update_content(render_state, 60, 12)
    expected, pane.buffer = pane.buffer, CellBuffer(60, 12, state.theme)
    with monkeypatch.context() as patch:
        patch.setattr(pane_class, "__setattr__", lambda _, name, value: pytest.fail(f"drawing set {name}"))
        pane.draw_content(pane.buffer, render_state)
    assert (pane.buffer.characters, pane.buffer.styles) == (expected.characters, expected.styles)
