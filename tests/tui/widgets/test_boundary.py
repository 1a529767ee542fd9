"""The viewport of the boundary view, and the keyboard and mouse in it."""

import pytest
from textual.events import MouseScrollUp

from tests.helpers import get_rows, make_run
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import create_state
from tui.actions.plot import plot_next_feature


def get_visible_viewport(driver):
    return driver.state.build_render_state().build_chart().visible_viewport


@pytest.mark.parametrize("new_row", [(1, 50, 1), (1, -50, 1), (50, 1, 1), (-50, 1, 1)])
def test_viewport_grows_to_include_a_row_added_beyond_any_edge(new_row):
    rows = [(0, 0, 0), (2, 2, 1)]
    state = create_state(rows)
    state.start_run(make_run([*rows, new_row]))
    geometry = state.build_render_state().build_chart()
    assert geometry.compute_visibility(geometry.points).tolist() == [True, True, True]


def test_slices_skip_constant_features_and_return_to_the_score_axis():
    state = create_state([(5, 1, 7, 0, 2, 0), (5, 2, 7, 1, 3, 1)])
    state.visible_panes, plotted_axes = ("boundary",), []
    for _ in range(3):
        plot_next_feature(state, upwards=False)
        viewport = state.view_state.viewport
        plotted_axes.append("score" if viewport.plots_score else (viewport.x_feature, viewport.y_feature))
    assert plotted_axes == [(1, 3), (4, 3), "score"]


async def test_zoom_pan_and_fit():
    async with run_app("and") as driver:
        await driver.press("G")
        fitted, rate = get_visible_viewport(driver), driver.snapshot.rate
        await driver.press("shift+tab right + +")
        zoomed = get_visible_viewport(driver)
        assert (
            zoomed.x_range.size == pytest.approx(fitted.x_range.size / 2.25) and driver.snapshot.rate == rate
        )
        assert "F fits" in driver.text and "●" not in driver.get_pane_text("boundary").rpartition("\n")[0]
        await driver.press("right " * 30)
        cursor_x = float(driver.state.view_state.cursor[0])
        assert get_visible_viewport(driver).x_range.high > cursor_x > zoomed.x_range.high
        await driver.press("F")
        assert get_visible_viewport(driver) == fitted
        await driver.app.on_event(MouseScrollUp(None, 60, 9, 0, -1, 0, False, False, False))
        await driver.wait_for_screen()
        assert get_visible_viewport(driver).x_range.size < fitted.x_range.size


async def test_arrow_keys_and_clicks_select_rows_on_a_score_axis():
    async with run_app("iris") as driver:
        await driver.press("G shift+tab right")
        xs = driver.state.build_render_state().build_chart().points.xs
        first_row = driver.state.view_state.selected_row
        await driver.press("left")
        assert xs[driver.state.view_state.selected_row] < xs[first_row]
        await driver.click("●")
        assert driver.state.problem.dataset.labels[driver.state.view_state.selected_row] == 1


def test_adding_a_row_inside_the_plot_keeps_the_axes():
    state = create_state("walk")
    expected = state.build_render_state().build_chart().visible_viewport
    state.start_run(make_run([*get_rows(state.problem.dataset), (3, 1, 1)]))
    assert state.build_render_state().build_chart().visible_viewport == expected
