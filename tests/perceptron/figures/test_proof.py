import numpy as np

from tests.helpers import make_run
from tests.perceptron.figures.helpers import draw_artists


def test_the_separator_has_the_classes_on_its_two_sides():
    _, artists = draw_artists(make_run("and").take_snapshot(), "proof")
    start, end = artists["a separator"].get_xydata()
    normal = (end - start)[::-1] * (1, -1)
    zeros, ones = (
        set(np.sign((artists[f"target {label}"].get_offsets() - start) @ normal)) for label in "01"
    )
    assert len(zeros) == len(ones) == 1 and zeros != ones


def test_only_the_conflicting_rows_are_ringed():
    _, artists = draw_artists(make_run([(0, 0, 0), (1, 1, 1), (2, 2, 0), (0, 9, 0)]).take_snapshot(), "proof")
    assert sorted(artists["in conflict"].get_offsets().tolist()) == [[0, 0], [1, 1], [2, 2]]
