import pickle
from io import BytesIO

import pytest
from matplotlib.figure import Figure

import perceptron
from perceptron.errors import InputError
from tests.perceptron.figures.helpers import list_svg_texts


def test_plot_returns_the_figure_that_export_draws(cli):
    figure, content = perceptron.train("and").plot(view="space", title="AND"), BytesIO()
    figure.savefig(content, format="svg")
    content.seek(0)
    cli("export and --as svg --view space --title AND -o and.svg")
    assert isinstance(figure, Figure)
    assert list_svg_texts(content) == list_svg_texts("and.svg")


def test_a_notebook_can_display_an_unpickled_run_whose_names_look_like_formulas():
    run = perceptron.train([[0, 0, 1], [1, 1, 0], [2, 0, 0]], [r"$\frac{a$", "b", "c"], learner="multiclass")
    assert pickle.loads(pickle.dumps(run)).plot()._repr_png_().startswith(b"\x89PNG")


def test_an_unknown_view_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"view= must be one of boundary, curve, .*, not 'bowl'"):
        perceptron.train("and").plot("bowl")
