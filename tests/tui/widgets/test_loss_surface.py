from bisect import bisect_right
from fractions import Fraction

import pytest

from perceptron.formatting.loss_surface import list_band_shades
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import create_state, get_text, open_view
from tui.plot.axes import PlotArea
from tui.widgets.loss_surface import LossSurfaceView


def draw_surface_view(state, size=(44, 16)):
    pane = LossSurfaceView("surface")
    pane.update_content(state.build_render_state(), *size)
    return pane


@pytest.mark.parametrize("options", [{}, {"learner": "adaline"}, {"learner": "logistic"}])
def test_each_cell_has_the_shade_of_the_models_loss_there(options):
    state = create_state("and", **options)
    state.run.seek(11)
    pane, problem = draw_surface_view(state), state.problem
    surface, frame, _ = pane._surface_layout
    area, levels = PlotArea(pane.buffer, frame.x_range, frame.y_range), surface.levels
    seen_shades = set()
    for y in range(area.top, area.top + area.height):
        for x in range(area.left, area.left + area.width):
            if pane.buffer.characters[y][x] == " ":  # both halves of the cell are in one band
                values = [*map(Fraction, area.locate_point(x, y)), state.run.state.model.values[-1]]
                loss = problem.evaluator.evaluate_model(problem.learner.build_model(values)).loss
                expected = {list_band_shades(levels)[bisect_right(levels, loss * k)] for k in (1, 1.01)}
                shade = pane.buffer.styles[y][x].partition("/")[2]
                assert shade in expected
                seen_shades.add(shade)
    assert len(seen_shades) >= 3


async def test_the_view_names_the_loss_and_the_held_bias():
    async with run_app("and") as driver:
        await driver.press("G")
        await open_view(driver, "surface")
        text = driver.get_pane_text("surface")
        assert "◆ 0 misclassified" in text
        assert "bias held at -0.2" in text


def test_with_one_feature_the_axes_are_its_weight_and_the_bias_and_nothing_is_held():
    text = get_text(draw_surface_view(create_state([(1, 0), (3, 1)])))
    assert "bias" in text and "w(x1)" in text and "held" not in text


def test_a_sampled_table_says_so():
    assert "600" in get_text(draw_surface_view(create_state("blobs", shape={"size": "700"}))).splitlines()[-1]


@pytest.mark.parametrize("size", [(44, 16), (12, 7), (5, 3)])
def test_a_diverged_run_is_drawn_at_any_size_without_a_current_point(size):
    state = create_state("and", learner="adaline", rate="5")
    state.run.finish()
    text = get_text(draw_surface_view(state, size))
    assert "◆" not in text
    assert ("diverged" in text) == (size[0] == 44)


def test_huge_numbers_get_a_placeholder():
    assert "too large" in get_text(draw_surface_view(create_state([("1e120", 1, 0), (1, 2, 1)])))
