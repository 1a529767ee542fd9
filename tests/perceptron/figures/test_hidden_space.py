import pytest

from tests.helpers import make_run
from tests.perceptron.figures.helpers import draw_artists


def test_or_and_and_units_put_both_positive_rows_of_xor_at_one_point():
    options = {"hidden": "2", "activation": "step", "weights": "1,1;1,1;1,-1", "bias": "-0.5;-1.5;-0.5"}
    axes, artists = draw_artists(make_run("xor", learner="network", **options).take_snapshot(), "hidden")
    assert artists["target 1"].get_offsets().tolist() == [[1, 0], [1, 0]]
    assert artists["the output's\nboundary"].get_xydata() @ (1, -1) == pytest.approx([0.5, 0.5])
    assert "rows 2, 3" in {text.get_text() for text in axes.texts}
