import pytest

from perceptron.geometry.viewport import Viewport
from perceptron.geometry.weight_space import WeightSpaceGeometry, solve_slice
from tests.helpers import make_run
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import open_view


def find_shaded_lines(buffer):
    return [y for y, styles in enumerate(buffer.styles) if any("region" in style for style in styles)]


async def test_empty_feasible_region_is_not_shaded():
    async with run_app("imbalance") as driver:
        await driver.press("G")
        assert find_shaded_lines(await open_view(driver, "space")) == []
        assert "region is empty" in driver.get_pane_text("space")


@pytest.mark.parametrize(("rows", "expected_line_count"), [([(1, 0), (2, 1)], 0), ([(-1, 0), (2, 1)], 1)])
async def test_with_no_bias_only_the_line_of_the_current_bias_is_shaded(rows, expected_line_count):
    async with run_app(rows, no_bias="on") as driver:
        buffer = await open_view(driver, "space")
        shaded_lines = find_shaded_lines(buffer)
        assert len(shaded_lines) == expected_line_count
        assert all("◆" in buffer.characters[y] for y in shaded_lines)


def build_weight_space(run):
    snapshot = run.take_snapshot()
    solved_slice = solve_slice(snapshot, Viewport.create_default(run.problem.dataset))
    return WeightSpaceGeometry(snapshot, solved_slice), solved_slice.region


@pytest.mark.parametrize("data", ["walk", "and", "or", "nand", "xor"])
def test_axes_are_constant_through_a_run_and_show_any_solution_region(data):
    run = make_run(data)
    initial, _ = build_weight_space(run)
    for _ in run.iter_steps():
        geometry, region = build_weight_space(run)
        assert (geometry.x_range, geometry.y_range) == (initial.x_range, initial.y_range)
        assert bool(geometry.clip_region()) == bool(region.vertices)


def test_previous_weights_outside_the_axes_are_not_drawn_at_the_edge():
    run = make_run("flipped", learner="adaline", rate="2")
    omitted_count = 0
    for _ in run.iter_steps(30):
        geometry, _ = build_weight_space(run)
        if point := geometry.previous_point:
            assert geometry.x_range.low < point[0] < geometry.x_range.high
            assert geometry.y_range.low < point[1] < geometry.y_range.high
        else:
            omitted_count += 1
    assert 0 < omitted_count < 30
