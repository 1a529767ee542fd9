from matplotlib.colors import to_hex

from perceptron.figures.network import NEGATIVE_COLOR, POSITIVE_COLOR
from tests.helpers import make_run
from tests.perceptron.figures.helpers import draw_artists


def test_each_edge_has_the_sign_the_size_and_the_label_of_its_weight():
    run = make_run("xor", learner="network", hidden="2", weights="1,-2;3,4;-5,6", bias="7;8;9")
    axes, _ = draw_artists(run.take_snapshot(), "network")
    hidden_edges, _ = axes.collections
    assert list(map(to_hex, hidden_edges.get_colors())) == [
        POSITIVE_COLOR,
        NEGATIVE_COLOR,
        *[POSITIVE_COLOR] * 2,
    ]
    assert list(hidden_edges.get_linewidths()) == sorted(set(hidden_edges.get_linewidths()))
    (_, start_y), (_, end_y) = hidden_edges.get_segments()[1]
    assert start_y < end_y  # from the second input up to the first hidden unit
    assert {"1", "-2", "3", "4", "-5", "6", "h2, bias 8", "bias 9"} <= {
        text.get_text() for text in axes.texts
    }
    assert len(axes.images) == 3


def test_a_wide_layer_counts_the_units_that_are_not_drawn():
    axes, _ = draw_artists(make_run("iris", learner="network", hidden="64").take_snapshot(), "network")
    assert "+54 more" in {text.get_text() for text in axes.texts}
    assert len(axes.collections[0].get_segments()) == 4 * 10
