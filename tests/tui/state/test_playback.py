"""The playback speed."""

import pytest

from tests.helpers import make_run
from tui.state.playback import PlaybackController


@pytest.mark.parametrize(
    ("dataset", "learner", "expected"),
    [
        ("walk", "perceptron", 5),
        ("moons", "perceptron", 100),
        ("xor", "network", 50),
        ("moons", "network", 1000),
    ],
)
def test_default_speed_follows_the_table_and_the_learner(dataset, learner, expected):
    playback = PlaybackController(make_run("and"))
    playback.set_run(make_run(dataset, learner=learner))
    assert playback.speed == expected


def test_selected_speed_applies_to_later_runs():
    playback = PlaybackController(make_run("walk"))
    playback.change_speed(-1)
    playback.set_run(make_run("moons"))
    assert playback.speed == 2
