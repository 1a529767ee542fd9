import numpy as np
import pytest
from matplotlib.contour import ContourSet

from tests.helpers import train_to_end
from tests.perceptron.figures.helpers import draw_artists


def test_each_contour_is_at_its_level_of_the_models_loss_and_the_path_ends_at_the_weights():
    snapshot = train_to_end("and", learner="adaline", batch="on", epochs="20")
    problem, (*weights, bias) = snapshot.problem, snapshot.model.values
    axes, artists = draw_artists(snapshot, "surface")
    (contours,) = (item for item in axes.collections if isinstance(item, ContourSet) and not item.filled)
    vertices = [
        (level, point)
        for level, path in zip(contours.levels, contours.get_paths(), strict=True)
        for point in path.vertices[::25]
    ]
    assert len(vertices) > 10
    for level, point in vertices:
        loss = problem.evaluator.evaluate_model(problem.learner.build_model([*point, bias])).loss
        assert loss == pytest.approx(level, rel=0.01)
    segments = np.array(artists["path"].get_segments())
    assert [*segments[0, 0], *segments[-1, 1]] == pytest.approx([0, 0, *weights])
