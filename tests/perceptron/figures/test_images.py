import numpy as np
import pytest
from matplotlib.figure import Figure

from perceptron.figures import FigureData
from perceptron.figures.images import draw_weight_images
from tests.helpers import make_run


def test_each_square_has_the_position_sign_and_magnitude_of_its_weight():
    figure, run = Figure(), make_run([(0, 0, 0, 0, 0, 0, 1)], image="3x2", weights="0,0,4,-1,0,0")
    draw_weight_images(figure, FigureData(run.take_snapshot()))
    positive, negative = (squares.get_paths()[0].get_extents() for squares in figure.axes[0].collections)
    assert np.allclose([positive.get_points().mean(0), negative.get_points().mean(0)], [(2, 0), (0, 1)])
    assert positive.width == pytest.approx(2 * negative.width)
