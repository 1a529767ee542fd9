import pytest

from tests.helpers import make_run
from tests.perceptron.figures.helpers import draw_artists, list_arrows


def test_the_update_joins_the_old_weights_to_the_new_ones():
    run = make_run([(2, 1, 1), (-2, -2, 0)], weights="-1,1", rate="1")
    run.seek(1)
    axes, artists = draw_artists(run.take_snapshot(), "geometry")
    arrows = list_arrows(axes)
    scale = arrows[0, 1, 1]
    assert (arrows / scale).ravel() == pytest.approx([0, 0, -1, 1, -1, 1, 1, 2, 0, 0, 1, 2])
    assert artists["boundary"].get_xydata() @ (1, 2) == pytest.approx([-1, -1])
    assert axes.get_aspect() == 1
