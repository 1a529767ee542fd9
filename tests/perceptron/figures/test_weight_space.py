import numpy as np

from tests.helpers import train_to_end
from tests.perceptron.figures.helpers import draw_artists, list_arrows


def test_the_region_of_and_is_its_triangle_and_every_arrow_points_into_it():
    axes, artists = draw_artists(train_to_end("and"), "space")  # the bias is -0.2
    assert set(map(tuple, artists["solution region"].get_xy().tolist())) == {(0, 0.2), (0.2, 0), (0.2, 0.2)}
    assert artists["weights"].get_xydata().tolist() == [[0.1, 0.2]]
    directions = {tuple(np.sign((tip - tail).round(9))) for tail, tip in list_arrows(axes)}
    assert directions == {(1, 1), (-1, 0), (0, -1)}
