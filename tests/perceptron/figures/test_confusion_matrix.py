from tests.helpers import make_run
from tests.perceptron.figures.helpers import draw_artists


def test_targets_go_down_and_predictions_across():
    axes, _ = draw_artists(make_run("and", bias="1").take_snapshot(), "scores")  # it predicts 1 for every row
    counts = {text.get_position(): text.get_text() for text in axes.texts}
    assert counts == {(0, 0): "0", (1, 0): "3", (0, 1): "0", (1, 1): "1"}
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("prediction", "target")
