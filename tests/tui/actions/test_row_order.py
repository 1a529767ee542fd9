"""Editing rows when the visiting order is an explicit list."""

import pytest

from tests.helpers import make_run
from tui.actions.rows import delete_row
from tui.app_state import AppState
from tui.rendering.theme import DisplayTheme

AND_ROWS = [(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 0)]


@pytest.mark.parametrize(("order", "expected"), [("4,1,2", "dropped"), ("2,1", "new numbers")])
async def test_deleting_a_row_reports_the_effect_on_the_order(order, expected):
    state = AppState(make_run(AND_ROWS, order=order), DisplayTheme(), is_kiosk=False)
    state.update_view(selected_row=0)
    await delete_row(state)
    assert expected in state.message.plain
