import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.geometry.vectors import VectorProjection
from tests.helpers import make_run, tables
from tui.plot.arrows import create_equal_aspect_area
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.theme import DisplayTheme


@given(
    tables(),
    st.sampled_from(["perceptron", "hebb", "logistic", "pocket"]),
    st.integers(1, 12),
    st.sampled_from([(44, 15), (62, 36), (30, 9)]),
)
def test_area_has_equal_scales_and_contains_the_rows_and_arrows(rows, learner, step_count, size):
    run = make_run(rows, learner=learner)
    run.seek(step_count)
    projection = VectorProjection(run.take_snapshot())
    area = create_equal_aspect_area(CellBuffer(*size, DisplayTheme()), *projection.compute_ranges())
    assert area.x_range.size / area.width == pytest.approx(area.y_range.size / area.height / 2)
    arrow_tips = map(projection.scale_arrow, (projection.old_weights, projection.new_weights))
    for u, v in area.normalize_points([(0, 0), *arrow_tips, *projection.points]):
        assert 0 < u < 1 and 0 < v < 1
