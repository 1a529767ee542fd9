import re

import numpy as np
import pytest

from perceptron.geometry.vectors import VectorProjection
from tests.helpers import make_run
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import create_state, get_text, open_view
from tui.widgets.geometry import GeometryView

BRAILLE_CHARACTERS = "".join(map(chr, range(0x2801, 0x2900)))


def find_cells(buffer, role, characters=BRAILLE_CHARACTERS):
    """Return the positions of `characters` in `role`, with y doubled so that angles are as they appear."""
    positions = [
        (x, -2 * y)
        for y in range(2, buffer.height - 3)
        for x, (character, style) in enumerate(zip(buffer.characters[y], buffer.styles[y], strict=True))
        if style.split("/")[0] == role and character in characters
    ]
    return np.array(positions)


def compute_direction(cells):
    return np.linalg.svd(cells - cells.mean(axis=0))[2][0]


@pytest.mark.parametrize(("data", "keys"), [("and", "G"), ("margin", "G"), ("iris", "m m")])
async def test_weight_arrow_is_perpendicular_to_the_boundary(data, keys):
    async with run_app(data, (160, 45)) as driver:
        await driver.press(keys)
        buffer = await open_view(driver, "geometry")
        shaft, boundary = find_cells(buffer, "accent"), find_cells(buffer, "line")
        assert abs(compute_direction(shaft) @ compute_direction(boundary)) < 0.08
        (arrowhead,) = find_cells(buffer, "accent", "▶◥▲◤◀◣▼◢")
        assert (arrowhead - shaft.mean(axis=0)) @ VectorProjection(driver.snapshot).new_weights > 0


async def test_maximum_margin_and_its_support_rows_are_shown():
    async with run_app("and", (160, 45)) as driver:
        buffer = await open_view(driver, "geometry")
        assert "widest margin 0.3536" in driver.get_pane_text("geometry")
        assert len(find_cells(buffer, "proof", "(")) == 3


def draw_geometry_view(state, size):
    pane = GeometryView("geometry")
    pane.update_content(state.build_render_state(), *size)
    return get_text(pane).splitlines()


@pytest.mark.parametrize("data", ["and", "walk", "xor"])
def test_row_at_the_origin_is_on_both_zero_ticks(data):
    state = create_state(data)
    for height in range(12, 30):
        lines = draw_geometry_view(state, (31 + height, height))
        origin_line = next(line for line in lines if " 0┤" in line)
        assert origin_line[re.search(r" 0 ", lines[-2]).start() + 1] in "○⊗"


@pytest.mark.parametrize("data", ["and", "walk", "margin"])
def test_axes_are_constant_and_contain_the_arrows_through_a_run(data):
    run = make_run(data)
    expected_ranges = VectorProjection(run.take_snapshot()).compute_ranges()
    for _ in run.iter_steps(60):
        projection = VectorProjection(run.take_snapshot())
        assert projection.compute_ranges() == expected_ranges
        for weights in (projection.old_weights, projection.new_weights):
            for value, axis_range in zip(projection.scale_arrow(weights), expected_ranges, strict=True):
                assert axis_range.low < value < axis_range.high


def test_update_with_momentum_is_not_described_as_a_multiple_of_the_row():
    state = create_state("and", learner="network", hidden="0", momentum="0.9")
    state.run.seek(2)
    assert "old w + the update = w" in draw_geometry_view(state, (60, 16))[-1]
