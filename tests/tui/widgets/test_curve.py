"""The learning curve view, and the sparklines that repeat it in the comparison pane."""

from collections import Counter
from math import ceil

import pytest

from perceptron.geometry.learning_curve import compute_learning_curves
from perceptron.geometry.viewport import Interval
from tests.helpers import make_run
from tests.tui.widgets.pane_helpers import create_state, get_text
from tui.plot.axes import PlotArea
from tui.plot.series import Series, draw_series
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.theme import DisplayTheme
from tui.widgets.curve import TEST_MARKER, TRAINING_MARKER, CurveView
from tui.widgets.epochs import BAR_CHARACTERS, ZERO_BAR, ComparisonPane, EpochsPane


def draw_pane(pane_class, state, size=(60, 16)):
    pane = pane_class("pane")
    pane.update_content(state.build_render_state(), *size)
    return pane


def pin_finished_run(state, data, **options):
    run = make_run(data, **options)
    run.finish()
    state.document.pinned_snapshots += (run.take_snapshot(),)


def test_identical_curves_and_their_markers_are_all_visible():
    state = create_state("and", rate="0.5")
    state.run.finish()
    pin_finished_run(state, "and")
    pin_finished_run(state, "and", rate="2")
    pane = draw_pane(CurveView, state)
    role_counts = Counter(style for line in pane.buffer.styles[2:-3] for style in line)
    assert min(role_counts[role] for role in ("key", "pinA", "pinB")) > 15
    assert set("◆AB") <= set("".join(get_text(pane).splitlines()[2:-3]))


def test_test_curve_leaves_the_training_marker_visible():
    state = create_state("margin", split="0.25")
    state.run.finish()
    assert set("◆◇") <= set("".join(get_text(draw_pane(CurveView, state, (38, 9))).splitlines()[2:-3]))


@pytest.mark.parametrize(
    ("pinned_options", "options"),
    [({"learner": "adaline"}, {}), ({"split": "0.25", "rate": "2"}, {"split": "0.25"})],
)
def test_comparison_has_the_series_and_the_colors_of_the_curve(pinned_options, options):
    state = create_state("flipped", epochs=5, **options)
    state.run.finish()
    pin_finished_run(state, "flipped", epochs=5, **pinned_options)
    curves = compute_learning_curves([*state.document.pinned_snapshots, state.run.take_snapshot()])
    max_value = max(value for series in curves.training_series for _, value in series)
    buffer = draw_pane(ComparisonPane, state, (70, 4)).buffer
    for line, series, role in zip((1, 2), curves.training_series, ("pinA", "key"), strict=True):
        expected = "".join(BAR_CHARACTERS[ceil(8 * value / max_value - 1e-9)] for _, value in series)
        assert buffer.styles[line]["".join(buffer.characters[line]).index(expected)] == role


def test_unfinished_epoch_without_updates_does_not_look_converged():
    state = create_state("circle", learner="kernel", kernel="rbf")
    state.run.seek(3)
    assert "no epoch has ended" in get_text(draw_pane(CurveView, state))
    assert ZERO_BAR not in get_text(draw_pane(EpochsPane, state))


@pytest.mark.parametrize("first_epoch", [1, 2])
def test_dashed_series_is_visible_where_it_coincides_with_another(first_epoch):
    buffer = CellBuffer(41, 12, DisplayTheme(ascii=True))
    area, points = PlotArea(buffer, Interval(0, 33), Interval(-1, 1)), [(first_epoch, 0), (30, 0)]
    draw_series(area, [Series(points, TRAINING_MARKER), Series(points, TEST_MARKER, is_dashed=True)])
    role_counts = Counter(style for line in buffer.styles for style in line)
    assert min(role_counts[TRAINING_MARKER.role], role_counts[TEST_MARKER.role]) > 10
