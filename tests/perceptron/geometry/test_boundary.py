from fractions import Fraction

import numpy as np
import pytest

from perceptron.data.matrix import Matrix
from perceptron.learners import LEARNERS
from tests.helpers import make_run
from tests.perceptron.geometry.helpers import build_geometry, generate_dataset, parametrize_surfaces


@parametrize_surfaces
def test_sampled_regions_match_the_exact_predictions(options):
    run = make_run(generate_dataset(2), **options)
    run.seek(70)
    geometry, width, height = build_geometry(run), 23, 17
    x_range, y_range = geometry.visible_viewport.x_range, geometry.visible_viewport.y_range
    centers = [
        (x_range.interpolate_value((x + 0.5) / width), y_range.interpolate_value(1 - (y + 0.5) / height))
        for y, x in np.ndindex(height, width)
    ]
    features = Matrix.from_rows([[Fraction(f"{value:.7f}") for value in center] for center in centers], 2)
    inputs = run.problem.transform.apply(features)
    expected = run.problem.decision_rule.predict_labels(geometry.snapshot.model, inputs)
    assert geometry.surface.sample_predictions(width, height).ravel().tolist() == expected.tolist()


@pytest.mark.parametrize("learner", LEARNERS)
def test_score_axis_shows_true_scores_and_y_does_not_change_with_training(learner):
    run = make_run(generate_dataset(4), learner=learner)
    initial_ys = build_geometry(run).points.ys
    run.seek(41)
    geometry, problem = build_geometry(run), run.problem
    expected_xs = []
    for row in range(30):
        scores = problem.decision_rule.predict_row(geometry.snapshot.model, problem.inputs, row).scores
        expected_xs.append(float(scores[1] - scores[0] if len(scores) == 2 else scores[0]))
    assert geometry.points.xs == pytest.approx(expected_xs)
    assert geometry.points.ys.tolist() == initial_ys.tolist() and len(set(initial_ys)) == 30
