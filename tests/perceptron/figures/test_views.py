from xml.etree import ElementTree

import matplotlib
import pytest

from perceptron.errors import InputError
from perceptron.figures import FigureData, FigureOptions, create_figure, render_figure
from perceptron.figures.export import DRAW_FUNCTIONS
from perceptron.figures.views import FIGURE_VIEWS, explain_unavailable_view
from tests.helpers import make_run, train_to_end


def test_every_view_has_a_drawing_and_a_key_of_its_own():
    assert list(FIGURE_VIEWS) == list(DRAW_FUNCTIONS)
    assert len({view.key for view in FIGURE_VIEWS.values()}) == len(FIGURE_VIEWS)


def test_every_view_of_an_untrained_neuron_with_one_feature_is_drawn():
    snapshot = make_run([(1, 0), (3, 1)], image="1x1").take_snapshot()
    for view in FIGURE_VIEWS.keys() - {"hidden"}:
        assert create_figure(FigureData(snapshot), view).axes


@pytest.mark.parametrize(
    ("view", "options", "expected_reason"),
    [
        ("geometry", {"learner": "network"}, "one neuron"),
        ("surface", {"learner": "kernel"}, "a weight for each input"),
        ("hidden", {}, "a hidden layer"),
        ("theorem", {"batch": "on"}, "updates in batches"),
    ],
)
def test_an_unavailable_view_names_what_it_needs(view, options, expected_reason):
    assert expected_reason in explain_unavailable_view(view, make_run("and", **options).problem)


def test_the_theorem_is_refused_for_rows_that_are_not_separable():
    with pytest.raises(InputError, match="not linearly separable"):
        create_figure(FigureData(train_to_end("xor")), "theorem")


def test_a_title_stays_text_whatever_the_users_matplotlib_settings():
    title = r"$\frac{a$ <b>&_"
    data = FigureData(train_to_end("and"), options=FigureOptions(title + "\x1b"))
    with matplotlib.rc_context({"text.usetex": True}):
        content, _ = render_figure(data, "curve", "svg")
    assert any(text.startswith(title) for text in ElementTree.fromstring(content).itertext())
