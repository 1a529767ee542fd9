import pytest
from matplotlib.figure import Figure

from perceptron.figures import FigureData
from perceptron.figures.boundary import draw_boundary
from tests.helpers import make_run, train_to_end
from tests.perceptron.figures.helpers import draw_artists, list_arrows


def test_boundary_and_error_markers_match_the_model():
    figure = Figure()
    draw_boundary(figure, FigureData(make_run("xor", weights="2,1", bias="-1.5").take_snapshot()))
    artists = {artist.get_label(): artist for artist in figure.axes[0].get_children()}
    assert [2 * x + y for x, y in artists["boundary"].get_xydata()] == pytest.approx([1.5, 1.5])
    assert sorted(artists["misclassified"].get_offsets().tolist()) == [[0, 1], [1, 1]]


def test_the_weight_vector_starts_on_the_boundary_and_is_normal_to_it_on_the_page():
    snapshot = make_run([(0, 0, 0), (9, 1, 1)], weights="2,-1", bias="-3").take_snapshot()
    axes, _ = draw_artists(snapshot, "boundary", weight_vector=True)
    ((tail, tip),) = list_arrows(axes)
    dx, dy = tip - tail
    assert tail @ (2, -1) == pytest.approx(3)
    assert dx > 0 and dx == pytest.approx(-2 * dy)
    assert axes.get_aspect() == 1


def test_the_previous_line_is_the_one_before_the_latest_update():
    *_, last_update = (step for step in make_run("and").iter_steps() if step.updated)
    *weights, bias = map(float, last_update.before.values)
    _, artists = draw_artists(train_to_end("and"), "boundary", previous_line=True)
    assert artists["previous line"].get_xydata() @ weights == pytest.approx([-bias, -bias])
    assert "previous line" not in draw_artists(train_to_end("and"), "boundary")[1]
