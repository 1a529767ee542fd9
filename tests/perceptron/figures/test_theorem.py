import numpy as np
import pytest

from tests.helpers import train_to_end
from tests.perceptron.figures.helpers import draw_artists


def test_the_run_ends_at_its_own_norm_and_the_bounds_meet_at_the_mistake_bound():
    snapshot = train_to_end("and")
    _, artists = draw_artists(snapshot, "theorem")
    (norm_marker,) = (artist for label, artist in artists.items() if label.startswith("|w|"))
    expected_norm = np.linalg.norm(np.array(snapshot.model.values, float)) / 0.1
    assert norm_marker.get_xydata()[0] == pytest.approx([snapshot.updates, expected_norm])
    assert artists["k = (R/γ)²"].get_xdata() == pytest.approx([51])
